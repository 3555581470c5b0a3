//! Writes the op's registration, the checks of its fields' types, and `read`.

use super::parse::OpStruct;
use super::valid::{AttrField, field_type};
use crate::spec::Spec;
use crate::table;
use crate::tokens::{self, Extent};
use op_spec::{Schema, contract};
use proc_macro2::{Literal, TokenStream};
use quote::quote;
use syn::{DeriveInput, Field};

pub(super) fn items(
    item: &OpStruct,
    spec: &Spec,
    schema: &Schema,
    fields: &[AttrField],
) -> TokenStream {
    let (krate, ident) = (crate::manifest::krate(), item.ident);
    let table = table::declare(spec, &[schema], item.dialect.as_ref(), &krate);
    let contract = Literal::byte_string(&contract::encode(schema));
    let checks = fields.iter().map(check_type);
    let reads = fields.iter().map(|AttrField { field, index, .. }| {
        let Field { ident, ty, .. } = field;
        quote!(#ident: __private::Probe::<(), #ty>::read(&view, #index)?)
    });
    quote! {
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
    }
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

/// Only rustc knows what a type's name stands for, so this part of the check is a constant.
fn check_type(AttrField { field, attr, .. }: &AttrField) -> TokenStream {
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
