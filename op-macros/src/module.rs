//! `#[ops]`: a module with a struct for each op.
//!
//! The structs are written as source text and lexed once. A macro runs unoptimised, and for a
//! thousand ops that is several times as fast as building each token.

use crate::options::{self, Name};
use crate::spec::{OnWarning, Spec};
use crate::{builder, table, tokens};
use op_spec::{Attr, AttrType, Choices, Schema, contract, naming, reference};
use proc_macro2::{Delimiter, Literal, Span, TokenStream, TokenTree};
use quote::quote;
use std::collections::HashSet;
use std::fmt::{self, Write};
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
    let mut source = String::new();
    // Writing to a string cannot fail.
    let _ = write_items(&mut source, &schemas, &krate.to_string());
    // The compiler's lexer directly, since `proc_macro2` would run its own first.
    let items: TokenStream = source
        .parse::<proc_macro::TokenStream>()
        .map_err(|error| Error::new(Span::call_site(), error))?
        .into();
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

fn write_items(out: &mut String, schemas: &[&Schema], krate: &str) -> fmt::Result {
    writeln!(
        out,
        "#[allow(unused_imports)] use {krate}::__private::short as __;"
    )?;
    for (index, schema) in schemas.iter().enumerate() {
        write_op(out, schema, index)?;
    }
    let all_choices = schemas
        .iter()
        .flat_map(|schema| &schema.attrs)
        .filter_map(|attr| attr.choices.as_ref());
    let mut seen = HashSet::new();
    all_choices
        .filter(|choices| seen.insert(choices.name.clone()))
        .try_for_each(|choices| write_enum(out, choices, krate))
}

fn write_op(out: &mut String, schema: &Schema, index: usize) -> fmt::Result {
    let (name, contract) = (&schema.rust_name, contract::encode(schema));
    writeln!(
        out,
        "#[doc = {}] pub struct {name}<'a>(#[doc(hidden)] pub __::view<'a>);
        impl __::op for {name}<'_> {{
            const CONTRACT: &'static [u8] = b\"{}\";
            #[inline] fn definition() -> __::definition {{ __OPS.at({index}) }}
        }}
        impl<'a> {name}<'a> {{
            /// Sees a saved op as this op.
            #[inline] pub fn view(desc: &'a dyn __::desc) -> __::result<Self> {{ __::view::wrap(desc, Self) }}",
        Literal::string(&reference::markdown(schema)),
        contract.escape_ascii(),
    )?;
    let mut taken = HashSet::new();
    for (index, attr) in schema.all_attrs().enumerate() {
        let method = naming::identifier(&attr.name);
        // An extra attribute may repeat a declared one.
        if taken.insert(method.clone()) {
            let (doc, ty) = (
                Literal::string(&reference::attr_summary(attr)),
                accessor_type(attr),
            );
            writeln!(
                out,
                "#[doc = {doc}] #[inline(always)] pub fn {method}(&self) -> __::result<{ty}> {{ self.0.at({index}) }}"
            )?;
        }
    }
    writeln!(out, "}}")
}

fn accessor_type(attr: &Attr) -> String {
    let single = |ty| match ty {
        AttrType::Str => "__::string",
        AttrType::Scalar => "__::scalar",
        AttrType::DataType => "__::dtype",
        AttrType::Place => "__::place",
        AttrType::Block => "__::block",
        number => contract::rust_type(number),
    };
    let ty = match (attr.ty, &attr.choices, attr.ty.element()) {
        (_, Some(choices), _) => choices.name.clone(),
        (AttrType::Str, ..) => "__::cow<'a, str>".into(),
        (AttrType::Scalar, ..) => "__::sourced<__::scalar>".into(),
        (AttrType::IntArray, ..) => "__::sourced<__::ints>".into(),
        (_, _, Some(element)) => format!("__::cow<'a, [{}]>", single(element)),
        (ty, ..) => single(ty).into(),
    };
    if attr.optional || attr.ty == AttrType::DataType {
        format!("__::option<{ty}>")
    } else {
        ty
    }
}

fn write_enum(out: &mut String, Choices { name, values }: &Choices, krate: &str) -> fmt::Result {
    writeln!(
        out,
        "{krate}::__choices! {{ #[doc = \"The values of a string attribute.\"] {name} {{"
    )?;
    for value in values {
        writeln!(
            out,
            "#[doc = {:?}] {} = {value:?},",
            reference::code(value),
            naming::variant_name(value)
        )?;
    }
    writeln!(out, "}} }}")
}
