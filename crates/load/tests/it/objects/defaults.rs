//! The API's defaults, and its older versions.

use whatif_model::IntOrPercent::{Count, Percent};
use whatif_model::{ControllerSpec, DisruptionAction, Job, NodeCondition, Strategy, Workload};

use super::*;

macro_rules! read {
    ($variant:ident, $api_version:expr, $kind:expr, $fields:expr) => {
        match object($api_version, $kind, $fields) {
            Object::$variant(object) => object,
            other => panic!("{other:?}"),
        }
    };
}

fn workload(api_version: &str, kind: &str, fields: &str) -> Arc<Workload> {
    read!(Workload, api_version, kind, fields)
}

#[test]
fn update_strategies() {
    let rolling = |max_surge, max_unavailable| Strategy::Rolling { max_surge, max_unavailable };
    let cases = [
        ("apps/v1", "Deployment", "{}", rolling(Percent(25), Percent(25))),
        ("apps/v1", "Deployment", "{strategy: {rollingUpdate: {maxUnavailable: 0}}}", rolling(Percent(25), Count(0))),
        ("apps/v1", "Deployment", "{strategy: {type: Recreate}}", Strategy::Recreate),
        ("extensions/v1beta1", "Deployment", "{}", rolling(Count(1), Count(1))),
        ("apps/v1", "DaemonSet", "{}", rolling(Count(0), Count(1))),
        (
            "apps/v1",
            "DaemonSet",
            "{updateStrategy: {rollingUpdate: {maxUnavailable: 10%}}}",
            rolling(Count(0), Percent(10)),
        ),
        ("extensions/v1beta1", "DaemonSet", "{}", Strategy::OnDelete),
    ];
    for (api_version, kind, spec, expected) in cases {
        match workload(api_version, kind, &format!("spec: {spec}")).controller {
            ControllerSpec::Deployment { strategy, .. } | ControllerSpec::DaemonSet { strategy } => {
                assert_eq!(strategy, expected)
            }
            ref other => panic!("{other:?}"),
        }
    }
}

#[test]
fn replicas_selectors_and_failures() {
    let old = workload("v1", "ReplicationController", "spec: {template: {metadata: {labels: {app: a}}}}");
    assert_eq!((old.replicas, old.replicas(), old.selector.as_ref().unwrap().to_string()), (None, 1, "app=a".into()));
    let failing =
        "spec: {replicas: 0}\nstatus: {conditions: [{type: ReplicaFailure, status: 'True', message: over quota}]}";
    let set = workload("apps/v1", "ReplicaSet", failing);
    assert_eq!((set.replicas, set.failure.as_deref()), (Some(0), Some("over quota")));
    let scaler = read!(
        HorizontalPodAutoscaler,
        "autoscaling/v1",
        "HorizontalPodAutoscaler",
        "spec: {maxReplicas: 5, scaleTargetRef: {kind: Deployment, name: web}}"
    );
    assert_eq!((scaler.min_replicas, scaler.target.to_string()), (1, "default/Deployment/web".into()));
}

#[test]
fn jobs() {
    let plain = Job { completions: Some(1), backoff_limit: 6, ..Job::default() };
    assert_eq!(workload("batch/v1", "Job", "spec: {}").controller, ControllerSpec::Job(plain.clone()));
    let done = workload("batch/v1", "Job", "status: {succeeded: 1, conditions: [{type: Complete, status: 'True'}]}");
    assert_eq!(done.controller, ControllerSpec::Job(Job { succeeded: 1, finished: true, ..plain.clone() }));
    let cron = workload("batch/v1beta1", "CronJob", "spec:
  suspend: true
  jobTemplate:
    spec:
      parallelism: 3
      podFailurePolicy: {rules: [{action: FailJob, onExitCodes: {}}, {action: Ignore, onPodConditions: [{type: DisruptionTarget}]}]}");
    let on_disruption = DisruptionAction::Ignore;
    let job = Job { completions: None, suspended: true, waits_for_failure: true, on_disruption, ..plain };
    assert_eq!((cron.replicas, &cron.controller), (Some(3), &ControllerSpec::CronJob(job)));
}

#[test]
fn an_empty_budget_selector_matches_all_in_v1_and_none_before() {
    let budget = |api_version| {
        read!(PodDisruptionBudget, api_version, "PodDisruptionBudget", "spec: {selector: {}, minAvailable: 50%}")
    };
    assert_eq!(budget("policy/v1").selector, Some(Default::default()));
    assert_eq!(
        (&budget("policy/v1beta1").selector, budget("policy/v1beta1").min_available),
        (&None, Some(Percent(50)))
    );
}

#[test]
fn a_budget_has_a_status_only_if_a_controller_wrote_it() {
    let has_status = |fields| read!(PodDisruptionBudget, "policy/v1", "PodDisruptionBudget", fields).status.is_some();
    assert!(!has_status("status: {currentHealthy: 0, disruptionsAllowed: 0}"));
    assert!(has_status("status: {observedGeneration: 1}") && has_status("status: {expectedPods: 2}"));
}

#[test]
fn a_limit_range_s_fields_fall_back_on_each_other() {
    let range = read!(
        LimitRange,
        "v1",
        "LimitRange",
        "spec:
  limits:
  - {type: Container, max: {cpu: 2, memory: 2Gi}, default: {memory: 1Gi}, min: {cpu: 1, ephemeral-storage: 5}}
  - {type: Pod, max: {cpu: 4}}
  - {type: openshift.io/Image, max: {storage: 1Gi}}"
    );
    let defaults: Vec<_> =
        range.items.iter().map(|item| [show(&item.default_limits), show(&item.default_requests)]).collect();
    assert_eq!(defaults, [["cpu=2,memory=1Gi", "cpu=2,ephemeral-storage=5,memory=1Gi"], ["", ""]]);
}

#[test]
fn nodes_namespaces_and_quotas() {
    let node = read!(
        Node,
        "v1",
        "Node",
        "status:
  capacity: {cpu: 4}
  conditions: [{type: Ready, status: Unknown}]
  images: [{names: [a, b], sizeBytes: 5}]"
    );
    assert_eq!(
        (show(&node.allocatable), node.condition, node.images.len()),
        ("cpu=4".into(), NodeCondition::Unknown, 2)
    );
    assert_eq!(read!(Namespace, "v1", "Namespace", "").labels.to_string(), "kubernetes.io/metadata.name=x");
    let quota = read!(
        ResourceQuota,
        "v1",
        "ResourceQuota",
        "spec: {scopes: [BestEffort], scopeSelector: {matchExpressions: [{scopeName: PriorityClass, operator: In, values: [a]}]}}"
    );
    assert_eq!(quota.scopes.iter().map(ToString::to_string).collect::<Vec<_>>(), ["BestEffort", "PriorityClass=a"]);
}

#[test]
fn a_webhook_s_rules_say_whether_it_sees_new_pods_and_evictions() {
    let cases = [
        ("CREATE", "pods", (true, false)),
        ("CREATE", "*", (true, false)),
        ("*", "pods/*", (true, true)),
        ("CREATE", "*/*", (true, true)),
        ("CREATE", "pods/eviction", (false, true)),
        ("UPDATE", "*/*", (false, false)),
        ("CREATE", "services", (false, false)),
    ];
    for (operation, resource, expected) in cases {
        let fields = format!(
            "webhooks: [{{rules: [{{operations: ['{operation}'], apiGroups: [''], resources: ['{resource}']}}]}}]"
        );
        let hooks = read!(Webhooks, "admissionregistration.k8s.io/v1", "MutatingWebhookConfiguration", &fields);
        let hook = &hooks.webhooks[0];
        assert_eq!((hook.sees_pod_creation, hook.sees_eviction), expected, "{operation} {resource}");
        assert!(hooks.mutating && hook.fails_closed);
    }
}

#[test]
fn both_forms_of_an_event_read_the_same() {
    let (about, time) = ("{kind: Pod, namespace: a, name: b}", "'2025-01-01T00:00:00.000000Z'");
    let old = format!("type: Warning\nmessage: m\ninvolvedObject: {about}\ncount: 3\nlastTimestamp: {time}");
    let new = format!("type: Warning\nnote: m\nregarding: {about}\nseries: {{count: 3, lastObservedTime: {time}}}");
    let event = read!(Event, "v1", "Event", &old);
    assert_eq!(event, read!(Event, "events.k8s.io/v1", "Event", &new));
    assert_eq!((event.count, event.about.to_string(), event.last_seen), (3, "a/b".into(), Some(1_735_689_600)));
    assert!(fixture(&yaml("v1", "Event", "type: Normal")).events.is_empty());
}
