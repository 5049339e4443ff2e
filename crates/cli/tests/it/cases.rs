//! `conformance/cases`: small inputs that each stand for a kind of fault, with the right exit code and words.

use regex::Regex;
use serde_json::Value;

use crate::run::{Run, command, repository};

#[test]
fn each_case_gets_the_right_answer() {
    let folders = repository().join("conformance/cases").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let mut cases = 0;
    for folder in folders {
        let case: Value = serde_json::from_slice(&std::fs::read(folder.join("case.json")).unwrap()).unwrap();
        let texts = |field: &str| case[field].as_array().unwrap().iter().map(|it| it.as_str().unwrap());
        let run = Run::of(command("").args(texts("args")).env_remove("COLUMNS").current_dir(&folder), "");
        let says = |pattern: &str| Regex::new(pattern).unwrap().is_match(&run.screen());
        let is_right = case["exit"].as_array().unwrap().contains(&run.code.into());
        assert!(is_right && texts("says").all(says) && !texts("never").any(says), "{case:#}\n{}", run.screen());
        cases += 1;
    }
    assert!(cases > 10);
}
