//! The attributes of one op.

use super::Name;
use crate::read::EncodedAttr;
use bytes::Bytes;
use op_registry::Value;
use std::fmt;

/// An op's attributes by saved name, as they are stored.
///
/// Most of a `.pdmodel` is attributes that nothing reads, so those are checked when the file is
/// read, and decoded only when they are asked for.
#[derive(Clone, Default)]
pub struct Attributes {
    file: Bytes,
    encoded: Vec<EncodedAttr>,
    decoded: Vec<(Name, Value<'static>)>,
}

impl Attributes {
    pub(crate) fn encoded(file: Bytes, encoded: Vec<EncodedAttr>) -> Self {
        Self {
            file,
            encoded,
            decoded: Vec::new(),
        }
    }

    /// The attribute of this name.
    pub fn get(&self, name: &str) -> Option<Value<'_>> {
        if let Some((_, value)) = self.decoded.iter().find(|(known, _)| known == name) {
            return Some(value.borrowed());
        }
        // Of two with one name, Paddle keeps the later.
        let mut encoded = self.encoded.iter();
        let found = encoded.rfind(|attr| attr.is_named(&self.file, name))?;
        found.value(&self.file)
    }

    /// Adds or replaces an attribute.
    pub fn set<'a>(&mut self, name: impl Into<Name>, value: impl Into<Value<'a>>) {
        let (name, value) = (name.into(), value.into().into_owned());
        self.encoded
            .retain(|attr| !attr.is_named(&self.file, &name));
        match self.decoded.iter_mut().find(|(known, _)| *known == name) {
            Some(entry) => entry.1 = value,
            None => self.decoded.push((name, value)),
        }
    }

    /// The attributes whose names are `wanted`. No other is decoded.
    pub(crate) fn named(
        &self,
        wanted: impl Fn(&[u8]) -> bool + Copy,
    ) -> impl Iterator<Item = (&str, Value<'_>)> {
        let encoded = self
            .encoded
            .iter()
            .filter(move |attr| wanted(attr.name_bytes(&self.file)));
        let decoded = self
            .decoded
            .iter()
            .filter(move |(name, _)| wanted(name.as_bytes()));
        encoded
            .filter_map(|attr| attr.name(&self.file).zip(attr.value(&self.file)))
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
