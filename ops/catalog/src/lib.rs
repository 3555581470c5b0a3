//! The ops of Paddle inference models, for op-registry.
