//! Hints that memory is about to be read. They change no result.
//!
//! A large cluster does not fit in the processor's cache, and code that follows one pointer after another waits for
//! each in turn. The same step for many pods at once waits for all of them together.

/// Few enough pods that what is fetched stays in the cache.
pub const BATCH: usize = 32;
const LINE: usize = 64;
/// The reference counts before a shared value.
const HEADER: usize = 16;
/// Of a longer value, only so many bytes at its end are fetched.
const MOST: usize = 2048;

#[inline]
pub fn each<'a, T: ?Sized + 'a>(values: impl Iterator<Item = &'a T>) {
    gather(values);
}

/// [`each`], for values from which a later step goes on.
#[inline]
pub fn gather<'a, T: ?Sized + 'a>(values: impl Iterator<Item = &'a T>) -> Vec<&'a T> {
    // All are found first: a branch on the length of one would hold up the search for the next.
    let mut all = Vec::with_capacity(values.size_hint().0.max(2 * BATCH));
    values.for_each(|value| all.push(value));
    all.iter().for_each(|value| fetch(*value));
    all
}

#[inline]
fn fetch<T: ?Sized>(value: &T) {
    let (start, size) = (std::ptr::from_ref(value).cast::<u8>(), size_of_val(value));
    if size > 0 {
        let (last, span) = (start.wrapping_add(size - 1), size.min(MOST) - 1 + HEADER);
        for back in (0..span).step_by(LINE).chain([span]) {
            branches::prefetch_read_data::<u8, 0>(last.wrapping_sub(back));
        }
    }
}
