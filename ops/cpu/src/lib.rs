//! CPU kernels for the ops of op-catalog.
