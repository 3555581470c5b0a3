//! The attributes of one op.

use super::Name;
use bytes::Bytes;
use op_registry::Value;
use std::{fmt, ops::Range};

/// An op's attributes by saved name, as they are stored.
///
/// Most of a saved program is attributes that nothing reads, so an importer may leave them in the
/// file, to be decoded when they are asked for.
#[derive(Clone, Default)]
pub struct Attributes {
    file: Bytes,
    encoded: Vec<EncodedAttr>,
    decode: Option<Decode>,
    decoded: Vec<(Name, Value<'static>)>,
}

/// Gives the value of an [`EncodedAttr`], from its tag and its bytes.
type Decode = fn(u8, &[u8]) -> Option<Value<'_>>;

/// Where an attribute lies in its file, which is less than 4 GiB long.
#[derive(Clone, Debug)]
pub struct EncodedAttr {
    /// Its name, in UTF-8.
    pub name: Range<u32>,
    /// What its value is decoded from.
    pub value: Range<u32>,
    /// What else the decoder needs, such as the type.
    pub tag: u8,
}

impl Attributes {
    /// Attributes that lie in `file`. Of two with one name, the later counts.
    pub fn encoded(file: Bytes, encoded: Vec<EncodedAttr>, decode: Decode) -> Self {
        Self {
            file,
            encoded,
            decode: Some(decode),
            decoded: Vec::new(),
        }
    }

    #[inline]
    fn part(&self, range: &Range<u32>) -> &[u8] {
        &self.file[range.start as usize..range.end as usize]
    }

    #[inline]
    fn is_named(&self, attr: &EncodedAttr, name: &str) -> bool {
        attr.name.len() == name.len() && self.part(&attr.name) == name.as_bytes()
    }

    fn value(&self, attr: &EncodedAttr) -> Option<Value<'_>> {
        self.decode?(attr.tag, self.part(&attr.value))
    }

    /// The attribute of this name.
    pub fn get(&self, name: &str) -> Option<Value<'_>> {
        if let Some((_, value)) = self.decoded.iter().find(|(known, _)| known == name) {
            return Some(value.borrowed());
        }
        self.value(
            self.encoded
                .iter()
                .rfind(|attr| self.is_named(attr, name))?,
        )
    }

    /// Adds or replaces an attribute.
    pub fn set<'a>(&mut self, name: impl Into<Name>, value: impl Into<Value<'a>>) {
        let (name, value) = (name.into(), value.into().into_owned());
        let mut encoded = std::mem::take(&mut self.encoded);
        encoded.retain(|attr| !self.is_named(attr, &name));
        self.encoded = encoded;
        match self.decoded.iter_mut().find(|(known, _)| *known == name) {
            Some(entry) => entry.1 = value,
            None => self.decoded.push((name, value)),
        }
    }

    /// The attributes whose names are `wanted`. No other is decoded.
    pub fn named(
        &self,
        wanted: impl Fn(&[u8]) -> bool + Copy,
    ) -> impl Iterator<Item = (&str, Value<'_>)> {
        let encoded = self
            .encoded
            .iter()
            .filter(move |attr| wanted(self.part(&attr.name)));
        let decoded = self
            .decoded
            .iter()
            .filter(move |(name, _)| wanted(name.as_bytes()));
        encoded
            .filter_map(|attr| {
                str::from_utf8(self.part(&attr.name))
                    .ok()
                    .zip(self.value(attr))
            })
            .chain(decoded.map(|(name, value)| (name.as_str(), value.borrowed())))
    }

    /// Every attribute, in the order in which they were added.
    pub fn iter(&self) -> impl Iterator<Item = (&str, Value<'_>)> {
        self.named(|_| true)
    }
}

impl fmt::Debug for Attributes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.iter()).finish()
    }
}
