//! Protobuf's wire format, with large payloads kept by reference.

use bytes::Bytes;
use std::io::{self, Write};

/// An encoded message.
///
/// A protobuf library would copy every weight into one buffer. This keeps them where they are.
#[derive(Default)]
pub(super) struct Message {
    encoded: Vec<u8>,
    /// Each payload, and the position in `encoded` that it goes before.
    shared: Vec<(usize, Bytes)>,
    shared_len: usize,
}

const VARINT: u64 = 0;
const DELIMITED: u64 = 2;
const FIXED32: u64 = 5;

impl Message {
    pub(super) fn len(&self) -> usize {
        self.encoded.len() + self.shared_len
    }

    fn varint(&mut self, mut value: u64) {
        while value >= 0x80 {
            self.encoded.push(value as u8 | 0x80);
            value >>= 7;
        }
        self.encoded.push(value as u8);
    }

    fn header(&mut self, field: u64, len: usize) {
        self.varint(field << 3 | DELIMITED);
        self.varint(len as u64);
    }

    pub(super) fn int(&mut self, field: u64, value: i64) -> &mut Self {
        self.varint(field << 3 | VARINT);
        self.varint(value as u64);
        self
    }

    pub(super) fn float(&mut self, field: u64, value: f32) -> &mut Self {
        self.varint(field << 3 | FIXED32);
        self.encoded.extend(value.to_le_bytes());
        self
    }

    pub(super) fn text(&mut self, field: u64, value: &str) -> &mut Self {
        self.header(field, value.len());
        self.encoded.extend(value.as_bytes());
        self
    }

    pub(super) fn bytes(&mut self, field: u64, value: &Bytes) -> &mut Self {
        self.header(field, value.len());
        self.shared.push((self.encoded.len(), value.clone()));
        self.shared_len += value.len();
        self
    }

    /// Adds the message that `fill` writes.
    pub(super) fn nest(&mut self, field: u64, fill: impl FnOnce(&mut Self)) -> &mut Self {
        let mut inner = Self::default();
        inner.encoded.reserve(128);
        fill(&mut inner);
        self.header(field, inner.len());
        let start = self.encoded.len();
        let moved = inner.shared.into_iter();
        self.shared
            .extend(moved.map(|(at, bytes)| (start + at, bytes)));
        self.shared_len += inner.shared_len;
        self.encoded.extend(inner.encoded);
        self
    }

    pub(super) fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut written = 0;
        for (at, payload) in &self.shared {
            out.write_all(&self.encoded[written..*at])?;
            out.write_all(payload)?;
            written = *at;
        }
        out.write_all(&self.encoded[written..])
    }
}
