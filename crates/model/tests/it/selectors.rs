use fastrand::Rng;
use whatif_model::Operator::{self, DoesNotExist, Exists, Gt, In, Lt, NotIn};
use whatif_model::{Effect, Labels, Requirement, Selector, Sym, Taint, Toleration};

use super::{labels, pick};

const KEYS: [&str; 3] = ["app", "tier", "size"];
const VALUES: [&str; 3] = ["1", "2", "x"];

pub fn random_labels(dice: &mut Rng) -> Labels {
    let pairs = KEYS.map(|key| (key, pick(dice, &VALUES)));
    pairs.into_iter().filter(|_| dice.u8(..3) > 0).collect()
}

pub fn random_requirement(dice: &mut Rng) -> Requirement {
    let operator = pick(dice, &[In, In, In, NotIn, Exists, DoesNotExist, Gt, Lt]);
    let count = match operator {
        In | NotIn => dice.usize(1..4),
        Gt | Lt => 1,
        Exists | DoesNotExist => 0,
    };
    let values: Vec<_> = (0..count).map(|_| pick(dice, &VALUES)).collect();
    requirement(pick(dice, &KEYS), operator, &values)
}

pub fn random_selector(dice: &mut Rng) -> Selector {
    (0..dice.usize(..3)).map(|_| random_requirement(dice)).collect()
}

fn requirement(key: &str, operator: Operator, values: &[&str]) -> Requirement {
    Requirement { key: key.into(), operator, values: values.iter().copied().map(Sym::new).collect() }
}

#[test]
fn each_operator_against_a_value_another_and_none() {
    let objects = ["size=8", "size=large", "other=8"].map(labels);
    let cases: [(Operator, &[&str], [bool; 3]); 8] = [
        (In, &["8", "9"], [true, false, false]),
        (NotIn, &["8"], [false, true, true]),
        (Exists, &[], [true, true, false]),
        (DoesNotExist, &[], [false, false, true]),
        (Gt, &["7"], [true, false, false]),
        (Gt, &["8"], [false, false, false]),
        (Lt, &["10"], [true, false, false]),
        (Lt, &["ten"], [false, false, false]),
    ];
    for (operator, values, expected) in cases {
        let requirement = requirement("size", operator, values);
        assert_eq!(objects.each_ref().map(|labels| requirement.matches(labels)), expected, "{requirement}");
    }
}

#[test]
fn label_keys_add_only_those_that_the_pod_has() {
    let keys = ["hash".into(), "absent".into()];
    let selector = Selector::of_labels(&labels("app=web")).with_label_keys(&keys, NotIn, &labels("hash=a,app=web"));
    assert_eq!(selector.to_string(), "app=web,hash!=a");
}

#[test]
fn labels_are_equal_in_any_order_and_the_last_value_wins() {
    assert_eq!(labels("b=1,a=1,b=2"), labels("a=1,b=2"));
    assert_eq!(labels("a=1,b=1").merged(&labels("b=2,c=2")).without("a").with("c", "3").to_string(), "b=2,c=3");
}

#[test]
fn a_selector_is_all_of_its_requirements_in_any_order() {
    let mut dice = Rng::with_seed(1);
    for _ in 0..3000 {
        let mut requirements: Vec<_> = (0..dice.usize(..4)).map(|_| random_requirement(&mut dice)).collect();
        let (selector, labels) = (Selector::from_iter(requirements.clone()), random_labels(&mut dice));
        assert_eq!(selector.matches(&labels), requirements.iter().all(|r| r.matches(&labels)), "{selector} {labels}");
        dice.shuffle(&mut requirements);
        assert_eq!(selector.and(requirements.clone()), Selector::from_iter(requirements));
        assert!(Selector::of_labels(&labels).matches(&labels));
    }
}

#[test]
fn an_absent_part_of_a_toleration_matches_anything() {
    let taint = Taint::new("spot", "true", Effect::NoSchedule);
    let tolerates = |key: Option<&str>, value: Option<&str>, effect| {
        Toleration { key: key.map(Sym::new), value: value.map(Sym::new), effect, seconds: None }.tolerates(&taint)
    };
    assert!(tolerates(None, None, None) && tolerates(Some("spot"), Some("true"), Some(Effect::NoSchedule)));
    assert!(!tolerates(Some("gpu"), None, None) && !tolerates(Some("spot"), Some(""), None));
    assert!(!tolerates(None, None, Some(Effect::NoExecute)));
}
