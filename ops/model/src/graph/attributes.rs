//! The attributes of one op.

use super::Name;
use op_registry::Value;

/// An op's attributes by saved name, as they are stored.
#[derive(Clone, Debug, Default)]
pub struct Attributes {
    decoded: Vec<(Name, Value<'static>)>,
}

impl Attributes {
    /// The attribute of this name.
    pub fn get(&self, name: &str) -> Option<Value<'_>> {
        let found = self.decoded.iter().find(|(known, _)| known == name);
        found.map(|(_, value)| value.borrowed())
    }

    /// Adds or replaces an attribute.
    pub fn set<'a>(&mut self, name: impl Into<Name>, value: impl Into<Value<'a>>) {
        let (name, value) = (name.into(), value.into().into_owned());
        match self.decoded.iter_mut().find(|(known, _)| *known == name) {
            Some(entry) => entry.1 = value,
            None => self.decoded.push((name, value)),
        }
    }

    /// Every attribute, in the order in which they were added.
    pub fn iter(&self) -> impl Iterator<Item = (&str, Value<'_>)> {
        let entries = self.decoded.iter();
        entries.map(|(name, value)| (name.as_str(), value.borrowed()))
    }
}
