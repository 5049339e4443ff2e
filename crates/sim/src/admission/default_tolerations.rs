//! DefaultTolerationSeconds: a pod stays five minutes on a node that has failed.

use whatif_model::{Effect, Seconds, Toleration, keys};

use super::Review;

const DEFAULT_TOLERATION_SECONDS: Seconds = 300;

pub(super) fn add(review: &mut Review<'_>) {
    for key in [keys::NOT_READY, keys::UNREACHABLE] {
        let covers = |own: &Toleration| {
            own.key.as_ref().is_none_or(|own| own == key) && own.effect.is_none_or(|own| own == Effect::NoExecute)
        };
        if !review.spec.tolerations.iter().any(covers) {
            let default =
                Toleration { seconds: Some(DEFAULT_TOLERATION_SECONDS), ..Toleration::of_key(key, Effect::NoExecute) };
            review.spec.edit_tolerations(|tolerations| tolerations.push(default));
        }
    }
}
