//! A module for each subcommand.

pub(crate) mod backends;
pub(crate) mod check;
pub(crate) mod diff;
pub(crate) mod doc;
pub(crate) mod grad;
pub(crate) mod inspect;
pub(crate) mod kernels;
pub(crate) mod list;
pub(crate) mod map;
pub(crate) mod onnx;
mod openvino;
pub(crate) mod opt;
pub(crate) mod run;
pub(crate) mod show;
pub(crate) mod stub;
