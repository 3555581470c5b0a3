//! The kernels, called through the registry.

mod call;
mod fuzz;
mod large;
mod table;
mod tensors;
mod values;
