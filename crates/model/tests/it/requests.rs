use fastrand::Rng;
use whatif_model::Role::{self, Init, Main, Sidecar};
use whatif_model::{Container, Counting, Pod, PodSpec, edit};

use super::{pick, resources};

pub fn pod(containers: &[(Role, &str)]) -> Pod {
    let containers = containers.iter().enumerate().map(|(index, (role, requests))| Container {
        name: format!("c{index}").into(),
        role: *role,
        requests: resources(requests),
        ..Container::default()
    });
    let spec = PodSpec { containers: containers.collect::<Vec<_>>().into(), ..PodSpec::default() };
    Pod { spec: spec.into(), ..Pod::default() }
}

fn cpu(pod: &Pod) -> i64 {
    pod.amount("cpu", Counting::PLACED)
}

#[test]
fn an_init_container_runs_beside_only_the_sidecars_before_it() {
    assert_eq!(cpu(&pod(&[(Sidecar, "cpu=1"), (Init, "cpu=4"), (Main, "cpu=2")])), 5000);
    assert_eq!(cpu(&pod(&[(Init, "cpu=4"), (Sidecar, "cpu=1"), (Main, "cpu=2")])), 4000);
    assert_eq!(cpu(&pod(&[(Init, "cpu=4"), (Sidecar, "cpu=3"), (Main, "cpu=2")])), 5000);
}

#[test]
fn a_pod_level_request_replaces_the_containers_and_overhead_is_added() {
    let mut pod = pod(&[(Main, "cpu=1,memory=100,ephemeral-storage=7")]);
    edit(&mut pod.spec, |spec| {
        spec.requests = resources("cpu=3,ephemeral-storage=99");
        spec.overhead = resources("cpu=250m,memory=20");
    });
    let demand: Vec<_> = pod.demand(Counting::INCOMING).iter().map(|(name, n)| format!("{name}={n}")).collect();
    assert_eq!(demand, ["cpu=3250", "memory=120", "ephemeral-storage=7"]);
    assert_eq!(pod.amount("cpu", Counting { pod_level: false, ..Counting::INCOMING }), 1250);
}

#[test]
fn demand_has_only_what_the_scheduler_tracks() {
    let pod = pod(&[(Main, "nvidia.com/gpu=1,hugepages-2Mi=4,storage=5,cpu=0,memory=400m"), (Main, "memory=400m")]);
    let demand: Vec<_> = pod.demand(Counting::PLACED).iter().map(|(name, n)| format!("{name}={n}")).collect();
    assert_eq!(demand, ["memory=1", "hugepages-2Mi=4", "nvidia.com/gpu=1"]);
}

#[test]
fn scores_count_a_default_for_a_missing_request_but_not_for_zero() {
    let mut pod = pod(&[(Main, "cpu=0"), (Main, "")]);
    assert_eq!([pod.scored_amount("cpu"), pod.scored_amount("memory")], [100, 400 << 20]);
    edit(&mut pod.spec, |spec| spec.requests = resources("memory=1Gi"));
    assert_eq!([pod.scored_amount("cpu"), pod.scored_amount("memory")], [0, 1 << 30]);
}

#[test]
fn a_resizing_pod_holds_the_larger_size_unless_that_is_infeasible() {
    let mut pod = pod(&[(Main, "cpu=4,memory=1")]);
    pod.rare_mut().resizing = vec![("c0".into(), resources("cpu=1,memory=9"))];
    assert_eq!(
        [cpu(&pod), pod.amount("memory", Counting::PLACED), pod.amount("memory", Counting::INCOMING)],
        [4000, 9, 1]
    );
    pod.rare_mut().resize_infeasible = true;
    assert_eq!(cpu(&pod), 1000);
}

#[test]
fn the_request_is_the_most_that_runs_at_any_moment() {
    let mut dice = Rng::with_seed(1);
    for _ in 0..1000 {
        let mut roles: Vec<_> = (0..dice.usize(..5)).map(|_| pick(&mut dice, &[Init, Sidecar])).collect();
        roles.extend(vec![Main; dice.usize(1..4)]);
        let sized: Vec<_> = roles.into_iter().map(|role| (role, dice.i64(0..900))).collect();
        let (mut running, mut most) = (0, 0);
        for (role, millicores) in &sized {
            most = most.max(running + millicores);
            running += if *role == Init { 0 } else { *millicores };
        }
        let texts: Vec<_> = sized.iter().map(|(role, millicores)| (*role, format!("cpu={millicores}m"))).collect();
        assert_eq!(cpu(&pod(&texts.iter().map(|(role, text)| (*role, text.as_str())).collect::<Vec<_>>())), most);
    }
}
