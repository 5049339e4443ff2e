//! The names that scripts rely on, one promise a line.

use std::collections::BTreeSet;

use clap::{Arg, ArgAction, Command};
use itertools::Itertools;
use whatif_model::Code;

use crate::run::whatif;

pub fn text() -> String {
    let mut lines = BTreeSet::new();
    add_command(&kube_whatif::parser(), "whatif", &mut lines);
    // Some commands repeat a common flag, only to hide it from their help.
    let common = lines.clone();
    lines.retain(|line| match line.splitn(3, ' ').collect_array() {
        Some([program, _, flag]) => !(flag.starts_with('-') && common.contains(&format!("{program} {flag}"))),
        None => true,
    });
    let rules = whatif("explain -o json").json();
    lines.extend(
        rules["rules"].as_array().unwrap().iter().map(|rule| format!("rule {}", rule["name"].as_str().unwrap())),
    );
    lines.extend(Code::ALL.iter().map(|code| format!("warning {}", code.name())));
    lines.iter().map(|line| format!("{line}\n")).collect()
}

pub fn breaks(released: &str, today: &str) -> Vec<String> {
    let [old, new] = [released, today].map(|text| text.lines().collect::<BTreeSet<_>>());
    let gone = old.difference(&new).filter(|line| !line.contains(" requires "));
    let is_of_old_command =
        |line: &&&str| line.split_once(" requires ").is_some_and(|(command, _)| old.contains(command));
    let required = new.difference(&old).filter(is_of_old_command);
    gone.map(|line| format!("`{line}` is gone")).chain(required.map(|line| format!("`{line}` is new"))).collect()
}

pub fn add_command(command: &Command, path: &str, lines: &mut BTreeSet<String>) {
    lines.insert(path.to_owned());
    let mut positions = 1..;
    for argument in command.get_arguments() {
        let longs = argument.get_long().into_iter().chain(argument.get_all_aliases().unwrap_or_default());
        let shorts = argument.get_short().into_iter().chain(argument.get_all_short_aliases().unwrap_or_default());
        let mut names = longs.map(|it| format!("--{it}")).chain(shorts.map(|it| format!("-{it}"))).collect_vec();
        if names.is_empty() {
            names.extend(positions.next().map(|position| format!("argument {position}")));
        }
        lines.extend(argument.is_required_set().then(|| format!("{path} requires {}", names[0])));
        lines.extend(names.iter().cartesian_product(traits(argument)).map(|(name, it)| format!("{path} {name}{it}")));
    }
    for inner in command.get_subcommands() {
        for name in [inner.get_name()].into_iter().chain(inner.get_all_aliases()) {
            add_command(inner, &format!("{path} {name}"), lines);
        }
    }
}

fn traits(argument: &Arg) -> Vec<String> {
    if !argument.get_action().takes_values() {
        return vec![String::new()];
    }
    let choices = argument.get_possible_values();
    let choices = choices.iter().flat_map(|choice| choice.get_name_and_aliases()).map(|name| format!(" {name}"));
    let defaults = argument.get_default_values().iter().map(|it| format!(" defaults to {}", it.display()));
    let variable = argument.get_env().map(|name| format!(" is read from {}", name.display()));
    let repeats = matches!(argument.get_action(), ArgAction::Append).then(|| " repeats".to_owned());
    let bare = argument.get_num_args().filter(|range| range.min_values() == 0).map(|_| String::new());
    [" VALUE".to_owned()]
        .into_iter()
        .chain(choices)
        .chain(defaults)
        .chain(variable)
        .chain(repeats)
        .chain(bare)
        .collect()
}
