//! Near matches, and commands for a shell.

use whatif_api::near::matches;
use whatif_api::words::command;

#[test]
fn finds_typos_and_parts_but_not_strangers() {
    let nodes = ["ip-10-0-1-17.ec2.internal", "ip-10-0-1-170.ec2.internal", "worker", "topology.kubernetes.io/zone"];
    assert_eq!(matches("ip-10-0-1-17", nodes), ["ip-10-0-1-17.ec2.internal"]);
    assert_eq!(matches("Wroker", nodes), ["worker"]);
    assert_eq!(matches("zone", nodes), ["topology.kubernetes.io/zone"]);
    assert!(matches("database", nodes).is_empty());
}

#[test]
fn commands_are_quoted_for_a_shell() {
    assert_eq!(command(["a=b", "zone in (a)", "it's", "", "$x"]), r"a=b 'zone in (a)' 'it'\''s' '' '$x'");
}
