//! Collects what the program links, and looks it up.

mod backends;
mod dialect;
mod dispatch;
mod functions;

pub use dialect::{DEFAULT_DIALECT, Dialect, DialectInfo, DialectRules};
pub use functions::KernelInfo;

use crate::Op;
use crate::error::{Error, ErrorDetail, Result};
use crate::mapping::ArgMap;
use crate::table::OpTable;
use crate::types::TypeInfo;
use dialect::SchemaOrigin;
use once_cell::sync::Lazy;
use op_spec::sort::sort_by;
use std::fmt;

/// Ops by dialect, with the kernels, shape functions, lowering rules and backends that serve them.
///
/// The look-ups of this type search the default dialect; [`Self::dialect`] gives the others.
pub struct Registry {
    default: Dialect,
    /// By name.
    others: Vec<Dialect>,
    pub(crate) functions: functions::Functions,
    backends: Vec<backends::BackendStatus>,
}

static GLOBAL: Lazy<Result<Registry>> = Lazy::new(|| Registry::build(None));

impl Registry {
    /// The registry of everything that is linked into the program.
    ///
    /// # Panics
    ///
    /// If two different schemas, mappings or kernels are registered under one key. That is a fault
    /// in the program; [`Self::try_global`] returns it instead.
    #[inline]
    #[track_caller]
    pub fn global() -> &'static Self {
        match &*GLOBAL {
            Ok(registry) => registry,
            Err(clash) => panic!("{clash}"),
        }
    }

    /// Like [`Self::global`], with a clash as an error that names both places.
    pub fn try_global() -> Result<&'static Self> {
        GLOBAL.as_ref().map_err(Error::clone)
    }

    /// A registry whose default dialect is read from a YAML file or a folder in Paddle's layout.
    ///
    /// Linked kernels serve its ops by kernel name. A linked `#[arg_map]` serves an op only if the
    /// schema is the one that it was compiled against.
    #[cfg(feature = "load")]
    pub fn load(path: impl AsRef<std::path::Path>) -> Result<Self> {
        Self::from_report(op_spec::reader::read(path))
    }

    /// Like [`Self::load`], for a caller that wants to see the warnings first.
    #[cfg(feature = "load")]
    pub fn from_report(report: op_spec::reader::Report) -> Result<Self> {
        let errors: Vec<_> = report.errors().cloned().collect();
        if !errors.is_empty() {
            return Err(Error::new(ErrorDetail::BadSpec { errors }));
        }
        Self::build(Some(report.schemas))
    }

    /// Collects what is linked. `loaded` takes the place of the default dialect's ops.
    fn build(loaded: Option<Vec<op_spec::Schema>>) -> Result<Self> {
        let mut tables: Vec<&OpTable> = inventory::iter::<&OpTable>().copied().collect();
        tables.retain(|table| loaded.is_none() || table.dialect != DEFAULT_DIALECT);
        sort_by(&mut tables, |a, b| a.place.cmp(b.place));
        let size = |name| {
            tables
                .iter()
                .filter(|table| table.dialect == name)
                .map(|table| table.entries().len())
                .sum::<usize>()
        };
        let loaded = loaded.unwrap_or_default();
        let mut registry = Self {
            default: Dialect::new(DEFAULT_DIALECT, size(DEFAULT_DIALECT) + loaded.len()),
            others: Vec::new(),
            functions: functions::Functions::collect()?,
            backends: backends::collect()?,
        };
        for table in &tables {
            let dialect = registry.dialect_mut(table.dialect, &|| size(table.dialect));
            (0..table.entries().len())
                .try_for_each(|index| dialect.add(SchemaOrigin::Compiled(table.at(index))))?;
        }
        for schema in loaded {
            registry.default.add(SchemaOrigin::Loaded(schema.into()))?;
        }
        for arg_map in linked(|arg_map: &ArgMap| (arg_map.place, "")) {
            registry
                .dialect_mut((arg_map.op)().table.dialect, &|| 0)
                .add_arg_map(arg_map)?;
        }
        registry.add_rules_and_types().map(|()| registry)
    }

    /// A dialect, which is made with room for `size` ops if it is new.
    fn dialect_mut(&mut self, name: &str, size: &dyn Fn() -> usize) -> &mut Dialect {
        if name == DEFAULT_DIALECT {
            return &mut self.default;
        }
        let index = self.others.partition_point(|dialect| dialect.name() < name);
        if self
            .others
            .get(index)
            .is_none_or(|dialect| dialect.name() != name)
        {
            self.others.insert(index, Dialect::new(name, size()));
        }
        &mut self.others[index]
    }

    fn add_rules_and_types(&mut self) -> Result<()> {
        let infos = linked(|info: &DialectInfo| (info.name, info.place));
        if let Some([a, b]) = infos
            .windows(2)
            .find(|pair| pair[0].name == pair[1].name && pair[0].rules != pair[1].rules)
        {
            return Err(clash(
                format_args!("rules for the dialect `{}`", a.name),
                a.place,
                b.place,
            ));
        }
        for info in infos {
            self.dialect_mut(info.name, &|| 0).rules = info.rules;
        }
        for info in linked(|info: &TypeInfo| (info.name, info.place)) {
            let types = &mut self.dialect_mut(info.dialect, &|| 0).types;
            if let Some(first) = types.last().filter(|last| last.name == info.name) {
                return Err(clash(
                    format_args!("types named `{}.{}`", info.dialect, info.name),
                    first.place,
                    info.place,
                ));
            }
            types.push(info);
        }
        Ok(())
    }

    /// The op that programs save under this name: `matmul_v2`.
    #[inline(always)]
    pub fn get(&self, saved: &str) -> Option<&Op> {
        self.default.get(saved)
    }

    /// Like [`Self::get`], with an error that suggests what may have been meant.
    #[inline]
    pub fn find(&self, saved: &str) -> Result<&Op> {
        self.default.find(saved)
    }

    /// The op that is defined under this name: `matmul`.
    pub fn definition(&self, name: &str) -> Option<&Op> {
        self.default.definition(name)
    }

    /// Every op, in the order of their saved names.
    pub fn ops(&self) -> impl ExactSizeIterator<Item = &Op> {
        self.default.ops()
    }

    /// A dialect by its name.
    pub fn dialect(&self, name: &str) -> Option<&Dialect> {
        self.dialects().find(|dialect| dialect.name() == name)
    }

    /// The default dialect, then the others by name.
    pub fn dialects(&self) -> impl Iterator<Item = &Dialect> {
        [&self.default].into_iter().chain(&self.others)
    }
}

/// The linked entries of one kind, in an order that does not depend on the linker's.
fn linked<T: inventory::Collect>(key: fn(&T) -> (&str, &str)) -> Vec<&'static T> {
    let mut entries: Vec<_> = inventory::iter::<T>().collect();
    sort_by(&mut entries, |a, b| key(a).cmp(&key(b)));
    entries
}

fn clash(what: fmt::Arguments, first: &str, second: &str) -> Error {
    Error::new(ErrorDetail::Clash {
        what: what.to_string(),
        places: [first.into(), second.into()],
    })
}

/// The place of a macro call, for messages.
#[doc(hidden)]
#[macro_export]
macro_rules! __place {
    ($($detail:literal)?) => {
        ::core::concat!(::core::file!(), ":", ::core::line!(), " in ", ::core::module_path!() $(, $detail)?)
    };
}
