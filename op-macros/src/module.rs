//! `#[ops]`: a module with a struct for each op.

use crate::options::{self, Name};
use crate::spec::{OnWarning, Spec};
use crate::{builder, table, tokens};
use op_spec::{Attr, AttrType, Choices, Schema, contract, naming, reference};
use proc_macro2::{Delimiter, Literal, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use std::collections::HashSet;
use syn::{Error, LitStr, Result};

struct Options {
    path: LitStr,
    dialect: Option<LitStr>,
    only: Option<Vec<Name>>,
    builders: bool,
    on_warning: OnWarning,
}

fn parse_options(tokens: TokenStream) -> Result<Options> {
    let (mut path, mut dialect, mut only, mut builders, mut on_warning) =
        (None, None, None, false, OnWarning::Ignore);
    let usage = "expected the path of a YAML file or folder: `#[ops(\"yaml/ops.yaml\")]`";
    options::parse(
        tokens,
        &["dialect", "only", "builders", "warnings", "deny_warnings"],
        |input| match path.replace(
            input
                .parse::<LitStr>()
                .map_err(|error| Error::new(error.span(), usage))?,
        ) {
            Some(first) => Err(Error::new(
                first.span(),
                "`#[ops]` takes one path; a YAML file can `include` others",
            )),
            None => Ok(()),
        },
        |key, input| {
            match key {
                "dialect" => dialect = Some(options::value(input)?),
                "only" => only = Some(options::list(input)?),
                "builders" => builders = true,
                "warnings" => on_warning = OnWarning::Warn,
                _ => on_warning = OnWarning::Deny,
            }
            Ok(())
        },
    )?;
    Ok(Options {
        path: path.ok_or_else(|| Error::new(Span::call_site(), usage))?,
        dialect,
        only,
        builders,
        on_warning,
    })
}

pub(crate) fn expand(options: TokenStream, module: TokenStream) -> Result<TokenStream> {
    let Options {
        path,
        dialect,
        only,
        builders,
        on_warning,
    } = parse_options(options)?;
    let mut head: Vec<_> = module.clone().into_iter().collect();
    let body = match (head.pop(), head.iter().rev().nth(1)) {
        (Some(TokenTree::Group(body)), Some(TokenTree::Ident(word)))
            if word == "mod" && body.delimiter() == Delimiter::Brace =>
        {
            body
        }
        _ => {
            return Err(Error::new_spanned(
                module,
                "`#[ops]` goes on a module with a body: `mod name {}`",
            ));
        }
    };
    let spec = Spec::read(path, on_warning)?;
    let schemas = match only {
        Some(names) => subset(&spec, &names)?,
        None => spec.schemas().iter().collect(),
    };
    let krate = crate::manifest::krate();
    let items = items(&schemas, &krate);
    let table = table::declare(&spec, &schemas, dialect.as_ref(), &krate);
    let warnings = (on_warning == OnWarning::Warn).then(|| spec.warnings());
    let builders = builders.then(|| builder::module(&schemas, dialect.as_ref(), &krate));
    let own = body.stream();
    let body = tokens::regroup(&body, quote!(#own #table #warnings #items #builders));
    Ok(quote!(#(#head)* #body))
}

fn subset<'a>(spec: &'a Spec, names: &[Name]) -> Result<Vec<&'a Schema>> {
    let found: Vec<_> = names.iter().map(|name| spec.find(name)).collect();
    tokens::all_of(found.iter().filter_map(|found| found.clone().err()))?;
    let mut seen = HashSet::new();
    Ok(found
        .into_iter()
        .flatten()
        .filter(|schema| seen.insert(schema.name.clone()))
        .collect())
}

fn items(schemas: &[&Schema], krate: &TokenStream) -> TokenStream {
    let ops = schemas
        .iter()
        .enumerate()
        .map(|(index, schema)| op(schema, index));
    let mut seen = HashSet::new();
    let enums = schemas
        .iter()
        .flat_map(|schema| &schema.attrs)
        .filter_map(|attr| attr.choices.as_ref())
        .filter(|choices| seen.insert(&choices.name))
        .map(|choices| choice_enum(choices, krate));
    quote! {
        #[allow(unused_imports)]
        use #krate::__private::short as __;
        #(#ops)*
        #(#enums)*
    }
}

fn op(schema: &Schema, index: usize) -> TokenStream {
    let (name, doc) = (
        tokens::ident(&schema.rust_name),
        reference::markdown(schema),
    );
    let contract = Literal::byte_string(&contract::encode(schema));
    let mut taken = HashSet::new();
    let accessors = schema.all_attrs().enumerate().filter_map(|(index, attr)| {
        let method = naming::identifier(&attr.name);
        // An extra attribute may repeat a declared one.
        taken
            .insert(method.clone())
            .then(|| accessor(&method, attr, index))
    });
    quote! {
        #[doc = #doc]
        pub struct #name<'a>(#[doc(hidden)] pub __::view<'a>);

        impl __::op for #name<'_> {
            const CONTRACT: &'static [u8] = #contract;

            #[inline]
            fn definition() -> __::definition {
                __OPS.at(#index)
            }
        }

        impl<'a> #name<'a> {
            /// Sees a saved op as this op.
            #[inline]
            pub fn view(desc: &'a dyn __::desc) -> __::result<Self> {
                __::view::wrap(desc, Self)
            }

            #(#accessors)*
        }
    }
}

fn accessor(method: &str, attr: &Attr, index: usize) -> TokenStream {
    let (method, doc, ty) = (
        tokens::ident(method),
        reference::attr_summary(attr),
        accessor_type(attr),
    );
    quote! {
        #[doc = #doc]
        #[inline(always)]
        pub fn #method(&self) -> __::result<#ty> {
            self.0.at(#index)
        }
    }
}

fn accessor_type(attr: &Attr) -> TokenStream {
    let single = |ty| match ty {
        AttrType::Str => quote!(__::string),
        AttrType::Scalar => quote!(__::scalar),
        AttrType::DataType => quote!(__::dtype),
        AttrType::Place => quote!(__::place),
        AttrType::Block => quote!(__::block),
        number => tokens::ident(contract::rust_type(number)).into_token_stream(),
    };
    let ty = match (attr.ty, &attr.choices, attr.ty.element().map(single)) {
        (_, Some(choices), _) => tokens::ident(&choices.name).into_token_stream(),
        (AttrType::Str, ..) => quote!(__::cow<'a, str>),
        (AttrType::Scalar, ..) => quote!(__::sourced<__::scalar>),
        (AttrType::IntArray, ..) => quote!(__::sourced<__::ints>),
        (_, _, Some(element)) => quote!(__::cow<'a, [#element]>),
        (ty, ..) => single(ty),
    };
    if attr.optional || attr.ty == AttrType::DataType {
        quote!(__::option<#ty>)
    } else {
        ty
    }
}

fn choice_enum(Choices { name, values }: &Choices, krate: &TokenStream) -> TokenStream {
    let name = tokens::ident(name);
    let docs = values.iter().map(|value| reference::code(value));
    let variants = values
        .iter()
        .map(|value| tokens::ident(&naming::variant_name(value)));
    quote! {
        #krate::__choices! {
            /// The values of a string attribute.
            #name { #(#[doc = #docs] #variants = #values,)* }
        }
    }
}
