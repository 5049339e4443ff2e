//! Chooses pseudonyms. One is a serial number, and not a function of the word's letters, so there is nothing to test a
//! guess against. Ties are broken by name, so names that are sorted together keep their order.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use itertools::{Itertools, iproduct};
use rustc_hash::FxHashMap;

use super::needs::Needs;
use super::order::{Lists, NEW_NODE, NEW_REVISION};
use super::public::PUBLIC;
use super::text::Piece;

/// The simulation names its own nodes, pods and revisions after these, and sorts them among the cluster's.
const MADE_UP: [&str; 3] = [NEW_NODE, NEW_REVISION, "new"];

/// A hash is kept modulo this, which picks the same one of 2, 3, 4 or 6 zones and tells under four bits of a word.
const HASH_MODULUS: u32 = 12;

/// Every piece of text in the cluster.
#[derive(Default)]
pub(super) struct Vocabulary {
    /// Each word, and how many came before it.
    private: FxHashMap<Box<str>, usize>,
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
            Piece::Word(word) if self.private.contains_key(word) || PUBLIC.has_word(word) => {}
            Piece::Word(word) => drop(self.private.insert(word.into(), self.private.len())),
            Piece::Address(address) => drop(self.addresses.insert(address.into())),
            Piece::NumericId(id) => drop(self.numeric_ids.insert(id)),
        }
    }

    pub fn pseudonyms(self, needs: &Needs, lists: &Lists) -> Pseudonyms {
        let (exposed, hashed) = (needs.exposed(), needs.hashed());
        let kept: BTreeSet<&str> = exposed.iter().chain(&needs.ordinals).map(String::as_str).collect();
        let private = self.private.iter().map(|(word, serial)| (&**word, *serial));
        let private: BTreeMap<&str, usize> =
            private.filter(|(word, _)| !kept.contains(word) && !MADE_UP.contains(word)).collect();
        let successors = lists.successors();
        let ordered = successors.keys().chain(successors.values().flatten()).copied();
        let landmarks = ordered.filter(|word| !private.contains_key(word)).sorted().dedup().collect_vec();
        // An object's name has no capitals, and its pseudonym must not get one from a neighbour.
        let is_plain = |word: &&str| word.bytes().all(|byte| byte.is_ascii_digit() || byte.is_ascii_lowercase());
        let is_kind = |word: &&str| word.starts_with(|c: char| c.is_ascii_uppercase());
        let (kinds, names) = private.iter().map(|(word, serial)| (*word, *serial)).partition(|(word, _)| is_kind(word));
        let [plain, capitalised] = [is_plain, is_kind].map(|is| landmarks.iter().copied().filter(is).collect_vec());
        let coded = [
            codes_among(names, &successors, &plain, 'a'..='z'),
            codes_among(kinds, &successors, &capitalised, 'A'..='Z'),
        ]
        .concat();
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
            Piece::Word(text) | Piece::Address(text) => self.texts.get(text).map(ToString::to_string),
            Piece::NumericId(id) => Some((self.numeric_ids.partition_point(|other| *other < id) + 1).to_string()),
        }
    }
}

/// A code for each of the sorted `words`, each with its serial number, that sorts before those of its successors. It
/// stands as late among the `landmarks` as that allows, whatever the word's own place is.
fn codes_among<'a>(
    words: Vec<(&'a str, usize)>,
    successors: &BTreeMap<&str, BTreeSet<&str>>,
    landmarks: &[&str],
    initials: RangeInclusive<char>,
) -> Vec<(&'a str, String)> {
    let prefix = |gap: usize| {
        prefix_between(gap.checked_sub(1).map_or("", |at| landmarks[at]), landmarks.get(gap).copied(), initials.clone())
    };
    let prefixes = (0..=landmarks.len()).map(prefix).collect_vec();
    // The gap between landmarks that a word goes into, and the longest chain of words that must follow it.
    let mut places: FxHashMap<&str, (usize, Reverse<usize>)> = FxHashMap::default();
    for (word, _) in words.iter().rev() {
        let place_of = |later: &&str| {
            places.get(later).copied().or_else(|| Some((landmarks.binary_search(later).ok()?, Reverse(0))))
        };
        let later = successors.get(word).into_iter().flatten().filter_map(place_of);
        let (latest, Reverse(chain)) = later.fold((landmarks.len(), Reverse(0)), |a, b| (a.0.min(b.0), a.1.min(b.1)));
        let own = landmarks.partition_point(|landmark| landmark < word);
        let gap = (own..=latest).rev().find(|gap| prefixes[*gap].is_some()).unwrap_or(own);
        places.insert(word, (gap, Reverse(chain + 1)));
    }
    let words = words.into_iter().map(|(word, serial)| (places[word], serial, word)).sorted().collect_vec();
    let coded = words.chunk_by(|a, b| a.0.0 == b.0.0).flat_map(|words| {
        let gap = words[0].0.0;
        let prefix = prefixes[gap].clone().unwrap_or_else(|| format!("{}z{gap}x", initials.end()));
        words.iter().map(|(.., word)| *word).zip(codes(prefix, words.len()))
    });
    coded.collect()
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
