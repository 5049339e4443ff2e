//! The recordings show that profiles are obeyed. These show how a configuration is read, and refused.

use whatif_api::scheduler_config::read;
use whatif_load::source::Source;
use whatif_model::{Key, Pod, Version};
use whatif_scheduler::Plugin::*;
use whatif_scheduler::{Behaviour, Config, FitStrategy, Profile, Scheduler};

const HEAD: &str = "apiVersion: kubescheduler.config.k8s.io/v1\nkind: KubeSchedulerConfiguration\n";

fn file(text: &str) -> Result<Config, String> {
    read(&Source::Bytes { name: "scheduler.yaml".into(), bytes: text.as_bytes().into() }).map_err(|error| error.message)
}

fn config(body: &str) -> Result<Config, String> {
    file(&format!("{HEAD}{body}"))
}

fn profile(fields: &str) -> Profile {
    config(&format!("profiles: [{{{fields}}}]")).unwrap().profiles.remove(0)
}

fn warnings(profile: &Profile) -> Vec<(String, bool)> {
    profile
        .warnings
        .iter()
        .map(|warning| (warning.to_string(), warning.impact() == whatif_model::Impact::Unsure))
        .collect()
}

#[test]
fn a_configuration_that_changes_nothing_is_the_default() {
    let mut read = config("leaderElection: {leaderElect: false}\nprofiles:\n- plugins:\n  pluginConfig:").unwrap();
    let mut default = Config::default();
    for config in [&mut read, &mut default] {
        config.profiles[0].scores.retain(|(plugin, _)| *plugin != VolumeBinding);
        config.profiles[0].scores.sort();
    }
    assert_eq!(read, default);
}

#[test]
fn a_second_scheduler_in_a_config_map_runs_beside_the_default_one() {
    let args = "{name: NodeResourcesFit, args: {scoringStrategy: {type: MostAllocated}}}";
    let inner = format!("{HEAD}profiles: [{{schedulerName: packer, pluginConfig: [{args}]}}]").replace('\n', "\n    ");
    let config =
        file(&format!("kind: ConfigMap\nmetadata: {{name: c}}\ndata:\n  config.yaml: |\n    {inner}\n")).unwrap();
    let strategy = |name| config.profile(name).unwrap().fit_strategy.clone();
    assert_eq!(
        ["packer", "default-scheduler"].map(strategy),
        [FitStrategy::MostAllocated, FitStrategy::LeastAllocated]
    );
}

#[test]
fn plugins_follow_multi_point_unless_an_extension_point_says_otherwise() {
    let profile = profile(
        "plugins: {
           multiPoint: {disabled: [{name: '*'}], enabled: [{name: NodePorts}, {name: NodeAffinity, weight: 7}, {name: NodeResourcesFit, weight: 4}]},
           filter: {enabled: [{name: TaintToleration}, {name: NodeResourcesFit}], disabled: [{name: NodeAffinity}]},
           score: {enabled: [{name: NodeResourcesFit}]}}",
    );
    assert_eq!(profile.filters, [NodeResourcesFit, NodePorts, TaintToleration]);
    assert_eq!(profile.pre_filters_only, [NodeAffinity]);
    assert_eq!(profile.scores, [(NodeResourcesFit, 1), (NodeAffinity, 7)]);
    assert_eq!(profile.post_filters, []);
}

#[test]
fn what_is_not_modelled_is_a_warning() {
    let strange =
        profile("plugins: {multiPoint: {enabled: [{name: Coscheduling}]}, score: {enabled: [{name: Trimaran}]}}");
    assert_eq!(
        warnings(&strange),
        [
            ("the profile default-scheduler enables the plugin Coscheduling, which is not modelled".into(), true),
            ("the profile default-scheduler enables the plugin Trimaran, which is not modelled".into(), false),
        ]
    );
    let unprepared = profile("plugins: {preScore: {disabled: [{name: InterPodAffinity}]}}");
    assert!(matches!(&warnings(&unprepared)[..], [(message, true)] if message.contains("InterPodAffinity without")));
    assert!(
        matches!(&warnings(&profile("percentageOfNodesToScore: 30"))[..], [(message, false)] if message.contains("30%"))
    );

    let extended = config(
        "extenders: [{urlPrefix: x, filterVerb: f, managedResources: [{name: a.io/b, ignoredByScheduler: true}]}]",
    )
    .unwrap();
    assert_eq!(extended.profiles[0].ignored_resources, ["a.io/b"]);
    let (scheduler, cluster) = (Scheduler::new(extended, Version::new(34, 0)), Default::default());
    let raised = scheduler.attempt(&cluster, &Pod { key: Key::new("a", "b"), ..Pod::default() }).warnings();
    assert!(
        matches!(&raised[..], [warning] if warning.impact() == whatif_model::Impact::Unsure && warning.to_string().contains("extenders"))
    );
}

#[test]
fn a_fault_is_named_with_its_path() {
    let args = |plugin: &str, args: &str| format!("profiles: [{{pluginConfig: [{{name: {plugin}, args: {args}}}]}}]");
    let strategy = |fields: &str| args("NodeResourcesFit", &format!("{{scoringStrategy: {{{fields}}}}}"));
    let in_args = "profiles[0].pluginConfig[0].args";
    for (body, expected) in [
        ("profile: []".to_owned(), "profile: unknown field `profile`".to_owned()),
        ("profiles: [{}, {}]".into(), "profiles[0].schedulerName: each of several".into()),
        ("profiles: [{schedulerName: a}, {schedulerName: a}]".into(), "profiles[1]: an earlier profile".into()),
        ("profiles: [{plugins: {scores: {}}}]".into(), "profiles[0].plugins: unknown variant `scores`".into()),
        (
            "profiles: [{plugins: {score: {enabled: [{name: NodePorts}]}}}]".into(),
            "profiles[0].plugins.score.enabled: NodePorts does not run at".into(),
        ),
        (strategy("type: Most"), format!("{in_args}.scoringStrategy.type: unknown variant `Most`")),
        (
            strategy("type: RequestedToCapacityRatio"),
            format!("{in_args}.scoringStrategy.requestedToCapacityRatio.shape: it needs"),
        ),
        (
            strategy("type: MostAllocated, resources: [{name: cpu, weight: 101}]"),
            format!("{in_args}.scoringStrategy.resources: a weight"),
        ),
        (args("InterPodAffinity", "{hardPodAffinityWeight: 101}"), format!("{in_args}.hardPodAffinityWeight: it must")),
        (args("PodTopologySpread", "{defaultConstraints: [{}]}"), format!("{in_args}.defaultConstraints: they need")),
        (
            args("PodTopologySpread", "{defaultingType: List, defaultConstraints: [{topologyKey: zone}]}"),
            format!("{in_args}.defaultConstraints[0]: `maxSkew` must be"),
        ),
        (
            args("NodeAffinity", "{addedAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 0}]}}"),
            format!("{in_args}.addedAffinity.preferredDuringSchedulingIgnoredDuringExecution[0]: `weight` must"),
        ),
    ] {
        let message = config(&body).unwrap_err();
        assert!(message.starts_with(&format!("scheduler.yaml: {expected}")), "{message}");
    }
    assert!(file("kind: Pod\nmetadata: {name: p}").unwrap_err().contains("must hold one KubeSchedulerConfiguration"));
}

#[test]
fn a_version_without_recordings_gets_one_warning() {
    let warning = |minor| Behaviour::of(Version::new(minor, 1)).warning().map(|warning| warning.to_string());
    assert_eq!([warning(30), warning(34)], [None, None]);
    assert!(warning(27).unwrap().ends_with("follows 1.30.") && warning(45).unwrap().ends_with("follows 1.37."));
    assert!(warning(36).unwrap().contains("not from recordings"));
}

#[test]
fn from_1_36_balance_is_scored_by_what_the_pod_changes() {
    let cluster = whatif_load::fixture(
        "[{kind: Node, metadata: {name: a}, status: {allocatable: {cpu: 4, memory: 4Gi, pods: 9}}},
          {kind: Pod, metadata: {name: old}, spec: {nodeName: a, containers: [{name: c, resources: {requests: {cpu: 2}}}]}},
          {kind: Pod, metadata: {name: new}, spec: {containers: [{name: c, resources: {requests: {memory: 2Gi}}}]}}]",
    );
    let balance = |minor| {
        let scheduler = Scheduler::new(Config::default(), Version::new(minor, 0));
        let attempt = scheduler.attempt(&cluster, cluster.pods.named(&Key::new("default", "new")).unwrap());
        let scores = attempt.scores(&attempt.feasible());
        scores
            .by_plugin(cluster.nodes.ids().next().unwrap())
            .find(|(plugin, _)| *plugin == NodeResourcesBalancedAllocation)
    };
    // The node's balance goes from 75 to 100.
    assert_eq!([35, 36].map(|minor| balance(minor).unwrap().1), [100, 50 + (50 + 25) / 2]);
}
