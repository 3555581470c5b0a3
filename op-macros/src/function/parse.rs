//! Reads a function's signature and the options of its attribute.

use crate::item::{self, Item};
use crate::options::{self, Name};
use crate::tokens::regroup;
use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use quote::ToTokens;
use syn::{Error, GenericParam, Generics, Path, Result, Type};

/// Which macro is being expanded.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Kind {
    Kernel,
    InferMeta,
    Lowering,
    Decomposition,
    Gradient,
}

#[derive(Default)]
pub(super) struct Options {
    pub ops: Vec<Path>,
    /// The backend, the target, or the tensor type of a shape function.
    pub host: Option<Type>,
    pub name: Option<Name>,
    pub layout: Option<Ident>,
    pub dtypes: Vec<Type>,
}

impl Options {
    pub(super) fn parse(kind: Kind, tokens: TokenStream) -> Result<Self> {
        let (keys, usage): (&[_], _) = match kind {
            Kind::Kernel => (
                &["backend", "dtypes", "name", "layout"],
                "`#[kernel(nn::Scale, backend = Cpu)]`",
            ),
            Kind::Lowering => (&["target"], "`#[lowering(nn::Scale, target = Onnx)]`"),
            Kind::InferMeta => (&["over"], "`#[infer_meta(nn::Scale)]`"),
            Kind::Decomposition => (&[], "`#[decomposition(nn::Scale)]`"),
            Kind::Gradient => (&[], "`#[gradient(nn::Scale)]`"),
        };
        let (mut ops, mut this) = (Vec::new(), Self::default());
        options::parse(
            tokens,
            keys,
            |input| {
                let op = input.parse().map_err(|error| {
                    Error::new(
                        error.span(),
                        format!("expected an op's struct, as in {usage}"),
                    )
                });
                op.map(|op| ops.push(op))
            },
            |key, input| {
                match key {
                    "dtypes" => this.dtypes = options::list(input)?,
                    "name" => this.name = Some(options::value(input)?),
                    "layout" => this.layout = Some(options::value(input)?),
                    _ => this.host = Some(options::value(input)?),
                }
                Ok(())
            },
        )?;
        let lacking = if ops.is_empty() {
            Some(&"op")
        } else {
            keys.first()
                .filter(|_| this.host.is_none() && kind != Kind::InferMeta)
        };
        match lacking {
            Some(what) => Err(Error::new(
                Span::call_site(),
                format!("name the {what}, as in {usage}"),
            )),
            None => Ok(Self { ops, ..this }),
        }
    }
}

pub(super) struct Param {
    pub name: Ident,
    /// With its lifetimes elided, so that it can stand outside the function.
    pub ty: TokenStream,
}

pub(super) struct Function {
    pub item: Item,
    /// The one type parameter, which stands for the dtype.
    pub generic: Option<Ident>,
    pub context: Option<Param>,
    pub params: Vec<Param>,
}

impl Function {
    pub(super) fn parse(tokens: TokenStream, options: &Options) -> Result<Self> {
        let item: Item = syn::parse2(tokens)?;
        let generic = generic(&item.generics, options)?;
        let param = |param: &item::Param| match &param.ty {
            Type::ImplTrait(ty) => Err(Error::new_spanned(
                ty,
                "a parameter needs a type that can be named, not `impl Trait`",
            )),
            ty => Ok(Param {
                name: param.name.clone(),
                ty: elide_lifetimes(ty.to_token_stream()),
            }),
        };
        let mut params = item.params.iter().map(param).collect::<Result<Vec<_>>>()?;
        let is_context = |item::Param { name, ty }: &item::Param| matches!(ty, Type::Reference(to) if to.mutability.is_some() || name == "ctx" || name == "_ctx");
        let context = item
            .params
            .first()
            .is_some_and(is_context)
            .then(|| params.remove(0));
        Ok(Self {
            item,
            generic,
            context,
            params,
        })
    }
}

fn generic(generics: &Generics, options: &Options) -> Result<Option<Ident>> {
    let mut params = generics
        .params
        .iter()
        .filter(|param| !matches!(param, GenericParam::Lifetime(_)));
    match (params.next(), params.next()) {
        (None, _) => Ok(None),
        (Some(GenericParam::Type(param)), None) if !options.dtypes.is_empty() => {
            Ok(Some(param.ident.clone()))
        }
        (Some(GenericParam::Type(param)), None) => {
            let message = format!(
                "only a kernel can be generic, and it must say what `{}` can be: add `dtypes(f32, f64)`",
                param.ident
            );
            Err(Error::new(param.ident.span(), message))
        }
        (Some(first), second) => Err(Error::new_spanned(
            second.unwrap_or(first),
            "a kernel can be generic only over one type, its dtype",
        )),
    }
}

pub(crate) fn elide_lifetimes(tokens: TokenStream) -> TokenStream {
    let mut after_quote = false;
    let each = tokens.into_iter().map(|token| {
        let is_lifetime = std::mem::replace(
            &mut after_quote,
            matches!(&token, TokenTree::Punct(mark) if mark.as_char() == '\''),
        );
        match token {
            TokenTree::Ident(name) if is_lifetime => Ident::new("_", name.span()).into(),
            TokenTree::Group(group) => regroup(&group, elide_lifetimes(group.stream())),
            other => other,
        }
    });
    each.collect()
}
