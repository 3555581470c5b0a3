//! `#[derive(Op)]`: the user's own struct, checked against the YAML.

mod emit;
mod parse;
mod valid;

pub(crate) use emit::fallback;

use crate::spec::{OnWarning, Spec};
use parse::OpStruct;
use proc_macro2::TokenStream;
use syn::{DeriveInput, Result};

pub(crate) fn expand(item: &DeriveInput) -> Result<TokenStream> {
    let item = OpStruct::parse(item)?;
    let spec = Spec::read(item.path.clone(), OnWarning::Ignore)?;
    let schema = spec.find(&item.name)?;
    let fields = valid::match_fields(&item, schema)?;
    Ok(emit::items(&item, &spec, schema, &fields))
}
