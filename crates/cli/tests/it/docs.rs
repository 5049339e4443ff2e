//! Runs the manual's examples. `WHATIF_UPDATE_DOCS=1` rewrites their output instead of comparing it.
//!
//! An example is a `$ whatif …` line in a `console` block that needs no cluster of the reader's own.

use std::fs;

use crate::run::{repository, whatif};

/// The flags by which an example is known to stand alone.
const SELF_CONTAINED: [&str; 3] = ["--demo", "--synthetic", "examples/"];

/// The page as it should be, and the number of examples that were run.
fn refreshed(page: &str) -> (String, usize) {
    let (mut fresh, mut examples) = (String::new(), 0);
    let (mut in_console, mut in_old_output) = (false, false);
    for line in page.lines() {
        if line.starts_with("```") {
            (in_console, in_old_output) = (line == "```console", false);
        }
        let is_prompt = in_console && line.starts_with("$ ");
        if is_prompt || !in_old_output {
            fresh += &format!("{line}\n");
        }
        if is_prompt {
            let arguments = line.strip_prefix("$ whatif ").filter(|it| !it.contains(" | "));
            let arguments = arguments.filter(|it| SELF_CONTAINED.iter().any(|flag| it.contains(flag)));
            in_old_output = arguments.is_some();
            examples += usize::from(in_old_output);
            fresh.extend(arguments.map(|arguments| whatif(arguments).screen()));
        }
    }
    (fresh, examples)
}

#[test]
fn examples_show_what_the_program_prints() {
    let docs = fs::read_dir(repository().join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages = docs.chain([repository().join("README.md")]).filter(|path| path.is_file());
    let (mut examples, mut stale) = (0, String::new());
    for path in pages.filter(|path| path.extension().is_some_and(|extension| extension == "md")) {
        let page = fs::read_to_string(&path).unwrap();
        let (fresh, run) = refreshed(&page);
        examples += run;
        match page.lines().zip(fresh.lines()).find(|(old, new)| old != new) {
            Some(_) if std::env::var_os("WHATIF_UPDATE_DOCS").is_some() => fs::write(&path, &fresh).unwrap(),
            Some((old, new)) => stale += &format!("{}\n  shows:  {old}\n  prints: {new}\n", path.display()),
            None => {}
        }
    }
    assert!(stale.is_empty(), "{stale}Run this test with WHATIF_UPDATE_DOCS=1, and read the changes.");
    assert!(examples > 0);
}
