//! Input that would take all memory, time or stack.

use super::*;

#[test]
fn deep_nesting_is_refused() {
    let flow = format!("kind: Pod\nspec: {}{}", "[".repeat(5000), "]".repeat(5000));
    let block = format!("kind: Pod\nspec:\n{}x", "- ".repeat(5000));
    let wrap = |level: usize| format!("a{level}: &a{level} {}*a{}{}\n", "[".repeat(50), level - 1, "]".repeat(50));
    let by_aliases = format!("a0: &a0 x\n{}", (1..9).map(wrap).collect::<String>());
    for text in [flow, block, by_aliases] {
        assert!(error(text).ends_with("values are nested more than 120 deep"));
    }
    for closed in [5000, 0] {
        let lists = format!("{}{}", "{\"items\":[".repeat(5000), "]}".repeat(closed));
        assert_eq!(error(lists), "dump:1: Lists are nested more than 16 deep");
    }
}

#[test]
fn an_alias_bomb_is_refused() {
    let level = |level: usize| format!("a{level}: &a{level} [{}]\n", format!("*a{}, ", level - 1).repeat(9));
    let bomb = format!("a0: &a0 {}\n{}", "x".repeat(4000), (1..12).map(level).collect::<String>());
    assert!(error(&bomb).ends_with("aliases expand to over 64 MiB"));
    assert!(whatif_load::tree::parse("f", bomb.as_bytes()).unwrap_err().to_string().contains("aliases expand"));
}

#[test]
fn many_plain_aliases_are_fine() {
    let text = format!("{}base: &base {{cpu: 1}}\ncopies: [{}]", pod_yaml("a"), "*base, ".repeat(5000));
    assert_eq!(read(text).objects[0].value["copies"][4999], json!({"cpu": 1}));
}

#[test]
fn a_compression_bomb_is_refused() {
    let filler = zstd::encode_all(&vec![0_u8; 8 << 20][..], 1).unwrap();
    let mut header = tar::Header::new_gnu();
    header.set_path("zeros").unwrap();
    header.set_size(4 << 30);
    header.set_cksum();
    let bomb = [zstd::encode_all(&header.as_bytes()[..], 1).unwrap(), filler.repeat(512)].concat();
    assert!(error(bomb).contains("far more than a dump of its size would"));
}

#[test]
fn endless_layers_and_lines_are_refused() {
    let layered = (0..8).fold(pod_yaml("a").into_bytes(), |content, _| gzip(content));
    assert_eq!(error(layered), "dump: there are more than 6 layers of compression and archives");
    assert!(error(vec![b'x'; 65 << 20]).starts_with("dump:1: one object or line is over 64 MiB"));
}
