//! Reading attributes: defaults, conversions and the Rust types that they become.

mod from_attr;
mod only;
mod read;
mod values;
mod view;

pub use from_attr::{Choice, FromAttr, choice_from};
pub(crate) use only::{check_omitted, equals, unsupported};
pub use read::{AttrValue, Origin, Reading};
pub(crate) use read::{read, read_stored};
pub use values::{Block, Dimension, IntArray, Shape, Sourced, TensorSource};
pub use view::View;
