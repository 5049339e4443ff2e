//! What a user is told when the API server, or the way to it, fails.

use whatif_testkit::proxy::{Fault, Faulty};

use super::lab::plane;
use crate::run::{Run, warning_codes, whatif};

fn through(arguments: &str, under: &'static str, fault: fn() -> Fault) -> Option<Run> {
    let proxy = Faulty::start(plane()?, move |path| if path.starts_with(under) { fault() } else { Fault::None });
    let mut run = whatif(&format!("{arguments} --server {}", proxy.url));
    run.stderr = run.stderr.replace(&proxy.url, "SERVER");
    Some(run)
}

#[test]
fn a_fault_in_the_pods_is_no_answer() {
    let faults: [fn() -> Fault; 7] = [
        || Fault::Drop,
        || Fault::Close,
        || Fault::Status(401),
        || Fault::Status(410),
        || Fault::Status(500),
        || Fault::Busy { code: 429, seconds: 0 },
        || Fault::Body("<html>Please sign in</html>"),
    ];
    let mut screens = String::new();
    for fault in faults {
        let Some(run) = through("drain n1", "/api/v1/pods", fault) else { return };
        screens += run.error();
    }
    screens += through("drain n1 --request-timeout 1s", "/", || Fault::Hang).unwrap().error();
    insta::assert_snapshot!(screens);
}

#[test]
fn budgets_that_were_not_seen_are_said_to_be_unchecked() {
    let faults: [(fn() -> Fault, _); 3] = [
        (|| Fault::Status(403), "kind-forbidden"),
        (|| Fault::Status(404), "kind-not-checked"),
        (|| Fault::Busy { code: 503, seconds: 0 }, "kind-not-checked"),
    ];
    for (fault, code) in faults {
        let Some(run) = through("drain n1 -o json", "/apis/policy", fault) else { return };
        let answer = run.json();
        assert!(answer["verdict"] == "unsure" && warning_codes(&answer)[0] == code, "{answer}");
        assert_eq!(answer["warnings"][0]["objects"][0], "PodDisruptionBudget");
    }
}
