//! Takes the indentation out of JSON. It is two thirds of what kubectl prints, and a parser skips it a byte at a time.

/// The same value on the same lines: a string cannot hold a line break, so the spaces after one are in no string.
/// The result may lie in `buffer`.
pub(super) fn unindent<'a>(json: &'a [u8], buffer: &'a mut Vec<u8>) -> &'a [u8] {
    if !json.starts_with(b"{\n") && !json.starts_with(b"{\r\n") {
        return json;
    }
    buffer.resize(buffer.len().max(json.len()), 0);
    let (mut read, mut written) = (0, 0);
    // Lines are too short to repay calls to memchr and memcpy, so both are done here, eight bytes at a time.
    while let Some(bytes) = json[read..].first_chunk::<8>() {
        buffer[written..written + 8].copy_from_slice(bytes);
        let breaks = crate::scan::first_equal(u64::from_le_bytes(*bytes), b'\n');
        if breaks == 0 {
            (read, written) = (read + 8, written + 8);
            continue;
        }
        let length = breaks.trailing_zeros() as usize / 8 + 1;
        (read, written) = (read + length, written + length);
        while json[read..].starts_with(b"        ") {
            read += 8;
        }
        if json[read..].starts_with(b"    ") {
            read += 4;
        }
    }
    let end = written + json.len() - read;
    buffer[written..end].copy_from_slice(&json[read..]);
    &buffer[..end]
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn only_the_spaces_that_start_a_line_go(lines in prop::collection::vec(" {0,30}[a \u{b}é]{0,20}", 1..12)) {
            let (text, mut buffer) = (format!("{{\n{}", lines.join("\n")), vec![b'x'; 40]);
            let result = str::from_utf8(unindent(text.as_bytes(), &mut buffer)).unwrap();
            prop_assert!(result.split('\n').map(|line| line.trim_start_matches(' ')).eq(text.split('\n').map(|line| line.trim_start_matches(' '))));
            prop_assert!(!result.contains("\n        "));
        }
    }
}
