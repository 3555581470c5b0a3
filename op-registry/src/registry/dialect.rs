//! A named set of ops and types.

use crate::Op;
use crate::error::{Error, ErrorDetail, Result};
use crate::mapping::ArgMap;
use crate::names::NameTable;
use crate::table::Definition;
use crate::types::TypeInfo;
use once_cell::sync::OnceCell;
use op_spec::Schema;
use op_spec::naming::nearest;
use std::borrow::Cow;

/// The name of the dialect of ops that name none.
pub const DEFAULT_DIALECT: &str = "default";

/// What a dialect says about itself. Register it with [`register_dialect!`](crate::register_dialect).
/// A dialect that has ops or types and no such entry lets nothing unknown through.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct DialectRules {
    /// Whether [`Dialect::resolve`] accepts an op that is not registered.
    pub allows_unknown_ops: bool,
    /// Whether [`Registry::parse_type`](crate::Registry::parse_type) accepts such a type.
    pub allows_unknown_types: bool,
}

#[doc(hidden)]
pub struct DialectInfo {
    pub name: &'static str,
    pub rules: DialectRules,
    pub place: &'static str,
}

inventory::collect!(DialectInfo);

/// Says what a dialect lets through.
///
/// ```
/// use op_registry::{DialectRules, Registry};
///
/// op_registry::register_dialect!("lab", DialectRules { allows_unknown_ops: true, allows_unknown_types: false });
///
/// let lab = Registry::global().dialect("lab").unwrap();
/// assert!(lab.resolve("anything").unwrap().is_none());
/// ```
#[macro_export]
macro_rules! register_dialect {
    ($name:expr, $rules:expr $(,)?) => {
        $crate::__private::inventory::submit! {
            $crate::__private::DialectInfo { name: $name, rules: $rules, place: $crate::__place!() }
        }
    };
}

/// A named set of ops and types.
pub struct Dialect {
    by_saved: NameTable,
    entries: Vec<Entry>,
    by_definition: NameTable,
    name: String,
    pub(super) rules: DialectRules,
    pub(crate) types: Vec<&'static TypeInfo>,

    order: OnceCell<Vec<usize>>,
}

struct Entry {
    /// Made on first use, so that a program pays only for the ops that it meets.
    op: OnceCell<Box<Op>>,
    origin: SchemaOrigin,
    arg_map: Option<&'static ArgMap>,
}

pub(super) enum SchemaOrigin {
    Compiled(Definition),
    Loaded(Box<Schema>),
}

impl SchemaOrigin {
    fn names(&self) -> (&str, &str) {
        match self {
            Self::Compiled(definition) => (definition.entry().name, definition.entry().saved),
            Self::Loaded(schema) => (&schema.name, &schema.saved),
        }
    }

    fn schema(&self) -> &Schema {
        match self {
            Self::Compiled(definition) => definition.schema(),
            Self::Loaded(schema) => schema,
        }
    }

    fn place(&self) -> &str {
        match self {
            Self::Compiled(definition) => definition.table.place,
            Self::Loaded(schema) => &schema.name,
        }
    }
}

impl Dialect {
    pub(super) fn new(name: &str, capacity: usize) -> Self {
        Self {
            by_saved: NameTable::with_capacity(capacity),
            entries: Vec::with_capacity(capacity),
            by_definition: NameTable::with_capacity(capacity),
            name: name.to_owned(),
            rules: DialectRules::default(),
            types: Vec::new(),

            order: OnceCell::new(),
        }
    }

    pub(super) fn add(&mut self, origin: SchemaOrigin) -> Result<()> {
        let (entries, (name, saved)) = (&self.entries, origin.names());
        let known = self
            .by_definition
            .insert(name, entries.len(), |index| entries[index].origin.names().0);
        let known = known.or_else(|| {
            self.by_saved.insert(saved, entries.len(), |index| {
                entries[index].origin.names().1
            })
        });
        match known.map(|index| &entries[index].origin) {
            None => self.entries.push(Entry {
                op: OnceCell::new(),
                origin,
                arg_map: None,
            }),
            Some(first) if first.schema() == origin.schema() => {}
            Some(first) => {
                let shared = if first.names().0 == name { name } else { saved };
                return Err(super::clash(
                    format_args!("schemas for the op `{shared}`"),
                    first.place(),
                    origin.place(),
                ));
            }
        }
        Ok(())
    }

    /// Gives an op its hand-written mapping, if it is the op that the mapping was checked against.
    pub(super) fn add_arg_map(&mut self, arg_map: &'static ArgMap) -> Result<()> {
        let definition = (arg_map.op)();
        let name = definition.entry().name;
        let is_same = |index: &usize| match &self.entries[*index].origin {
            SchemaOrigin::Compiled(_) => true,
            SchemaOrigin::Loaded(schema) => **schema == *definition.schema(),
        };
        let index = self.definition_index(name).filter(is_same);
        match index.and_then(|index| self.entries[index].arg_map.replace(arg_map)) {
            Some(first) => Err(super::clash(
                format_args!("argument maps for the op `{name}`"),
                first.place,
                arg_map.place,
            )),
            None => Ok(()),
        }
    }

    /// The dialect's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What it lets through.
    pub fn rules(&self) -> DialectRules {
        self.rules
    }

    /// The names of its types, in order, without the dialect's.
    pub fn type_names(&self) -> impl Iterator<Item = &'static str> {
        self.types.iter().map(|info| info.name)
    }

    /// The op that programs save under this name: `matmul_v2`.
    #[inline(always)]
    pub fn get(&self, saved: &str) -> Option<&Op> {
        self.by_saved
            .get(saved, |index| self.entries[index].origin.names().1)
            .map(|index| self.op(index))
    }

    /// The op that is defined under this name: `matmul`.
    pub fn definition(&self, name: &str) -> Option<&Op> {
        self.definition_index(name).map(|index| self.op(index))
    }

    fn definition_index(&self, name: &str) -> Option<usize> {
        self.by_definition
            .get(name, |index| self.entries[index].origin.names().0)
    }

    /// Like [`Self::get`], with an error that suggests what may have been meant.
    #[inline]
    pub fn find(&self, saved: &str) -> Result<&Op> {
        self.get(saved).ok_or_else(|| self.miss(saved))
    }

    /// Like [`Self::find`], but an unknown op gives `None` if the dialect lets such ops through.
    pub fn resolve(&self, saved: &str) -> Result<Option<&Op>> {
        if self.rules.allows_unknown_ops {
            Ok(self.get(saved))
        } else {
            self.find(saved).map(Some)
        }
    }

    #[cold]
    fn miss(&self, saved: &str) -> Error {
        let names = self.entries.iter().map(|entry| entry.origin.names().1);
        Error::new(ErrorDetail::UnknownOp {
            name: saved.into(),
            saved_as: self.definition(saved).map(|op| op.schema().saved.clone()),
            nearest: nearest(saved, names).map(str::to_owned),
            dialect_is_empty: self.entries.is_empty(),
        })
    }

    /// Every op, in the order of their saved names.
    pub fn ops(&self) -> impl ExactSizeIterator<Item = &Op> {
        let saved = |index: usize| self.entries[index].origin.names().1;
        let order = self.order.get_or_init(|| {
            op_spec::sort::order(self.entries.len(), &|a, b| saved(a).cmp(saved(b)))
        });
        order.iter().map(|&index| self.op(index))
    }

    #[inline(always)]
    fn op(&self, index: usize) -> &Op {
        let entry = &self.entries[index];
        entry.op.get_or_init(|| {
            let schema = match &entry.origin {
                SchemaOrigin::Compiled(definition) => Cow::Borrowed(definition.schema()),
                SchemaOrigin::Loaded(schema) => Cow::Owned(Schema::clone(schema)),
            };
            Box::new(Op::new(&self.name, schema, entry.arg_map))
        })
    }
}
