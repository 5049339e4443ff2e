//! The definitions of the flags.

use kube_whatif::parser;

#[test]
fn flags_are_consistent_and_each_command_has_examples() {
    parser().debug_assert();
    for command in parser().get_subcommands() {
        let help = command.get_after_help().map(ToString::to_string).unwrap_or_default();
        assert!(help.contains(&format!("whatif {}", command.get_name())), "{}", command.get_name());
    }
}
