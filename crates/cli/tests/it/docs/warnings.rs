//! The table of warnings is generated from the catalogue.

use std::fs;

use whatif_model::Code;

use crate::run::repository;

#[test]
fn the_table_of_warnings_is_the_catalogue() {
    let path = repository().join("docs/warnings.md");
    let page = fs::read_to_string(&path).unwrap().replace('\r', "");
    let introduction = page.split("| Code |").next().unwrap();
    let rows: String = Code::ALL
        .iter()
        .map(|code| format!("| `{}` | {} | {} |\n", code.name(), code.meaning(), code.doubt().unwrap_or_default()))
        .collect();
    let generated = format!("{introduction}| Code | Meaning | Unsure because |\n|---|---|---|\n{rows}");
    if std::env::var_os("WHATIF_UPDATE_DOCS").is_some() {
        fs::write(path, generated).unwrap();
    } else {
        assert!(page == generated, "run: WHATIF_UPDATE_DOCS=1 cargo test --workspace --test it docs");
    }
}
