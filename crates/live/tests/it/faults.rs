use std::sync::mpsc;
use std::time::Duration;

use whatif_live::Connection;

use crate::lab::{failure, plane, read};
use crate::proxies::{Fault, Faulty};

fn is_later_page(path: &str) -> bool {
    path.starts_with("/api/v1/pods?") && path.contains("continue=")
}

#[test]
fn passing_faults_in_the_middle_of_a_list_are_outlasted() {
    let Some(plane) = plane() else { return };
    let (faults, waiting) = mpsc::channel();
    for fault in [Fault::Status(429), Fault::Drop, Fault::Status(500), Fault::Status(410)] {
        faults.send(fault).unwrap();
    }
    let (used, spent) = mpsc::channel();
    let proxy = Faulty::start(plane, move |path| match is_later_page(path).then(|| waiting.try_recv()) {
        Some(Ok(fault)) => used.send(()).map(|()| fault).unwrap(),
        _ => Fault::None,
    });
    read(&proxy.connection).unwrap().0.assert_each_pod_once();
    assert_eq!(spent.try_iter().count(), 4);
}

#[test]
fn half_a_list_is_never_taken_for_a_whole() {
    let Some(plane) = plane() else { return };
    let proxy = Faulty::start(plane, |path| if is_later_page(path) { Fault::Drop } else { Fault::None });
    assert!(failure(&proxy.connection).starts_with("the answer to /api/v1/pods is not a complete Kubernetes list"));
}

#[test]
fn a_list_that_always_expires_is_given_up() {
    let Some(plane) = plane() else { return };
    let proxy = Faulty::start(plane, |path| match path {
        _ if is_later_page(path) => Fault::Status(410),
        _ if path.starts_with("/api/v1/pods?") => Fault::Reroute("/api/v1/pods?limit=1"),
        _ => Fault::None,
    });
    assert_eq!(failure(&proxy.connection), "the server answered /api/v1/pods with status 410: Gone");
}

#[test]
fn a_hung_server_times_out() {
    let Some(plane) = plane() else { return };
    let proxy = Faulty::start(plane, |_| Fault::Hang);
    let message =
        failure(&Connection { request_timeout: Some(Duration::from_millis(200)), ..proxy.connection.clone() });
    assert!(message.ends_with("did not answer within 200ms. Allow more with --request-timeout"), "{message}");
}

#[test]
fn a_token_that_expires_half_way_is_an_error() {
    let Some(plane) = plane() else { return };
    let proxy = Faulty::start(plane, |path| if is_later_page(path) { Fault::Status(401) } else { Fault::None });
    assert!(failure(&proxy.connection).contains("log in again"));
}

#[test]
fn a_web_page_is_not_a_cluster() {
    let Some(plane) = plane() else { return };
    let proxy = Faulty::start(plane, |_| Fault::Body("<html>Please sign in</html>"));
    assert!(failure(&proxy.connection).ends_with("Is the server's address right?"));
}

#[test]
fn absent_broken_and_older_groups_are_told_apart() {
    let Some(plane) = plane() else { return };
    let proxy = Faulty::start(plane, |path| match path {
        _ if path.starts_with("/apis/policy") || path.starts_with("/apis/autoscaling/v2") => Fault::Status(404),
        _ if path.starts_with("/apis/node.k8s.io") => Fault::Status(500),
        _ => Fault::None,
    });
    let (_, inventory) = read(&proxy.connection).unwrap();
    assert_eq!(inventory.absent, ["PodDisruptionBudget".to_owned()].into());
    assert_eq!(inventory.known.get("HorizontalPodAutoscaler"), Some(&0), "autoscaling/v1 is still there");
    assert!(!inventory.known.contains_key("RuntimeClass"));
    assert!(inventory.notes[0].starts_with("RuntimeClass objects could not be read: "), "{:?}", inventory.notes);
}
