//! The ops that one macro call compiled in.

use once_cell::sync::OnceCell;
use op_spec::Schema;
use op_spec::wire::{self, Wire};

/// A struct that stands for an op. `#[ops]` and `#[derive(Op)]` implement it.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an op",
    label = "expected a struct from `#[ops]` or `#[derive(Op)]`"
)]
pub trait OpType {
    #[doc(hidden)]
    const CONTRACT: &'static [u8];

    #[doc(hidden)]
    fn definition() -> Definition;

    /// The op's schema.
    fn schema() -> &'static Schema {
        Self::definition().schema()
    }
}

/// Encoded schemas, each decoded when it is first used.
#[doc(hidden)]
pub struct OpTable {
    pub(crate) dialect: &'static str,
    /// The macro call and its YAML, for messages.
    pub(crate) place: &'static str,
    /// For each op its two names and the size of its schema. It stands apart from the schemas so
    /// that start-up touches few pages.
    index: &'static [u8],
    schemas: &'static [u8],
    entries: OnceCell<Vec<TableEntry>>,
}

inventory::collect!(&'static OpTable);

pub(crate) struct TableEntry {
    pub name: &'static str,
    pub saved: &'static str,
    pub encoded: &'static [u8],
    schema: OnceCell<Box<Schema>>,
}

impl OpTable {
    pub const fn new(
        dialect: &'static str,
        place: &'static str,
        index: &'static [u8],
        schemas: &'static [u8],
    ) -> Self {
        Self {
            dialect,
            place,
            index,
            schemas,
            entries: OnceCell::new(),
        }
    }

    #[inline]
    pub fn at(&'static self, index: usize) -> Definition {
        Definition { table: self, index }
    }

    pub(crate) fn entries(&self) -> &[TableEntry] {
        self.entries.get_or_init(|| {
            let (mut index, mut schemas) = (self.index, self.schemas);
            let mut entries = Vec::with_capacity(usize::take(&mut index).unwrap_or(0));
            entries.extend(std::iter::from_fn(|| {
                let (name, saved) = (wire::take_str(&mut index)?, wire::take_str(&mut index)?);
                let encoded = schemas.split_off(..usize::take(&mut index)?)?;
                Some(TableEntry {
                    name,
                    saved,
                    encoded,
                    schema: OnceCell::new(),
                })
            }));
            entries
        })
    }
}

/// One op of a table.
#[doc(hidden)]
#[derive(Clone, Copy)]
pub struct Definition {
    pub(crate) table: &'static OpTable,
    index: usize,
}

impl Definition {
    pub(crate) fn entry(self) -> &'static TableEntry {
        &self.table.entries()[self.index]
    }

    pub(crate) fn schema(self) -> &'static Schema {
        let entry = self.entry();
        entry.schema.get_or_init(|| {
            let schema = Schema::take(&mut { entry.encoded });
            Box::new(schema.expect("the macro encodes schemas with this same version of op-spec"))
        })
    }
}
