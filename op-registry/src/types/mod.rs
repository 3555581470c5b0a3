//! The types of a dialect, which print and parse as `!dialect.name<parameters>`.

mod param;
mod parser;

pub use param::TypeParam;
pub use parser::TypeParser;

use crate::Registry;
use crate::error::Result;
use op_spec::naming::suggestion;
use std::{any::Any, fmt};

/// A type of a dialect. `#[derive(DialectType)]` implements it, with `Display` and `FromStr`.
pub trait DialectType: Any + fmt::Debug + fmt::Display + Send + Sync {}

impl dyn DialectType {
    /// The type as `T`, if it is one.
    pub fn downcast_ref<T: DialectType>(&self) -> Option<&T> {
        (self as &dyn Any).downcast_ref()
    }
}

/// A type that is not registered, of a dialect that lets such types through.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnknownType(pub String);

impl DialectType for UnknownType {}

impl fmt::Display for UnknownType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

#[doc(hidden)]
pub struct TypeInfo {
    pub dialect: &'static str,
    pub name: &'static str,
    pub parse: fn(&str) -> Result<Box<dyn DialectType>>,
    pub place: &'static str,
}

inventory::collect!(TypeInfo);

impl Registry {
    /// Parses a type of any dialect. An error gives the column.
    ///
    /// ```
    /// use op_registry::{DataType, Registry, infrt};
    ///
    /// let ty = Registry::global().parse_type("!infrt.tensor<x86, nchw, f32>")?;
    /// assert_eq!(ty.to_string(), "!infrt.tensor<X86, NCHW, F32>");
    /// assert_eq!(ty.downcast_ref::<infrt::Tensor>().unwrap().0.dtype, DataType::F32);
    /// # Ok::<(), op_registry::Error>(())
    /// ```
    pub fn parse_type(&self, text: &str) -> Result<Box<dyn DialectType>> {
        let mut parser = TypeParser::new(text);
        parser.expect("!")?;
        let dialect = parser.word(|name| {
            let near = || suggestion(name, self.dialects().map(|dialect| dialect.name()));
            self.dialect(name)
                .ok_or_else(|| format!("unknown dialect `{name}`{}", near()))
        })?;
        parser.expect(".")?;
        let info =
            parser.word(
                |name| match dialect.types.iter().find(|info| info.name == name) {
                    None if !dialect.rules().allows_unknown_types => {
                        let known: Vec<_> = dialect.type_names().collect();
                        Err(format!(
                            "the dialect `{}` has no type `{name}`; its types are: {}",
                            dialect.name(),
                            known.join(", ")
                        ))
                    }
                    found => Ok(found),
                },
            )?;
        match info {
            Some(info) => (info.parse)(text),
            None => parser
                .skip_params()
                .and_then(|()| parser.end())
                .map(|()| Box::new(UnknownType(text.trim().into())) as _),
        }
    }
}
