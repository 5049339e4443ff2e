//! Counts, lists and durations.

use whatif_model::words::*;

#[test]
fn counts_agree_with_their_nouns() {
    let counts = [count(0, "pod"), count(1, "pod"), count(1_005_000, "copy"), count(2, "PriorityClass")];
    assert_eq!(counts, ["0 pods", "1 pod", "1,005,000 copies", "2 PriorityClasses"]);
}

#[test]
fn a_list_is_never_cut_by_one() {
    assert_eq!(some_of(1..=3, 2), "1, 2 and 3");
    assert_eq!(some_of(1..=4, 2), "1, 2 and 2 more");
    assert_eq!(some_of(1..=2, usize::MAX), "1 and 2");
}

#[test]
fn durations_round_to_what_matters() {
    assert_eq!([119, 150, 3599, 3900].map(duration), ["119 s", "3 min", "1 h", "1 h 5 min"]);
}
