//! Reads, inspects and runs saved Paddle programs.
