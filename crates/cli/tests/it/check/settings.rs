use super::*;
use crate::run::warning_codes;

fn faulty() -> Repo {
    Repo::new().with("deploy/web.yaml", WEB).with("deploy/budget.yaml", &budget("wbe"))
}

#[test]
fn fail_on_moves_the_line_and_a_flag_beats_the_file() {
    let repo = Repo::new().with("web.yaml", &format!("{WEB}  strategy: {{type: Recreate}}\n"));
    assert_eq!([".", ". --fail-on warning"].map(|arguments| repo.check(arguments).code), [0, 1]);
    let repo = repo.with(".whatif.toml", "fail-on = 'warning'");
    assert_eq!([".", ". --fail-on error"].map(|arguments| repo.check(arguments).code), [1, 0]);
}

#[test]
fn an_ignore_entry_covers_only_what_it_names_from_any_folder() {
    for (entry, is_ignored) in [
        ("", true),
        ("object = 'PodDisruptionBudget/w*'", true),
        ("object = 'shop/PodDisruptionBudget/web'", false),
        ("source = './deploy/'", true),
        ("source = 'dep'", false),
    ] {
        let repo = faulty()
            .with(".whatif.toml", &format!("[[ignore]]\nrule = 'budget-selects-nothing'\nreason = 'later'\n{entry}"));
        for answer in [repo.json("."), repo.check_in("deploy", ". -o json").json()] {
            assert_eq!(
                (answer["ok"] == true, answer["ignored"][0]["reason"] == "later"),
                (is_ignored, is_ignored),
                "{entry}"
            );
        }
    }
}

#[test]
fn faults_in_the_settings_are_named() {
    for (settings, said) in [
        ("require-selector = true", "unknown field `require-selector`"),
        ("[[ignore]]\nrule = 'no-budget'", "missing field `reason`"),
        ("[[ignore]]\nrule = 'no-budget'\nreason = ''", "give a reason"),
        ("[[ignore]]\nrule = 'no-budgets'\nreason = 'a'", "Did you mean no-budget?"),
        ("[charts.gone]", "no Chart.yaml"),
    ] {
        let run = faulty().with(".whatif.toml", settings).check(".");
        assert!(run.error().contains(said), "{run:?}");
    }
}

#[test]
fn the_manuals_settings_are_accepted() {
    let page = fs::read_to_string(repository().join("docs/check.md")).unwrap();
    let settings = page.split("```toml\n").nth(1).unwrap().split("```").next().unwrap();
    let repo = faulty().with_chart("charts/web").with("charts/web/values-ha.yaml", "").with_chart("charts/crds");
    let answer = repo.with("ci/whatif-baseline.json", "[]").with(".whatif.toml", settings).json("deploy");
    assert_eq!((&answer["failOn"], warning_codes(&answer)), (&"warning".into(), vec!["cluster-imagined"]));
}

#[test]
fn a_baseline_hides_old_findings_wherever_their_lines_move_and_no_new_one() {
    let repo = faulty();
    assert_eq!([".", ". --write-baseline", ".", "deploy"].map(|arguments| repo.check(arguments).code), [1, 0, 0, 0]);
    let repo = repo.with("deploy/budget.yaml", &format!("# moved\n\n{}", budget("wbe")));
    let repo = repo.with("deploy/new.yaml", &budget("other").replace("name: web", "name: new"));
    assert_eq!(errors(&repo.json(".")), ["budget-selects-nothing in deploy/new.yaml"]);
    assert_eq!(warning_codes(&repo.with("deploy/budget.yaml", &budget("web")).json(".")), ["baseline-stale"]);
}

#[test]
fn writing_a_baseline_overwrites_nothing_else() {
    let repo = faulty();
    assert!(repo.check(". --write-baseline --baseline deploy/web.yaml").error().contains("not a baseline"));
    assert_eq!(fs::read_to_string(repo.path().join("deploy/web.yaml")).unwrap(), WEB);
}

#[test]
fn a_check_that_judged_nothing_is_unsure_and_one_that_judged_part_is_so_under_strict() {
    let repo = Repo::new().with("budget.yaml", &budget("web"));
    assert_eq!([".", ". --accept nothing-checked"].map(|arguments| repo.check(arguments).code), [3, 0]);
    assert_eq!(repo.check(". --accept nothing-checked --strict").code, 3);
    assert_eq!(repo.with("web.yaml", WEB).check(". --strict").code, 0);
}
