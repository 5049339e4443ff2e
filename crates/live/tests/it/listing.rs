use std::sync::Mutex;

use whatif_load::kinds;
use whatif_model::Kind;

use crate::lab::{Names, PODS, admin, as_user, failure, plane, read};

#[test]
fn every_page_is_read_and_reported() {
    let Some(plane) = plane() else { return };
    let (names, reports) = (Names::default(), Mutex::new(Vec::new()));
    let inventory = whatif_live::load(&admin(plane), &names, &|report| reports.lock().unwrap().push(report)).unwrap();
    names.assert_each_pod_once();
    assert_eq!(names.of("Node"), ["n1"]);
    assert_eq!((inventory.known["Pod"], inventory.known["PodDisruptionBudget"]), (PODS as u64, 0));
    assert!(kinds::all().iter().all(|kind| inventory.known.contains_key(kind.name())), "{inventory:?}");
    assert_eq!(inventory.server_version, Some(format!("v{}", plane.version)));

    let reports = reports.into_inner().unwrap();
    let pod_pages: Vec<_> = reports.iter().filter(|report| report.kind == Kind::Pod).collect();
    assert_eq!(pod_pages.len(), 2);
    assert_eq!(pod_pages[0].expected - pod_pages[0].objects, 20);
    assert_eq!(reports.last().unwrap().objects, inventory.known.values().sum::<u64>());
}

#[tokio::test]
async fn a_server_can_fetch_in_a_task_and_watch_from_there() {
    let Some(plane) = plane() else { return };
    let client = whatif_live::Client::new(&admin(plane)).unwrap();
    let task = tokio::spawn(async move { whatif_live::fetch(&client, &[Kind::Pod], &|_| {}).await });
    let fetched = task.await.unwrap().unwrap();
    let [first, last] = &fetched.lists[&Kind::Pod].pages[..] else { panic!("expected two pages") };
    assert!(first.metadata.resource_version.parse::<u64>().is_ok());
    assert_eq!(first.metadata.resource_version, last.metadata.resource_version);
}

#[test]
fn only_warnings_are_listed() {
    let Some(plane) = plane() else { return };
    let mut events = read(&admin(plane)).unwrap().0.of("Event");
    // As it starts, the API server sometimes warns about its own Service.
    events.retain(|name| !name.starts_with("kubernetes."));
    assert_eq!(events, ["pod-never-created", "pod-warning", "service-warning"]);
}

#[test]
fn a_forbidden_optional_kind_is_recorded() {
    let Some(plane) = plane() else { return };
    let (names, inventory) = read(&as_user(plane, "limited")).unwrap();
    names.assert_each_pod_once();
    assert!(inventory.forbidden.contains("PodDisruptionBudget"));
    assert!(!inventory.known.contains_key("PodDisruptionBudget"));
    assert_eq!(inventory.known.get("VolumeSnapshot"), Some(&0), "its add-on is not installed, so there are none");
}

#[test]
fn rights_to_one_namespace_are_not_enough() {
    let Some(plane) = plane() else { return };
    let message = failure(&as_user(plane, "tenant"));
    assert!(message.starts_with("pods is forbidden: User \"tenant\" cannot list"), "{message}");
    assert!(message.contains("No answer can be given without all pods"), "{message}");
}
