//! Turns YAML text into a [`Node`] tree. No other module touches `serde_yaml`.
//!
//! `serde_yaml` gives values no position, but it lends out a slice of the input for every scalar
//! that needs no unescaping, and that slice's address is the position. Any other scalar stands
//! shortly after the last such slice.

use super::limits::{MAX_EXPANSION, MAX_NESTING, MAX_NODES};
use super::node::{Leaf, Node};
use super::source::scalar_start;
use serde_core::de::{self, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};
use std::{cell::Cell, collections::HashSet, fmt};

/// Why a file is not YAML that we can read.
pub(super) struct Broken {
    pub message: String,
    pub at: usize,
}

/// The documents of a file.
pub(super) fn parse(source: &str, file: usize) -> Result<Vec<Node>, Broken> {
    refuse_runaway(source)?;
    let bytes_left = Cell::new(source.len() * 2 + MAX_EXPANSION);
    let state = State {
        source,
        file,
        cursor: Cell::new(0),
        bytes_left,
        nodes_left: Cell::new(MAX_NODES),
        refusal: Cell::new(None),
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
        let message = match (state.refusal.take(), error.to_string()) {
            (Some(limit), _) => limit.message(),
            (None, why) if why.starts_with("repetition limit") => Limit::Aliases.message(),
            (None, why) => format!("this is not valid YAML: {why}"),
        };
        Broken { message, at }
    })
}

#[derive(Clone, Copy)]
enum Limit {
    Nesting,
    Aliases,
    Nodes,
}

impl Limit {
    fn message(self) -> String {
        match self {
            Self::Nesting => {
                format!("lists and maps are nested deeper than the limit of {MAX_NESTING}")
            }
            Self::Aliases => format!(
                "aliases add more than the limit of {} MiB",
                MAX_EXPANSION >> 20
            ),
            Self::Nodes => format!(
                "the file has more values than the limit of {MAX_NODES}; split it and use `include`"
            ),
        }
    }
}

/// Finds what is past a limit before the YAML scanner sees it. That holds the whole file in memory
/// at a hundred times its size, and its time is quadratic in the depth of brackets.
fn refuse_runaway(source: &str) -> Result<(), Broken> {
    let bytes = source.as_bytes();
    let (mut depth, mut marks, mut last, mut at) = (0usize, 0, b'\n', 0);
    while at < bytes.len() {
        let (byte, is_spaced) = (
            bytes[at],
            bytes.get(at + 1).is_none_or(u8::is_ascii_whitespace),
        );
        match byte {
            b'#' if at == 0 || bytes[at - 1].is_ascii_whitespace() => {
                at += source[at..].find('\n').unwrap_or(bytes.len() - at);
                continue;
            }
            // A bracket inside a text, as in `range [0, 1)`, opens nothing.
            b'[' | b'{' if b"[{,:-\n".contains(&last) => (depth, marks) = (depth + 1, marks + 1),
            b']' | b'}' => depth = depth.saturating_sub(1),
            b'-' if is_spaced => {
                (depth, marks) = (if last == b'\n' { 0 } else { depth }, marks + 1)
            }
            b',' | b':' => marks += 1,
            _ => {}
        }
        if depth > 2 * MAX_NESTING || marks > MAX_NODES {
            let limit = if marks > MAX_NODES {
                Limit::Nodes
            } else {
                Limit::Nesting
            };
            return Err(Broken {
                message: limit.message(),
                at,
            });
        }
        last = if byte == b' ' { last } else { byte };
        at += 1;
    }
    Ok(())
}

struct State<'a> {
    source: &'a str,
    file: usize,
    /// The end of the last scalar whose position is known.
    cursor: Cell<usize>,
    /// What is left for the tree to grow by, so that aliases cannot multiply it.
    bytes_left: Cell<usize>,
    nodes_left: Cell<usize>,
    /// The limit that ended the parse. The error itself would have a path put before it.
    refusal: Cell<Option<Limit>>,
}

#[derive(Clone, Copy)]
struct Seed<'a> {
    state: &'a State<'a>,
    depth: usize,
}

impl Seed<'_> {
    fn refuse<E: de::Error>(self, limit: Limit) -> E {
        self.state.refusal.set(Some(limit));
        E::custom("")
    }

    fn leaf<E: de::Error>(self, text: String) -> Result<Leaf, E> {
        let State {
            file,
            cursor,
            bytes_left,
            nodes_left,
            ..
        } = self.state;
        bytes_left.set(
            bytes_left
                .get()
                .checked_sub(text.len() + 1)
                .ok_or_else(|| self.refuse(Limit::Aliases))?,
        );
        nodes_left.set(
            nodes_left
                .get()
                .checked_sub(1)
                .ok_or_else(|| self.refuse(Limit::Nodes))?,
        );
        Ok(Leaf {
            text,
            file: *file,
            at: cursor.get(),
        })
    }

    /// A number or boolean, as the file spells it: `1.10` may be a name, and must not become `1.1`.
    fn word<E: de::Error>(self, value: String) -> Result<Node, E> {
        let State { source, cursor, .. } = self.state;
        let start = scalar_start(source, cursor.get(), &value);
        let is_part = |byte: &u8| byte.is_ascii_alphanumeric() || b"+-._*".contains(byte);
        let spelled =
            &source[start..][..source[start..].bytes().take(64).take_while(is_part).count()];
        let hexadecimal = spelled
            .strip_prefix("0x")
            .and_then(|digits| u64::from_str_radix(digits, 16).ok());
        let number = hexadecimal
            .map(|number| number as f64)
            .or(spelled.parse().ok());
        // After an alias the cursor is elsewhere, and what stands there is another value.
        let is_it = spelled.eq_ignore_ascii_case(&value)
            || number.is_some() && number == value.parse().ok();
        cursor.set(start);
        let leaf = self.leaf(if is_it { spelled.into() } else { value });
        cursor.set(start + spelled.len());
        leaf.map(Node::Text)
    }

    fn inner<E: de::Error>(self) -> Result<Self, E> {
        match self.depth < MAX_NESTING {
            true => Ok(Self {
                depth: self.depth + 1,
                ..self
            }),
            false => Err(self.refuse(Limit::Nesting)),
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
        let (mut entries, mut merged) = (Vec::new(), Vec::new());
        while let Some(key) = map.next_key_seed(inner)? {
            let Node::Text(key) = key else {
                return Err(de::Error::custom("a key must be text"));
            };
            match (key.text.as_str(), map.next_value_seed(inner)?) {
                ("<<", Node::Map(_, more)) => merged.extend(more),
                ("<<", Node::List(_, maps))
                    if maps.iter().all(|map| matches!(map, Node::Map(..))) =>
                {
                    for map in maps {
                        if let Node::Map(_, more) = map {
                            merged.extend(more);
                        }
                    }
                }
                (_, value) => entries.push((key, value)),
            }
        }
        // What `<<` merges in gives way to the map's own keys.
        if !merged.is_empty() {
            let mut keys: HashSet<_> = entries.iter().map(|(key, _)| key.text.clone()).collect();
            merged.retain(|(key, _)| keys.insert(key.text.clone()));
            entries.append(&mut merged);
        }
        Ok(Node::Map(place, entries))
    }
}
