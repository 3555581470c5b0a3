//! Reading, inspecting and running programs that these tests write themselves.

mod attributes;
mod bad_input;
mod control_flow;
mod executor;
mod files;
mod inspect;
mod json;
mod limits;
mod mutations;
mod npy;
mod paddle3;
mod pdmodel;
mod releases;
mod support;
