//! UTF-16, which PowerShell's `>` writes, as a stream of UTF-8.

use std::io::{self, Cursor, Read};

pub(super) struct Utf16<R> {
    inner: R,
    unit: fn([u8; 2]) -> u16,
    decoded: Cursor<Vec<u8>>,
}

impl<R: Read> Utf16<R> {
    pub fn new(inner: R, unit: fn([u8; 2]) -> u16) -> Self {
        Self { inner, unit, decoded: Cursor::default() }
    }

    fn units(&mut self, count: u64) -> io::Result<Vec<u16>> {
        let mut bytes = Vec::new();
        self.inner.by_ref().take(2 * count).read_to_end(&mut bytes)?;
        Ok(bytes.as_chunks().0.iter().map(|pair| (self.unit)(*pair)).collect())
    }
}

impl<R: Read> Read for Utf16<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.decoded.position() == self.decoded.get_ref().len() as u64 {
            let mut units = self.units(32 * 1024)?;
            let ends_in_half_a_pair = matches!(units.last(), Some(0xd800..=0xdbff));
            if ends_in_half_a_pair {
                units.extend(self.units(1)?);
            }
            self.decoded = Cursor::new(String::from_utf16_lossy(&units).into_bytes());
        }
        self.decoded.read(buffer)
    }
}
