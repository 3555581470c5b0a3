//! Writes schemas as constant data, and registers them.

use crate::spec::Spec;
use op_spec::{Schema, wire::Wire};
use proc_macro2::{Literal, TokenStream};
use quote::quote;
use syn::LitStr;

/// Declares `static __OPS`, in which each schema has its index in `schemas`.
pub(crate) fn declare(
    spec: &Spec,
    schemas: &[&Schema],
    dialect: Option<&LitStr>,
    krate: &TokenStream,
) -> TokenStream {
    let (mut index, mut encoded) = (Vec::new(), Vec::new());
    schemas.len().put(&mut index);
    for schema in schemas {
        let start = encoded.len();
        schema.put(&mut encoded);
        schema.name.put(&mut index);
        schema.saved.put(&mut index);
        (encoded.len() - start).put(&mut index);
    }
    let (index, encoded) = (Literal::byte_string(&index), Literal::byte_string(&encoded));
    let dialect = dialect.map_or_else(|| quote!(#krate::DEFAULT_DIALECT), |name| quote!(#name));
    let source = format!(", from {}", spec.path.value());
    let watch = spec.watch();
    quote! {
        #watch
        static __OPS: #krate::__private::OpTable =
            #krate::__private::OpTable::new(#dialect, #krate::__place!(#source), #index, #encoded);
        #krate::__private::inventory::submit!(&__OPS);
    }
}
