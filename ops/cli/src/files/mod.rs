//! Writes files so that none is lost, and none is left half done.

mod draft;
mod interrupt;
mod protected;
mod replace;

pub(crate) use protected::{Protected, real_path};
pub(crate) use replace::{replace_file, replace_files};
