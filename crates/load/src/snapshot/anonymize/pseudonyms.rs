//! Chooses pseudonyms that sort as the originals do, since ties are broken by name.
//!
//! A pseudonym is a word's rank, and not a function of its letters, so there is nothing to test a guess against.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use itertools::{Itertools, iproduct};
use rustc_hash::{FxHashMap, FxHashSet};

use super::needs::Needs;
use super::public::PUBLIC;
use super::text::{Piece, Role};

/// The simulation names its own nodes, pods and revisions after these, and sorts them among the cluster's.
const MADE_UP: [&str; 3] = ["hypothetical", "new", "r"];

const WORKLOAD_KINDS: [&str; 9] =
    ["CronJob", "DaemonSet", "Deployment", "Job", "Node", "Pod", "ReplicaSet", "ReplicationController", "StatefulSet"];

/// A hash is kept modulo this, which picks the same one of 2, 3, 4 or 6 zones and tells under four bits of a word.
const HASH_MODULUS: u32 = 12;

/// Every piece of text in the cluster.
#[derive(Default)]
pub(super) struct Vocabulary {
    private: FxHashSet<Box<str>>,
    /// The public words in names. Each tells something of its neighbours' letters, so no others are ordered.
    landmarks: BTreeSet<Box<str>>,
    addresses: BTreeSet<Box<str>>,
    numeric_ids: BTreeSet<u64>,
}

pub(super) struct Pseudonyms {
    texts: FxHashMap<Box<str>, Box<str>>,
    numeric_ids: Vec<u64>,
}

impl Vocabulary {
    pub fn add(&mut self, piece: Piece<'_>) {
        match piece {
            Piece::Word(word, _) if self.private.contains(word) => {}
            Piece::Word(word, _) if !PUBLIC.has_word(word) => drop(self.private.insert(word.into())),
            Piece::Word(word, Role::Ordered) if !self.landmarks.contains(word) => {
                self.landmarks.insert(word.into());
            }
            Piece::Word(..) => {}
            Piece::Address(address) => drop(self.addresses.insert(address.into())),
            Piece::NumericId(id) => drop(self.numeric_ids.insert(id)),
        }
    }

    pub fn pseudonyms(self, needs: &Needs) -> Pseudonyms {
        let (exposed, hashed) = (needs.exposed(), needs.hashed());
        let kept: BTreeSet<&str> = exposed.iter().chain(&needs.ordinals).map(String::as_str).collect();
        let landmarks = self.landmarks.iter().map(|word| &**word).chain(kept.iter().copied()).chain(MADE_UP);
        // An object's name has no capitals, and its pseudonym must not get one from a neighbour.
        let is_plain = |word: &&str| word.bytes().all(|byte| byte.is_ascii_digit() || byte.is_ascii_lowercase());
        let landmarks = landmarks.filter(is_plain).sorted().dedup().collect_vec();
        let private = self.private.iter().map(|word| &**word);
        let private = private.filter(|word| !kept.contains(word) && !MADE_UP.contains(word)).sorted().collect_vec();
        // Workloads are sorted by kind, so a custom kind keeps its place among the others.
        let (kinds, names): (Vec<&str>, Vec<&str>) =
            private.iter().copied().partition(|it| it.starts_with(|c: char| c.is_ascii_uppercase()));
        let coded = codes_among(&names, &landmarks, 'a'..='z').chain(codes_among(&kinds, &WORKLOAD_KINDS, 'A'..='Z'));

        let mut texts = FxHashMap::default();
        for (word, code) in coded {
            let pseudonym = code + &PUBLIC.fragments_in(word);
            let pseudonym = if hashed.contains(word) { hashing_like(word, &pseudonym) } else { pseudonym };
            texts.insert(word.into(), pseudonym.into());
        }
        let addresses = codes("0ip".to_owned(), self.addresses.len()).map(Into::into);
        texts.extend(self.addresses.into_iter().zip(addresses));
        Pseudonyms { texts, numeric_ids: self.numeric_ids.into_iter().collect() }
    }
}

impl Pseudonyms {
    pub fn of(&self, piece: Piece<'_>) -> Option<String> {
        match piece {
            Piece::Word(text, _) | Piece::Address(text) => self.texts.get(text).map(ToString::to_string),
            Piece::NumericId(id) => Some((self.numeric_ids.partition_point(|other| *other < id) + 1).to_string()),
        }
    }
}

/// A code for each word, which sorts among the landmarks and the other codes as the word does. Both lists are sorted.
fn codes_among<'a>(
    words: &[&'a str],
    landmarks: &[&str],
    initials: RangeInclusive<char>,
) -> impl Iterator<Item = (&'a str, String)> {
    let gap_of = |word: &str| landmarks.partition_point(|landmark| *landmark < word);
    words.chunk_by(move |a, b| gap_of(a) == gap_of(b)).flat_map(move |words| {
        let gap = gap_of(words[0]);
        let (after, before) = (gap.checked_sub(1).map_or("", |at| landmarks[at]), landmarks.get(gap).copied());
        let prefix = prefix_between(after, before, initials.clone());
        words.iter().copied().zip(codes(prefix.unwrap_or_else(|| format!("{}z{gap}x", initials.end())), words.len()))
    })
}

/// Of one width, so that they sort as numbers do.
fn codes(prefix: String, count: usize) -> impl Iterator<Item = String> {
    let width = count.to_string().len().max(2);
    (1..=count).map(move |rank| format!("{prefix}{rank:0width$}"))
}

/// Short text that lies between the two, whatever digits follow it. It ends in a letter, so it is no number.
fn prefix_between(after: &str, before: Option<&str>, initials: RangeInclusive<char>) -> Option<String> {
    let longer = iproduct!(0..=after.len(), ('a'..='z').chain('0'..='9'))
        .map(|(shared, next)| format!("{}{next}{}", &after[..shared], if next.is_ascii_digit() { "x" } else { "" }));
    let padded = (2..20).map(|zeros| format!("{after}{}x", "0".repeat(zeros)));
    // A colon sorts just after the digits.
    let fits = |it: &String| it.as_str() > after && before.is_none_or(|before| format!("{it}:").as_str() < before);
    initials.map(String::from).chain(longer).chain(padded).find(fits)
}

/// The provisioner spreads a StatefulSet's volumes over zones by the FNV-1 hash of the last word of its name.
fn hashing_like(word: &str, pseudonym: &str) -> String {
    let hash = |text: &str| {
        text.bytes().fold(0x811c_9dc5_u32, |hash, byte| hash.wrapping_mul(0x0100_0193) ^ u32::from(byte)) % HASH_MODULUS
    };
    let mut candidates = iproduct!('a'..='z', 'a'..='z').map(|(a, b)| format!("{pseudonym}{a}{b}"));
    candidates.find(|candidate| hash(candidate) == hash(word)).unwrap_or_else(|| pseudonym.to_owned())
}
