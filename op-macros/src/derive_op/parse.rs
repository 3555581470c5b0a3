//! Reads the struct and its `#[op(...)]`.

use crate::options::{self, Name};
use proc_macro2::Ident;
use syn::{Data, DeriveInput, Error, Fields, LitStr, Result};

const USAGE: &str = "`#[derive(Op)]` needs `#[op(name = \"...\", spec = \"path/to/ops.yaml\")]`";

/// What the user wrote, before any YAML is read.
pub(super) struct OpStruct<'a> {
    pub ident: &'a Ident,
    pub fields: &'a Fields,
    /// The op's definition name.
    pub name: Name,
    /// The path of its YAML.
    pub path: LitStr,
    pub dialect: Option<LitStr>,
}

impl<'a> OpStruct<'a> {
    pub(super) fn parse(item: &'a DeriveInput) -> Result<Self> {
        let (mut name, mut path, mut dialect) = (None::<Name>, None::<LitStr>, None::<LitStr>);
        let attribute = item
            .attrs
            .iter()
            .find(|attr| attr.path().is_ident("op"))
            .ok_or_else(|| Error::new(item.ident.span(), USAGE))?;
        options::parse(
            attribute.meta.require_list()?.tokens.clone(),
            &["name", "spec", "dialect"],
            |input| Err(input.error(USAGE)),
            |key, input| {
                match key {
                    "name" => name = Some(options::value(input)?),
                    "spec" => path = Some(options::value(input)?),
                    _ => dialect = Some(options::value(input)?),
                }
                Ok(())
            },
        )?;
        let (name, path) = name
            .zip(path)
            .ok_or_else(|| Error::new_spanned(attribute, USAGE))?;
        Ok(Self {
            ident: &item.ident,
            fields: named_fields(item)?,
            name,
            path,
            dialect,
        })
    }
}

fn named_fields(item: &DeriveInput) -> Result<&Fields> {
    match &item.data {
        _ if !item.generics.params.is_empty() => Err(Error::new_spanned(
            &item.generics,
            "the struct of an op cannot be generic",
        )),
        Data::Struct(data) if !matches!(data.fields, Fields::Unnamed(_)) => Ok(&data.fields),
        _ => Err(Error::new(
            item.ident.span(),
            "`#[derive(Op)]` goes on a struct with a named field for each attribute",
        )),
    }
}
