//! What a score plugin returns.

use whatif_model::{KeyBuffer, NodeId};

use crate::tiers::Tiers;

pub(crate) const MAX_SCORE: i64 = 100;

/// One plugin's scores, from 0 to [`MAX_SCORE`].
pub(crate) enum Scored<'a> {
    Skipped,
    Same(i64),
    /// Of all the nodes that were scored, and no others.
    Tiered(Tiers<i64>),
    Each(Box<dyn Formula + 'a>),
}

/// A score that depends on nothing of a node but its amounts, and so is [remembered](crate::remembered).
pub(crate) trait Formula {
    fn at(&self, node: NodeId) -> i64;

    /// Feeds all else that it depends on.
    fn describe(&self, key: &mut KeyBuffer);
}

impl Scored<'_> {
    pub fn at(&self, node: NodeId) -> Option<i64> {
        match self {
            Self::Skipped => None,
            Self::Same(score) => Some(*score),
            Self::Tiered(tiers) => tiers.at(node),
            Self::Each(scores) => Some(scores.at(node)),
        }
    }
}

/// Scales raw scores so that the highest is [`MAX_SCORE`].
pub(crate) fn normalized(raw: Tiers<i64>) -> Tiers<i64> {
    let (_, max) = raw.range();
    if max > 0 { raw.map(|score| MAX_SCORE * score / max) } else { raw }
}
