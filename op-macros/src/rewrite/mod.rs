//! `#[rewrite]`: a pattern, its checks, an adapter and a registration.

mod parse;
mod valid;

use crate::function::elide_lifetimes;
use crate::item::Item;
use crate::tokens::{self, Extent};
use op_spec::naming::{identifier, plain};
use parse::{Input, Node, Options};
use proc_macro2::TokenStream;
use quote::{ToTokens, quote, quote_spanned};
use syn::{Result, spanned::Spanned};
use valid::{Argument, Rule};

pub(crate) fn expand(options: TokenStream, item: TokenStream) -> Result<TokenStream> {
    let (Options { pass, pattern }, item) = (Options::parse(options)?, syn::parse2::<Item>(item)?);
    let rule = Rule::new(&pattern, &item)?;
    let (krate, builder, function) = (crate::manifest::krate(), rule.builder, &item.name);
    let checks = rule
        .ops
        .iter()
        .flat_map(|node| node.inputs.iter().map(|input| check(&rule, node, input)));
    let pattern = constant(&rule, &pattern);
    let arguments = rule.arguments.iter().map(|(param, argument)| match *argument {
        Argument::Op(index) => {
            let op = &rule.ops[index].op;
            quote_spanned!(param.ty.span()=> __private::matched(#op::view(_found.ops[#index])?, #index))
        }
        Argument::Tensors(index) => quote! {
            match __private::Captured::of(&_found.tensors[#index]) {
                Some(tensors) => tensors,
                None => return Ok(None),
            }
        },
    });
    let replacement = quote_spanned!(item.output.span()=> __private::Replacement::into_values);
    let returned =
        item.take_error(quote_spanned!(item.output.span()=> #function(_builder, #(#arguments),*)));
    let call = quote_spanned!(item.output.span()=> #replacement(#returned.map_err(#krate::Error::from_source)?));
    let tensor = quote_spanned!(builder.span()=> <#builder as #krate::LoweringTarget>::Tensor);
    let (name, detail) = (function.to_string(), format!("::{function}"));
    Ok(quote! {
        const _: () = {
            use #krate::{__private, OpType as __Op};
            #[allow(unused_imports)]
            use __private::TextOnly as _;
            type __V = #tensor;
            #(#checks)*
            fn __run(_found: &__private::Found<'_, __V>, _builder: &mut #builder) -> #krate::Result<Option<Vec<__V>>> {
                #call
            }
            __private::inventory::submit! {
                __private::Rewrite {
                    pass: #pass,
                    name: #name,
                    place: #krate::__place!(#detail),
                    pattern: #pattern,
                    run: &(__run as __private::RunRewrite<__V, #builder>),
                }
            }
        };
    })
}

fn contract(node: &Node) -> TokenStream {
    let op = &node.op;
    quote_spanned!(op.span()=> <#op as __Op>::CONTRACT)
}

fn name_index(rule: &Rule, input: &Input) -> Option<usize> {
    let name = plain(&input.name.as_ref()?.to_string());
    rule.names.iter().position(|known| *known == name)
}

/// Fails to compile unless the op has the input, and the parameter that takes it fits.
fn check(rule: &Rule, node: &Node, input: &Input) -> TokenStream {
    let takes_it = |(_, argument): &&(_, Argument)| matches!(argument, Argument::Tensors(index) if Some(*index) == name_index(rule, input));
    let param = rule
        .arguments
        .iter()
        .find(takes_it)
        .map(|(param, _)| &param.ty);
    let is_list = param.map_or(quote!(None), |ty| {
        let elided = elide_lifetimes(ty.to_token_stream());
        quote_spanned!(ty.span()=> Some(<#elided as __private::Captured<'_, __V>>::IS_LIST))
    });
    let (contract, slot, has_maker) = (
        contract(node),
        identifier(&input.slot.to_string()),
        input.maker.is_some(),
    );
    let extents = [Extent::of(&input.slot)]
        .into_iter()
        .chain(param.map(Extent::of));
    tokens::verdict_at(
        quote!(__private::check_input(#contract, #slot, #has_maker, #is_list)),
        extents,
    )
}

fn constant(rule: &Rule, node: &Node) -> TokenStream {
    let option =
        |value: Option<TokenStream>| value.map_or(quote!(None), |value| quote!(Some(#value)));
    let inputs = node.inputs.iter().map(|input| {
        let (contract, slot) = (contract(node), identifier(&input.slot.to_string()));
        let name = option(name_index(rule, input).map(|index| quote!(#index)));
        let maker = option(input.maker.as_ref().map(|maker| constant(rule, maker)));
        quote!(__private::PatternInput { slot: __private::input_index(#contract, #slot), name: #name, maker: #maker })
    });
    let op = &node.op;
    let definition = quote_spanned!(op.span()=> <#op as __Op>::definition);
    quote!(__private::Pattern { op: #definition, inputs: const { &[#(#inputs),*] } })
}
