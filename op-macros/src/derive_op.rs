//! `#[derive(Op)]`: the user's own struct, checked against the YAML.

use crate::options::{self, Name};
use crate::spec::{OnWarning, Spec};
use crate::table;
use crate::tokens::{self, Extent, all_of};
use op_spec::naming::suggestion;
use op_spec::{Attr, AttrType, Schema, contract, naming};
use proc_macro2::{Ident, Literal, TokenStream};
use quote::quote;
use syn::{Data, DeriveInput, Error, Field, Fields, LitStr, Result};

const USAGE: &str = "`#[derive(Op)]` needs `#[op(name = \"...\", spec = \"path/to/ops.yaml\")]`";

pub(crate) fn expand(item: &DeriveInput) -> Result<TokenStream> {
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
    let fields = match &item.data {
        _ if !item.generics.params.is_empty() => {
            return Err(Error::new_spanned(
                &item.generics,
                "the struct of an op cannot be generic",
            ));
        }
        Data::Struct(data) if !matches!(data.fields, Fields::Unnamed(_)) => &data.fields,
        _ => {
            return Err(Error::new(
                item.ident.span(),
                "`#[derive(Op)]` goes on a struct with a named field for each attribute",
            ));
        }
    };
    let spec = Spec::read(path, OnWarning::Ignore)?;
    let schema = spec.find(&name)?;
    let matched = match_fields(schema, &item.ident, fields)?;

    let krate = crate::manifest::krate();
    let (ident, table) = (
        &item.ident,
        table::declare(&spec, &[schema], dialect.as_ref(), &krate),
    );
    let contract = Literal::byte_string(&contract::encode(schema));
    let checks = matched
        .iter()
        .map(|(field, _, attr)| check_type(field, attr));
    let reads = matched.iter().map(|(Field { ident, ty, .. }, index, _)| quote!(#ident: __private::Probe::<(), #ty>::read(&view, #index)?));
    Ok(quote! {
        const _: () = {
            #[allow(unused_imports)]
            use #krate::__private::{self, Unsupported as _};
            #table
            #(#checks)*

            impl #krate::OpType for #ident {
                const CONTRACT: &'static [u8] = #contract;
                fn definition() -> __private::Definition {
                    __OPS.at(0)
                }
            }

            impl #ident {
                /// Reads the attributes of a saved op, with defaults and conversions applied.
                pub fn read(desc: &dyn #krate::OpDesc) -> #krate::Result<Self> {
                    let view = #krate::View::of::<Self>(desc)?;
                    ::core::result::Result::Ok(Self { #(#reads),* })
                }
            }
        };
    })
}

/// Replaces a failed expansion, so that uses of the struct add no errors.
pub(crate) fn fallback(item: &DeriveInput) -> TokenStream {
    let (krate, ident) = (crate::manifest::krate(), &item.ident);
    let (parameters, arguments, bounds) = item.generics.split_for_impl();
    quote! {
        impl #parameters #krate::OpType for #ident #arguments #bounds {
            const CONTRACT: &'static [u8] = b"";
            fn definition() -> #krate::__private::Definition { ::core::unreachable!() }
        }
        impl #parameters #ident #arguments #bounds {
            pub fn read(_: &dyn #krate::OpDesc) -> #krate::Result<Self> { ::core::unreachable!() }
        }
    }
}

/// Each field with its attribute and that attribute's index. Extra attributes need no field.
fn match_fields<'a>(
    schema: &'a Schema,
    ident: &Ident,
    fields: &'a Fields,
) -> Result<Vec<(&'a Field, usize, &'a Attr)>> {
    let names: Vec<_> = schema
        .all_attrs()
        .map(|attr| naming::identifier(&attr.name))
        .collect();
    let (mut matched, mut errors, mut accounted) = (Vec::new(), Vec::new(), Vec::new());
    for (field, name) in fields
        .iter()
        .filter_map(|field| Some((field, field.ident.as_ref()?)))
    {
        let written = naming::identifier(&name.to_string());
        if let Some((index, attr)) = schema
            .all_attrs()
            .enumerate()
            .find(|(index, _)| names[*index] == written)
        {
            matched.push((field, index, attr));
            accounted.push(names[index].as_str());
            continue;
        }
        let known = || names.iter().map(String::as_str);
        let by_saved = schema
            .all_attrs()
            .position(|attr| naming::identifier(&attr.saved) == written)
            .map(|index| names[index].as_str());
        accounted.extend(by_saved.or(naming::nearest(&written, known())));
        let hint = match (by_saved, suggestion(&written, known())) {
            (Some(name), _) => format!("; that is the saved name of `{name}`"),
            _ if schema
                .inputs
                .iter()
                .chain(&schema.outputs)
                .any(|slot| naming::identifier(&slot.name) == written) =>
            {
                "; that is a tensor, and the struct holds only attributes".into()
            }
            (_, near) if near.is_empty() && !names.is_empty() => {
                format!("; it has `{}`", names.join("`, `"))
            }
            (_, near) => near,
        };
        errors.push(Error::new(
            name.span(),
            format!("the op `{}` has no attribute `{name}`{hint}", schema.name),
        ));
    }
    for (attr, name) in schema
        .attrs
        .iter()
        .zip(&names)
        .filter(|(_, name)| !accounted.contains(&name.as_str()))
    {
        errors.push(Error::new(
            ident.span(),
            format!(
                "the op `{}` declares an attribute that has no field: add `{name}: {}`",
                schema.name,
                field_type(attr)
            ),
        ));
    }
    all_of(errors).map(|()| matched)
}

fn field_type(attr: &Attr) -> String {
    let ty = match attr.ty.element().filter(|_| attr.ty != AttrType::IntArray) {
        Some(element) => format!("Vec<{}>", contract::rust_type(element)),
        None => contract::rust_type(attr.ty).into(),
    };
    if attr.may_be_none() {
        format!("Option<{ty}>")
    } else {
        ty
    }
}

/// Only rustc knows what a type's name stands for, so this part of the check is a constant.
fn check_type(field: &Field, attr: &Attr) -> TokenStream {
    let message = format!(
        "`{}` is declared as `{}`, so this field must be `{}`",
        attr.name,
        attr.ty,
        field_type(attr)
    );
    let (ty, declared) = (&field.ty, contract::attr(attr));
    let (index, optional, choices) = (attr.ty as usize, declared.optional, declared.choices);
    let check = quote!(__private::check_field(__private::Probe::<(), #ty>::FIELD, #index, #optional, #choices, #message));
    tokens::verdict_at(check, [Extent::of(ty)])
}
