//! The nightly gate: accepted risks, teams, what changed, several clusters, and the formats.

use serde_json::{Value, json};
use whatif_testkit::sketch::{Sketch, cpu};

use crate::run::{OnDisk, Run, piped, warning_codes, whatif};

const NIGHTLY: &str = "--snapshot examples/nightly/cluster.yaml --assume-complete";

/// `debug` has no controller, and `grafana` can only run on its node.
fn risky() -> Sketch {
    let pinned = json!({"nodeSelector": {"kubernetes.io/hostname": "n2"}});
    let sketch =
        Sketch::with_nodes(&[4; 3]).pod("debug", "debug", "n1", json!({})).deployment("grafana", &["n2"], pinned);
    sketch.deployment("web", &["n1", "n3"], json!({}))
}

fn annotated(sketch: Sketch, kind: &str, name: &str, annotations: Value) -> Sketch {
    sketch.edit(kind, name, json!({"metadata": {"annotations": annotations}}))
}

fn run(cluster: &Sketch, question: &str) -> Run {
    piped(&format!("{question} --snapshot - --assume-complete"), &cluster.text())
}

fn failing(answer: &Value) -> Vec<String> {
    let risks = answer["risks"].as_array().into_iter().flatten().filter(|it| it["fails"] == true);
    risks.map(|it| format!("{} {}", it["object"].as_str().unwrap(), it["rule"].as_str().unwrap())).collect()
}

#[test]
fn an_annotation_or_an_entry_accepts_a_risk_in_every_question_until_it_expires() {
    let by_annotation = |day: &str| {
        let marks = json!({"kube-whatif.io/ignore.down": "for a test", "kube-whatif.io/expires.down": day});
        annotated(risky(), "Pod", "debug", marks)
    };
    let entry = |day: &str| {
        OnDisk::new(&format!(
            "[[ignore]]\nrule = 'single-replica'\nobject = 'Deployment/graf*'\nreason = 'one is enough'\nexpires = {day}"
        ))
    };
    let (standing, lapsed) = (entry("2999-01-01"), entry("'2020-01-01'"));
    for question in ["audit", "upgrade --provider kured", "drain n1 n2", "outage n1 n2 --nodes-deleted"] {
        assert_eq!(run(&risky(), question).code, 1, "{question}");
        let accepted = run(&by_annotation("2999-01-01"), &format!("{question} --config {standing}"));
        assert!(accepted.code == 0 && accepted.stdout.matches("Accepted  ").count() == 1, "{question}: {accepted:?}");
        for (day, config) in [("2020-01-01", &standing), ("soon", &standing)] {
            let answer = run(&by_annotation(day), &format!("{question} --config {config} -o json")).json();
            assert!(
                answer["verdict"] == "no" && warning_codes(&answer).contains(&"ignore-unused"),
                "{question}: {answer}"
            );
        }
    }
    assert_eq!(run(&by_annotation("2999-01-01"), &format!("drain n2 --config {lapsed}")).code, 1);
    let typo = entry("'31.01.2027'");
    assert!(run(&risky(), &format!("audit --config {typo}")).error().contains("is not a date"));
    let lost = run(&by_annotation("2999-01-01"), "drain n1 -o json").json();
    assert!(lost["pods"].as_array().unwrap().iter().any(|it| it["outcome"] == "lost"), "{lost}");
}

#[test]
fn one_replica_excuses_no_workload_that_has_more() {
    let crowded = Sketch::with_nodes(&[4, 4]).deployment("big", &["n1", "n2"], cpu("3"));
    let crowded = annotated(crowded, "Deployment", "big", json!({"kube-whatif.io/ignore.single-replica": "it was"}));
    assert_eq!(run(&crowded, "drain n1").code, 1);
}

#[test]
fn an_accepted_blocker_passes_an_audit_and_still_hangs_a_drain() {
    let held =
        Sketch::with_nodes(&[4; 3]).deployment("db", &["n1", "n2"], json!({})).budget("db", json!({"minAvailable": 2}));
    let held =
        annotated(held, "PodDisruptionBudget", "db", json!({"kube-whatif.io/ignore.budget-allows-zero": "by hand"}));
    assert_eq!(run(&held, "audit").code, 0);
    for question in ["drain n1", "upgrade"] {
        let answer = run(&held, question);
        assert!(answer.code == 1 && answer.stdout.contains("would still hang on shop/db"), "{answer:?}");
    }
}

#[test]
fn an_accepted_risk_leaves_the_lists_of_a_change_as_they_are() {
    let lists = |cluster: Sketch| {
        let text = cluster.text() + "\n" + &cluster.text().replace("\"shop\"", "\"shop-staging\"");
        let answer = piped("drain n1 --snapshot - --assume-complete -o json", &text).json();
        (answer["ok"].clone(), [answer["workloads"].clone(), answer["pods"].clone()])
    };
    let (failed, plain) = lists(risky());
    let (passed, accepted) = lists(annotated(risky(), "Pod", "debug", json!({"kube-whatif.io/ignore.down": "a test"})));
    assert_eq!([failed, passed], [false, true]);
    assert_eq!(accepted[1].as_array().unwrap().len(), 4);
    assert_eq!(accepted, plain);
}

#[test]
fn a_baseline_takes_twenty_risks_and_fails_on_the_next() {
    let file =
        OnDisk::new(r#"[{"source": "chart", "object": "a/Deployment/b", "rule": "no-budget", "severity": "note"}]"#);
    let audit = |more: &str| whatif(&format!("audit {NIGHTLY} --baseline {file} -o json {more}")).json();
    assert_eq!(failing(&audit("")).len(), 20);
    assert_eq!(audit("--write-baseline --reason known --expires 2999-01-01")["verdict"], "yes");
    assert_eq!(failing(&audit("--snapshot examples/nightly/new-budget.yaml")), ["shop/StatefulSet/web blocks-drain"]);
    audit("--write-baseline --reason later --snapshot examples/nightly/new-budget.yaml");
    let reasons = || {
        let entries: Vec<Value> = serde_json::from_str(&std::fs::read_to_string(file.to_string()).unwrap()).unwrap();
        [json!("known"), json!("later"), Value::Null]
            .map(|reason| entries.iter().filter(|it| it["reason"] == reason).count())
    };
    assert_eq!(reasons(), [20, 1, 1]);
    assert!(warning_codes(&audit("")).contains(&"baseline-stale"));
    audit("--write-baseline -n ops");
    assert_eq!(reasons(), [20, 1, 1], "a team's audit takes out no other's entry");
    audit("--write-baseline");
    assert_eq!(reasons(), [20, 0, 1]);
}

#[test]
fn a_team_gets_its_own_findings_from_a_simulation_of_all() {
    let objects = |flags: &str| {
        let answer = whatif(&format!("audit {NIGHTLY} -o json {flags}")).json();
        let mut objects =
            Vec::from_iter(failing(&answer).iter().map(|it| it.split([' ', '/']).nth(2).unwrap().to_owned()));
        objects.sort();
        objects.dedup();
        objects.join(" ")
    };
    assert_eq!(["-n shop", "-l app=grafana", "--workloads app=web"].map(objects), ["orders search", "grafana", ""]);
    assert_eq!(objects("-l kubernetes.io/hostname=n1 --only drain"), "debug import orders");
    assert!(whatif(&format!("audit {NIGHTLY} -l app=nothing")).error().contains("no node"));
    assert!(whatif(&format!("audit {NIGHTLY} --by team")).error().contains("label=KEY"));
    let tickets = whatif(&format!("audit {NIGHTLY} --by namespace")).stdout;
    let shop = tickets.split("shop: 2 workloads are at risk").nth(1).expect(&tickets);
    for words in ["shop/StatefulSet/orders", "Helm release orders", "needs 2 healthy pods", "maxUnavailable: 1"] {
        assert!(shop.contains(words), "{words}: {tickets}");
    }
    assert_eq!(run(&risky(), "upgrade --workloads app=web").code, 0);
    assert_eq!(run(&risky().budget("grafana", json!({"minAvailable": 1})), "upgrade --workloads app=web").code, 1);
}

#[test]
fn since_names_the_change_behind_each_risk_that_came_or_went() {
    let base = || Sketch::with_nodes(&[4; 3]).deployment("web", &["n1", "n2"], cpu("3"));
    let causes = |old: &Sketch, new: &Sketch, side: &str| {
        let old = OnDisk::new(&old.text());
        run(new, &format!("audit --only drain --since {old} -o json")).json()["since"][side][0]["causes"].clone()
    };
    let held = base().budget("web", json!({"minAvailable": 2}));
    assert_eq!(causes(&base(), &held, "worse"), json!(["its PDB went from none to web (minAvailable 2)"]));
    assert_eq!(causes(&held, &base(), "better"), json!(["its PDB went from web (minAvailable 2) to none"]));
    let cordoned = base().edit("Node", "n3", json!({"spec": {"unschedulable": true}}));
    assert_eq!(causes(&base(), &cordoned, "worse"), json!(["n3 no longer takes pods"]));
    assert_eq!(causes(&base(), &base(), "worse"), Value::Null);
}

#[test]
fn several_clusters_give_the_worst_verdict_and_one_that_cannot_be_read_is_unsure() {
    let sound = Sketch::with_nodes(&[4; 3]).deployment("web", &["n1", "n2"], json!({}));
    let [good, bad] = [&sound, &risky()].map(|it| OnDisk::new(&it.text()));
    for question in ["audit", "upgrade", "audit --max-memory 1"] {
        let ask = |paths: &str| whatif(&format!("{question} --assume-complete -o json --snapshots {paths}"));
        let verdicts = |run: Run| {
            let answer: Value = serde_json::from_str(&run.stdout).unwrap();
            json!([
                run.code,
                answer["clusters"].as_array().unwrap().iter().map(|it| it["verdict"].clone()).collect::<Value>()
            ])
        };
        assert_eq!(verdicts(ask(&format!("{good}"))), json!([0, ["yes"]]));
        assert_eq!(verdicts(ask(&format!("missing.json {good}"))), json!([3, ["unsure", "yes"]]));
        assert_eq!(verdicts(ask(&format!("{good} {bad} missing.json"))), json!([1, ["yes", "no", "unsure"]]));
    }
    let table = whatif(&format!("summary --contexts gone --snapshots {good}"));
    assert!(table.code == 3 && table.stdout.contains("3 nodes"), "{table:?}");
    let (file, both) = (OnDisk::new(""), format!("--assume-complete --snapshots {good} {bad}"));
    assert_eq!(whatif(&format!("audit --write-baseline --baseline {file} {both}")).code, 0);
    assert_eq!(run(&risky(), &format!("audit --baseline {file}")).code, 1, "an entry is for its own cluster");
}

#[test]
fn the_formats_of_ci_have_each_risk_and_html_keeps_text_as_text() {
    let cluster =
        annotated(risky(), "Deployment", "grafana", json!({"kube-whatif.io/ignore.down": "<script>alert(1)</script>"}));
    let sarif: Value = serde_json::from_str(&run(&cluster, "audit -o sarif").stdout).unwrap();
    let errors = sarif["runs"][0]["results"].as_array().unwrap().iter().filter(|it| it["level"] == "error");
    assert_eq!(errors.map(|it| &it["ruleId"]).collect::<Vec<_>>(), ["down-after-drain", "down-after-node-loss"]);
    let junit = run(&cluster, "audit -o junit");
    assert_eq!(
        (junit.code, junit.stdout.matches("<failure").count(), junit.stdout.matches("<skipped").count()),
        (1, 2, 2)
    );
    let old =
        Sketch::with_nodes(&[4]).edit("Node", "n", json!({"status": {"nodeInfo": {"kubeletVersion": "v1.30.0"}}}));
    assert_eq!(run(&old, "upgrade --to-version 1.34 -o junit").stdout.matches("<failure").count(), 1);
    let html = run(&cluster, "audit -o html").stdout;
    assert!(html.contains("&lt;script&gt;") && !html.contains("<script") && !html.contains("http://"), "{html}");
}
