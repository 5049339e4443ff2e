//! Runs the examples. `WHATIF_UPDATE_DOCS=1` rewrites their output instead of comparing it.
//!
//! An example is a `$ whatif …` line in a `console` block that needs no cluster of the reader's own. It may end in
//! `| head -n N`.

use std::fs;

use super::{assert_no_faults, sample};
use crate::check::has;
use crate::run::{repository, whatif};

/// The flags by which an example is known to stand alone.
const SELF_CONTAINED: [&str; 4] = ["--demo", "--synthetic", "examples/", "conformance/cases/"];
const NEEDS_HELM: &str = "examples/chart";

/// `None` for a line that cannot be run here.
fn output(prompt: &str) -> Option<String> {
    let line = prompt.strip_prefix("$ whatif ")?;
    let (arguments, most) =
        line.split_once(" | head -n ").map_or((line, usize::MAX), |(it, n)| (it, n.parse().unwrap()));
    let can_run = SELF_CONTAINED.iter().any(|flag| arguments.contains(flag))
        && !arguments.contains(" | ")
        && (!arguments.contains(NEEDS_HELM) || has("helm"));
    can_run.then(|| whatif(arguments).screen().split_inclusive('\n').take(most).collect())
}

/// The page as it should be.
fn refreshed(page: &str) -> String {
    let (mut fresh, mut in_console, mut in_old_output) = (String::new(), false, false);
    for line in page.lines() {
        if line.starts_with("```") {
            (in_console, in_old_output) = (line == "```console", false);
        }
        let is_prompt = in_console && line.starts_with("$ ");
        if is_prompt || !in_old_output {
            fresh += &format!("{line}\n");
        }
        if is_prompt {
            let output = output(line);
            in_old_output = output.is_some();
            fresh.extend(output);
        }
    }
    fresh
}

#[test]
fn examples_show_what_the_program_prints() {
    assert_no_faults(|page| {
        let fresh = refreshed(&page.text);
        let Some((old, new)) = page.text.lines().zip(fresh.lines()).find(|(old, new)| old != new) else {
            return Vec::new();
        };
        if std::env::var_os("WHATIF_UPDATE_DOCS").is_some() {
            fs::write(repository().join(&page.path), &fresh).unwrap();
            return Vec::new();
        }
        vec![format!(
            "stale; run this with WHATIF_UPDATE_DOCS=1, and read the changes\n  shows:  {old}\n  prints: {new}"
        )]
    });
}

#[test]
fn only_the_output_of_an_example_is_replaced() {
    let page =
        sample("```console\n$ whatif summary --demo shop | head -n 1\nold\nolder\n$ whatif summary\nkept\n```\n");
    let headline = whatif("summary --demo shop").stdout.lines().next().unwrap().to_owned();
    assert_eq!(refreshed(&page.text), page.text.replace("old\nolder", &headline));
}

#[test]
fn the_rules_page_is_what_explain_prints() {
    let (page, fresh) = (repository().join("docs/rules.md"), whatif("explain -o markdown").stdout);
    if std::env::var_os("WHATIF_UPDATE_DOCS").is_some() {
        fs::write(&page, &fresh).unwrap();
    }
    assert!(
        fs::read_to_string(page).unwrap() == fresh,
        "docs/rules.md is stale: run this test with WHATIF_UPDATE_DOCS=1"
    );
}
