//! Checks the names of the fields against the op's attributes.

use super::parse::OpStruct;
use crate::tokens::all_of;
use op_spec::naming::{identifier, nearest, suggestion};
use op_spec::{Attr, AttrType, Schema, contract};
use syn::{Error, Field, Result};

/// A field, and the attribute that it holds.
pub(super) struct AttrField<'a> {
    pub field: &'a Field,
    pub attr: &'a Attr,
    /// The attribute's place among the declared and then the extra ones.
    pub index: usize,
}

/// Pairs each field with its attribute. Extra attributes need no field.
pub(super) fn match_fields<'a>(
    item: &OpStruct<'a>,
    schema: &'a Schema,
) -> Result<Vec<AttrField<'a>>> {
    let names: Vec<_> = schema
        .all_attrs()
        .map(|attr| identifier(&attr.name))
        .collect();
    let (mut matched, mut errors, mut accounted) = (Vec::new(), Vec::new(), Vec::new());
    for (field, name) in item
        .fields
        .iter()
        .filter_map(|field| Some((field, field.ident.as_ref()?)))
    {
        let written = identifier(&name.to_string());
        let mut attrs = schema.all_attrs().enumerate();
        if let Some((index, attr)) = attrs.find(|(index, _)| names[*index] == written) {
            matched.push(AttrField { field, attr, index });
            accounted.push(names[index].as_str());
        } else {
            let (meant, hint) = explain_unknown(schema, &names, &written);
            // A misspelt field is one mistake, so its attribute is not reported as missing too.
            accounted.extend(meant);
            let message = format!("the op `{}` has no attribute `{name}`{hint}", schema.name);
            errors.push(Error::new(name.span(), message));
        }
    }
    for (attr, name) in schema.attrs.iter().zip(&names) {
        if !accounted.contains(&name.as_str()) {
            let message = format!(
                "the op `{}` declares an attribute that has no field: add `{name}: {}`",
                schema.name,
                field_type(attr)
            );
            errors.push(Error::new(item.ident.span(), message));
        }
    }
    all_of(errors).map(|()| matched)
}

/// For a field that is none of `names`: the one that was likely meant, and a hint.
fn explain_unknown<'a>(
    schema: &Schema,
    names: &'a [String],
    written: &str,
) -> (Option<&'a str>, String) {
    let known = || names.iter().map(String::as_str);
    let by_saved = schema
        .all_attrs()
        .position(|attr| identifier(&attr.saved) == written)
        .map(|index| names[index].as_str());
    let mut slots = schema.inputs.iter().chain(&schema.outputs);
    let is_tensor = slots.any(|slot| identifier(&slot.name) == written);
    let near = nearest(written, known());
    let hint = match by_saved {
        Some(name) => format!("; that is the saved name of `{name}`"),
        None if is_tensor => "; that is a tensor, and the struct holds only attributes".into(),
        None if near.is_none() && !names.is_empty() => format!("; it has `{}`", names.join("`, `")),
        None => suggestion(written, near),
    };
    (by_saved.or(near), hint)
}

/// The type that messages suggest for the field of `attr`.
pub(super) fn field_type(attr: &Attr) -> String {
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
