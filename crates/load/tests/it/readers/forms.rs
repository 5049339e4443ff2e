//! The shapes and encodings that a dump comes in.

use super::*;

const BOTH: [&str; 2] = ["Pod/a", "Pod/b"];

#[test]
fn json_in_every_arrangement() {
    let (a, b) = (pod("a"), pod("b"));
    let whole = list("List", [a.clone(), b.clone()]);
    let nested = list("List", [list("List", [a.clone()]), list("PodList", [json!({"metadata": {"name": "b"}})])]);
    for text in [
        format!("{whole}"),
        format!("{whole:#}"),
        format!("{nested:#}"),
        format!("{a}{b}"),
        format!("{whole}").replace("\"Pod\"", "\"P\\u006fd\""),
        format!("{a:#}\n{b:#}\n"),
        format!("---\n{a}\n--- {b}\n"),
        format!("[{a}, null, {b}]"),
        format!("{a}\n---\n{}", pod_yaml("b")),
        format!("{}{b}", pod_yaml("a")),
    ] {
        let read = read(&text);
        assert_eq!(read.names(), BOTH, "{text}");
        assert_eq!(
            read.inventory,
            Inventory { known: [("Pod".to_owned(), 2)].into(), ..Inventory::default() },
            "{text}"
        );
    }
}

#[test]
fn yaml_in_every_arrangement() {
    let item = |name: &str| format!("- apiVersion: v1\n  kind: Pod\n  metadata:\n    name: {name}\n");
    let indented = |text: String| text.lines().map(|line| format!("  {line}\n")).collect::<String>();
    let wrapped = |items: String| format!("apiVersion: v1\nitems:\n{items}kind: List\n");
    let items = item("a") + &item("b");
    for text in [
        wrapped(items.clone()),
        wrapped(indented(items.clone())),
        indented(wrapped(items.clone())),
        wrapped(item("a") + "\n# a comment\n" + &item("b")),
        wrapped(item("a")) + &wrapped(item("b")),
        wrapped(format!("- kind: List\n  items:\n{}", indented(items.clone()))),
        items.clone(),
        "apiVersion: v1\nitems:\n- metadata: {name: a}\n-\n  metadata:\n    name: b\nkind: PodList".to_owned(),
        format!("%YAML 1.1\n---\n{}...\n---\n# only a comment\n---\n---\n{}---\n", pod_yaml("a"), pod_yaml("b")),
        "---\n{\n  kind: \"PodList\",\n  items: [{\n    metadata: {name: \"a\"},\n  }, {metadata: {name: b}}],\n}"
            .to_owned(),
    ] {
        for text in [text.replace('\n', "\r\n"), text] {
            let read = read(&text);
            assert_eq!((read.names(), &read.inventory.notes), (BOTH.to_vec(), &vec![]), "{text}");
        }
    }
}

#[test]
fn large_lists_are_streamed_wherever_their_kind_stands() {
    let kind_last = list("PodList", many_pods());
    let kind_first = json!({"kind": "PodList", "apiVersion": "v1", "items": many_pods()});
    let yaml: String = many_pods().iter().map(|pod| format!("- {pod}\n")).collect();
    for text in [
        format!("{kind_last}"),
        format!("{kind_last:#}"),
        format!("{kind_first:#}"),
        format!("{:#}", list("List", [kind_last.clone()])),
        format!("[{kind_first}]"),
        format!("apiVersion: v1\nitems:\n{yaml}kind: PodList\n"),
    ] {
        let read = read(text);
        assert_eq!(read.names(), many_names());
        assert!(read.objects.iter().map(|seen| &seen.value).eq(&many_pods()));
    }
}

#[test]
fn one_large_object_is_not_a_list() {
    let mut large = pod("a");
    large["data"] = "x".repeat(3 << 20).into();
    assert_eq!(read(format!("{large:#}")).objects[0].value, large);
}

#[test]
fn an_alias_may_refer_to_an_earlier_item() {
    let read = read(
        "x-base: &base {apiVersion: v1, kind: Pod}\nitems:\n\
         - <<: *base\n  metadata: {name: a}\n  spec: &spec\n    priority: 7\n\
         - <<: *base\n  metadata: {name: b}\n  spec: *spec\nkind: List\n",
    );
    assert_eq!(read.names(), BOTH);
    assert_eq!(read.objects[1].value["spec"], json!({"priority": 7}));
}

#[test]
fn encodings_and_compression_are_told_by_content() {
    let mut original = pod("a");
    original["note"] = "é😀".repeat(40_000).into();
    let text = format!("{original:#}").replace('\n', "\r\n");
    let marked = format!("\u{feff}{text}");
    let utf16 = |text: &str, order: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(order).collect::<Vec<u8>>();
    for content in [
        marked.clone().into_bytes(),
        utf16(&marked, u16::to_le_bytes),
        utf16(&marked, u16::to_be_bytes),
        gzip(utf16(&marked, u16::to_le_bytes)),
        [gzip(&text[..9]), gzip(&text[9..])].concat(),
        zstd::encode_all(&gzip(&text)[..], 1).unwrap(),
    ] {
        assert_eq!(read(content).objects[0].value, original);
    }
    assert!(error(utf16(&text, u16::to_le_bytes)).contains("UTF-16 with no byte order mark"));
}

#[test]
fn kinds_are_known_from_typed_lists_and_all_are_counted() {
    let inventory = read(
        r#"{"kind": "PodDisruptionBudgetList", "apiVersion": "policy/v1beta1", "items": null}
           {"kind": "JobList", "items": []}
           {"kind": "NodeList", "apiVersion": "longhorn.io/v1beta2", "items": [{"metadata": {"name": "disk"}}]}
           {"kind": "ServiceAccount", "apiVersion": "v1", "items": [1]}
---
apiVersion: apps/v1
items: []
kind: DaemonSetList"#,
    )
    .inventory;
    assert_eq!(inventory.known, ["DaemonSet", "Job", "PodDisruptionBudget"].map(|kind| (kind.to_owned(), 0)).into());
    assert_eq!(inventory.skipped, ["Node", "ServiceAccount"].map(|kind| (kind.to_owned(), 1)).into());
}

#[test]
fn objects_know_their_lines() {
    let lines = |text: String| read(text).objects.iter().map(|seen| seen.line.unwrap()).collect::<Vec<_>>();
    assert_eq!(lines(format!("\n{:#}", list("List", [pod("a"), pod("b")]))), [5, 15]);
    assert_eq!(lines(format!("# top\n{}---\n{}", pod_yaml("a"), pod_yaml("b"))), [2, 7]);
    assert_eq!(lines(format!("{:#}", list("PodList", many_pods())))[199], 4 + 199 * 8);
}

#[test]
fn later_sources_come_later() {
    let read = try_read(&[bytes(pod_yaml("b")), bytes(pod("a").to_string())]).unwrap();
    assert_eq!(read.names(), ["Pod/b", "Pod/a"]);
}

#[test]
fn one_page_of_a_list_is_noted() {
    let read = read(r#"{"kind": "PodList", "metadata": {"continue": "abc"}, "items": []}"#);
    assert_eq!(read.inventory.notes, ["dump:1: this PodList is one page of a longer list, so objects may be missing"]);
}
