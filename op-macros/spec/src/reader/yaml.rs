//! Turns YAML text into a [`Node`] tree. No other module touches `serde_yaml`.
//!
//! `serde_yaml` gives values no position, but it lends out a slice of the input for every scalar
//! that needs no unescaping, and that slice's address is the position. Any other scalar stands
//! shortly after the last such slice.

use super::limits::{MAX_EXPANSION, MAX_NESTING};
use super::node::{Leaf, Node};
use super::source::scalar_start;
use serde_core::de::{self, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};
use std::{cell::Cell, fmt};

/// Why a file is not YAML that we can read.
pub(super) struct Broken {
    pub message: String,
    pub at: usize,
}

/// The documents of a file.
pub(super) fn parse(source: &str, file: usize) -> Result<Vec<Node>, Broken> {
    if let Some(at) = too_deep(source) {
        return Err(Broken {
            message: nesting_message(),
            at,
        });
    }
    let budget = source.len().saturating_mul(2).saturating_add(MAX_EXPANSION);
    let state = State {
        source,
        file,
        cursor: Cell::new(0),
        budget: Cell::new(budget),
    };
    let documents = serde_yaml::Deserializer::from_str(source);
    let nodes = documents.map(|document| {
        Seed {
            state: &state,
            depth: 0,
        }
        .deserialize(document)
    });
    nodes.collect::<Result<_, _>>().map_err(|error| {
        let at = error
            .location()
            .map_or(state.cursor.get(), |location| location.index());
        Broken {
            message: format!("this is not valid YAML: {error}"),
            at,
        }
    })
}

fn nesting_message() -> String {
    format!("lists and maps are nested deeper than the limit of {MAX_NESTING}")
}

/// Finds runaway brackets before the YAML scanner does, whose time is quadratic in their depth.
fn too_deep(source: &str) -> Option<usize> {
    // Far above the limit, because brackets in comments and strings are counted too.
    const RUNAWAY: usize = 16 * MAX_NESTING;
    let mut depth = 0usize;
    source.bytes().position(|byte| {
        match byte {
            b'[' | b'{' => depth += 1,
            b']' | b'}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        depth > RUNAWAY
    })
}

struct State<'a> {
    source: &'a str,
    file: usize,
    /// The end of the last scalar whose position is known.
    cursor: Cell<usize>,
    /// What is left for the tree to grow by, so that aliases cannot multiply it.
    budget: Cell<usize>,
}

#[derive(Clone, Copy)]
struct Seed<'a> {
    state: &'a State<'a>,
    depth: usize,
}

impl Seed<'_> {
    fn leaf<E: de::Error>(self, text: String) -> Result<Leaf, E> {
        let State {
            file,
            cursor,
            budget,
            ..
        } = self.state;
        let left = budget.get().checked_sub(text.len() + 1).ok_or_else(|| {
            E::custom(format_args!(
                "aliases add more than the limit of {} MiB",
                MAX_EXPANSION >> 20
            ))
        })?;
        budget.set(left);
        Ok(Leaf {
            text,
            file: *file,
            at: cursor.get(),
        })
    }

    /// A number or boolean. The cursor moves past it, so that the next scalar has a place of its own.
    fn word<E: de::Error>(self, text: String) -> Result<Node, E> {
        let State { source, cursor, .. } = self.state;
        let start = scalar_start(source, cursor.get(), &text);
        cursor.set(start);
        let leaf = self.leaf(text);
        let length = source[start..]
            .bytes()
            .take(64)
            .take_while(|byte| byte.is_ascii_alphanumeric() || b"+-._*".contains(byte))
            .count();
        cursor.set(start + length);
        leaf.map(Node::Text)
    }

    fn inner<E: de::Error>(self) -> Result<Self, E> {
        match self.depth < MAX_NESTING {
            true => Ok(Self {
                depth: self.depth + 1,
                ..self
            }),
            false => Err(E::custom(nesting_message())),
        }
    }
}

impl<'de> DeserializeSeed<'de> for Seed<'_> {
    type Value = Node;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Node, D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Seed<'_> {
    type Value = Node;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("text, a list or a map, with no `!tag`")
    }

    fn visit_borrowed_str<E: de::Error>(self, text: &'de str) -> Result<Node, E> {
        let State { source, cursor, .. } = self.state;
        let at = text.as_ptr().addr().wrapping_sub(source.as_ptr().addr());
        if at > source.len() {
            return self.visit_str(text);
        }
        cursor.set(at);
        let node = self.visit_str(text);
        cursor.set(at + text.len());
        node
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Node, E> {
        self.leaf(text.to_owned()).map(Node::Text)
    }

    fn visit_bool<E: de::Error>(self, value: bool) -> Result<Node, E> {
        self.word(value.to_string())
    }

    fn visit_i64<E: de::Error>(self, value: i64) -> Result<Node, E> {
        self.word(value.to_string())
    }

    fn visit_u64<E: de::Error>(self, value: u64) -> Result<Node, E> {
        self.word(value.to_string())
    }

    fn visit_i128<E: de::Error>(self, value: i128) -> Result<Node, E> {
        self.word(value.to_string())
    }

    fn visit_u128<E: de::Error>(self, value: u128) -> Result<Node, E> {
        self.word(value.to_string())
    }

    fn visit_f64<E: de::Error>(self, value: f64) -> Result<Node, E> {
        self.word(format!("{value:?}"))
    }

    fn visit_unit<E: de::Error>(self) -> Result<Node, E> {
        self.leaf(String::new()).map(Node::Null)
    }

    fn visit_none<E: de::Error>(self) -> Result<Node, E> {
        self.visit_unit()
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Node, A::Error> {
        let (place, inner) = (self.leaf(String::new())?, self.inner()?);
        let mut items = Vec::new();
        while let Some(item) = list.next_element_seed(inner)? {
            items.push(item);
        }
        Ok(Node::List(place, items))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Node, A::Error> {
        let (place, inner) = (self.leaf(String::new())?, self.inner()?);
        let mut entries = Vec::new();
        while let Some(key) = map.next_key_seed(inner)? {
            let Node::Text(key) = key else {
                return Err(de::Error::custom("a key must be text"));
            };
            entries.push((key, map.next_value_seed(inner)?));
        }
        Ok(Node::Map(place, entries))
    }
}
