//! `#[kernel]` and the macros like it: an adapter, a check and a registration.
//!
//! The macro knows nothing of the op. It describes the function in a constant, and a `const fn` of
//! `op-registry` checks that against the contract that the op's struct carries.

mod parse;

use crate::tokens::{self, Extent};
use op_spec::{Layout, naming};
use parse::{Function, Options, Param};
pub(crate) use parse::{Kind, elide_lifetimes};
use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::{Error, Result, ReturnType, Type, spanned::Spanned};

pub(crate) fn expand(kind: Kind, options: TokenStream, item: TokenStream) -> Result<TokenStream> {
    let options = Options::parse(kind, options)?;
    let function = Function::parse(item, &options)?;
    let krate = crate::manifest::krate();
    let host = match kind {
        Kind::Decomposition => Some(function.item.builder()?),
        _ => options.host.as_ref(),
    };
    let host_items = host_items(kind, host, &krate);
    let layout = layout(options.layout.as_ref(), &krate)?;
    let instances = match options.dtypes.as_slice() {
        [] => vec![instance(&function, None, &krate)],
        dtypes => dtypes
            .iter()
            .map(|dtype| instance(&function, Some(dtype), &krate))
            .collect(),
    };
    let ident = &function.item.name;
    let name = options.name.as_ref().map_or_else(
        || syn::ext::IdentExt::unraw(ident).to_string(),
        |name| name.text.clone(),
    );
    let name_is_explicit = options.name.is_some();
    let param_names = function.params.iter().map(|param| {
        if param.name == "_" {
            "_".into()
        } else {
            naming::identifier(&param.name.to_string())
        }
    });
    let context_name = function
        .context
        .as_ref()
        .map_or_else(String::new, |param| naming::plain(&param.name.to_string()));
    let detail = format!("::{ident}");
    let registrations = options.ops.iter().map(|op| {
        let as_op = quote_spanned!(op.span()=> <#op as #krate::OpType>);
        let check = tokens::verdict_at(quote!(__private::check(#as_op::CONTRACT, &__REQUEST)), extents(op, &options, &function));
        quote! {
            #check
            __private::inventory::submit! {
                __private::Registered::new(#as_op::definition, #as_op::CONTRACT, &__REQUEST, #layout, #krate::__place!(#detail))
            }
        }
    });
    Ok(quote! {
        const _: () = {
            #[allow(unused_imports)]
            use #krate::__private::{self, TextOnly as _, Unsupported as _};
            #host_items
            const __REQUEST: __private::Request = __private::Request {
                host: __HOST,
                name: #name,
                name_is_explicit: #name_is_explicit,
                context_name: #context_name,
                param_names: &[#(#param_names),*],
                instances: &[#(#instances),*],
            };
            #(#registrations)*
        };
    })
}

/// Declares the host, its tensor `__V` and its context `__C`.
fn host_items(kind: Kind, host: Option<&Type>, krate: &TokenStream) -> TokenStream {
    let fixed = |tensor, context, value| {
        quote! {
            type __V = #tensor;
            type __C = #context;
            const __HOST: __private::Host = __private::Host::#value;
        }
    };
    let (bound, value) = match (kind, host) {
        (Kind::Gradient, _) => {
            return fixed(
                quote!(#krate::Variable),
                quote!(#krate::GradientBuilder),
                quote!(Gradient),
            );
        }
        (_, None) => return fixed(quote!(#krate::TensorMeta), quote!(()), quote!(Shapes)),
        (Kind::InferMeta, _) => return fixed(quote!(#host), quote!(()), quote!(Shapes)),
        (Kind::Kernel, _) => (
            quote!(Backend),
            quote!(Backend(&<#host as #krate::Backend>::INFO)),
        ),
        _ => (
            quote!(LoweringTarget),
            quote!(Target(<#host as #krate::LoweringTarget>::NAME)),
        ),
    };
    let tensor = quote_spanned!(host.span()=> <#host as #krate::#bound>::Tensor);
    quote! {
        // If the host is none, the first error is then at its name.
        fn __host(_: #tensor) {}
        type __V = #tensor;
        type __C = <#host as #krate::#bound>::Context;
        const __HOST: __private::Host = __private::Host::#value;
    }
}

fn layout(word: Option<&Ident>, krate: &TokenStream) -> Result<TokenStream> {
    let Some(word) = word else {
        return Ok(quote!(::core::option::Option::None));
    };
    let layout: Layout = word
        .to_string()
        .parse()
        .map_err(|error| Error::new(word.span(), error))?;
    let variant = Ident::new(&format!("{layout:?}"), word.span());
    Ok(quote!(::core::option::Option::Some(#krate::Layout::#variant)))
}

/// The function for one dtype: its types, and an adapter from a `CallFrame`.
fn instance(function: &Function, dtype: Option<&Type>, krate: &TokenStream) -> TokenStream {
    let Function {
        item,
        generic,
        context,
        params,
    } = function;
    let ident = &item.name;
    let alias = generic
        .as_ref()
        .map(|generic| quote!(#[allow(dead_code)] type #generic = #dtype;));
    let turbofish = generic.as_ref().map(|_| quote!(::<#dtype>));
    let dtype = match dtype {
        Some(dtype) => quote!(::core::option::Option::Some(<#dtype as #krate::Element>::DTYPE)),
        None => quote!(::core::option::Option::None),
    };
    let returned = match &item.output {
        ReturnType::Default => quote!(()),
        ReturnType::Type(_, ty) => elide_lifetimes(ty.to_token_stream()),
    };
    let outputs = item.take_error(quote!(outputs));
    let types: Vec<_> = params.iter().map(|param| &param.ty).collect();
    let indices = 0..params.len();
    let pass_context = context
        .as_ref()
        .map(|Param { ty, .. }| quote!(__private::Probe::<__C, #ty>::context(_context)?,));
    let context_fits = context.as_ref().map_or(
        quote!(true),
        |Param { ty, .. }| quote!(__private::Probe::<__C, #ty>::IS_CONTEXT),
    );
    quote!({
        #alias
        fn __run(_call: &__private::CallFrame<'_, __V>, _context: &mut __C) -> #krate::Result<()> {
            let outputs = #ident #turbofish(
                #pass_context
                #(__private::Probe::<__V, #types>::fetch(_call, #indices, &mut ::core::default::Default::default())?),*
            );
            __private::Probe::<__V, #returned>::store(#outputs, _call)
        }
        __private::Instance {
            dtype: #dtype,
            context_fits: #context_fits,
            params: &[#(__private::Probe::<__V, #types>::PARAM),*],
            outputs: __private::Probe::<__V, #returned>::OUTPUTS,
            run: &(__run as __private::Run<__V, __C>),
        }
    })
}

/// The tokens that the check can blame, in the order in which it counts them.
fn extents(op: &syn::Path, options: &Options, function: &Function) -> Vec<Extent> {
    let item = &function.item;
    let single = |span| Extent(span, span);
    let returned = match &item.output {
        ReturnType::Default => single(item.name.span()),
        ReturnType::Type(_, ty) => Extent::of(ty),
    };
    let name = single(
        options
            .name
            .as_ref()
            .map_or(item.name.span(), |name| name.span),
    );
    let fixed = [
        Extent::of(op),
        name,
        single(item.end_of_params),
        returned,
        function
            .context
            .as_ref()
            .map_or(name, |param| Extent::of(&param.ty)),
    ];
    let params = function
        .params
        .iter()
        .flat_map(|param| [single(param.name.span()), Extent::of(&param.ty)]);
    fixed.into_iter().chain(params).collect()
}
