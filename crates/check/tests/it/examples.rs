//! Each rule's own example is its failing and its passing fixture.

use whatif_check::{Prerequisite, RULES, Report, Rule};
use whatif_model::Version;

use crate::judge::{On, both_forms, errors, of_rule};

fn run(rule: &Rule, text: &str) -> Report {
    match rule.example.requires {
        Prerequisite::Nothing | Prerequisite::RequireSelectors => On::default().text(text),
        Prerequisite::Version(minor) => On { version: Some(Version::new(minor, 0)), ..On::default() }.text(text),
        Prerequisite::Imagined(shape) => On { shape: Some(shape), ..On::default() }.text(text),
        Prerequisite::Cluster => On { cluster: Some(text), ..On::default() }.text(""),
    }
}

#[test]
fn each_example_shows_its_fault_and_its_repair() {
    for rule in RULES {
        let [faulty, sound] = both_forms(rule).map(|text| run(rule, &text));
        if rule.example.requires == Prerequisite::RequireSelectors {
            assert_eq!((faulty.verified, sound.verified), (0, 1));
            continue;
        }
        let severities: Vec<_> = of_rule(&faulty, rule.name).iter().map(|finding| finding.severity).collect();
        assert_eq!(severities, [rule.severity], "{}: {faulty:#?}", rule.name);
        assert!(of_rule(&sound, rule.name).is_empty() && errors(&sound).is_empty(), "{}: {sound:#?}", rule.name);
    }
}

#[test]
fn every_file_under_rules_is_in_the_table() {
    let files = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/src/rules")).unwrap();
    for name in files.map(|file| file.unwrap().path().file_stem().unwrap().to_string_lossy().replace('_', "-")) {
        assert!(["mod", "samples"].contains(&&*name) || Rule::named(&name).is_some(), "{name}");
    }
}
