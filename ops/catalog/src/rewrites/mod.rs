//! The rules of the passes that suit every backend.

mod fold;
mod identities;
mod layer;
