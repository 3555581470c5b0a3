//! Reads a function's signature and the options of its attribute.

use crate::options::{self, Name};
use crate::tokens::regroup;
use op_spec::contract::Role;
use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use quote::ToTokens;
use syn::parse::{Parse, ParseStream};
use syn::{Attribute, Error, FnArg, Pat, Path, Result, Signature, Type, Visibility};

#[derive(Default)]
pub(super) struct Options {
    pub ops: Vec<Path>,
    /// The backend or the target.
    pub host: Option<Type>,
    pub name: Option<Name>,
    pub layout: Option<Ident>,
    pub dtypes: Vec<Type>,
}

impl Options {
    pub(super) fn parse(role: Role, tokens: TokenStream) -> Result<Self> {
        let (keys, usage): (&[_], _) = match role {
            Role::Kernel => (
                &["backend", "dtypes", "name", "layout"],
                "`#[kernel(nn::Scale, backend = Cpu)]`",
            ),
            Role::Op => (&["target"], "`#[lowering(nn::Scale, target = Onnx)]`"),
            _ => (&[], "`#[infer_meta(nn::Scale)]`"),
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
            keys.first().filter(|_| this.host.is_none())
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

/// A function whose body is left as tokens.
pub(crate) struct Item {
    pub attrs: Vec<Attribute>,
    pub visibility: Visibility,
    pub signature: Signature,
    pub body: TokenStream,
}

impl Parse for Item {
    fn parse(input: ParseStream) -> Result<Self> {
        let (attrs, visibility) = (input.call(Attribute::parse_outer)?, input.parse()?);
        let start = input.span();
        let signature = input
            .parse()
            .map_err(|_| Error::new(start, "this attribute goes on a safe function with a body"))?;
        Ok(Self {
            attrs,
            visibility,
            signature,
            body: input.parse()?,
        })
    }
}

pub(super) struct Param {
    pub name: Ident,
    /// With its lifetimes elided, so that it can stand outside the function.
    pub ty: TokenStream,
}

pub(super) struct Function {
    pub signature: Signature,
    /// The one type parameter, which stands for the dtype.
    pub generic: Option<Ident>,
    pub context: Option<Param>,
    pub params: Vec<Param>,
}

impl Function {
    pub(super) fn parse(tokens: TokenStream, options: &Options) -> Result<Self> {
        let Item { signature, .. } = syn::parse2(tokens)?;
        if let Some(word) = &signature.asyncness {
            return Err(Error::new(
                word.span,
                "the registry calls this function directly, so it cannot be `async`",
            ));
        }
        let mut generics = signature
            .generics
            .params
            .iter()
            .filter(|param| !matches!(param, syn::GenericParam::Lifetime(_)));
        let generic = match (generics.next(), generics.next()) {
            (None, _) => None,
            (Some(syn::GenericParam::Type(param)), None) if !options.dtypes.is_empty() => {
                Some(param.ident.clone())
            }
            (Some(syn::GenericParam::Type(param)), None) => {
                let message = format!(
                    "only a kernel can be generic, and it must say what `{}` can be: add `dtypes(f32, f64)`",
                    param.ident
                );
                return Err(Error::new(param.ident.span(), message));
            }
            (Some(first), second) => {
                return Err(Error::new_spanned(
                    second.unwrap_or(first),
                    "a kernel can be generic only over one type, its dtype",
                ));
            }
        };
        let mut params = signature
            .inputs
            .iter()
            .map(param)
            .collect::<Result<Vec<_>>>()?;
        let is_context = |first: &FnArg| match first {
            FnArg::Typed(arg) => {
                matches!(bare(&arg.ty), Type::Reference(to) if to.mutability.is_some() || is_named_context(&params[0].name))
            }
            FnArg::Receiver(_) => false,
        };
        let context = signature
            .inputs
            .first()
            .is_some_and(is_context)
            .then(|| params.remove(0));
        Ok(Self {
            signature,
            generic,
            context,
            params,
        })
    }
}

fn is_named_context(name: &Ident) -> bool {
    name == "ctx" || name == "_ctx"
}

/// The type inside the invisible group that `macro_rules!` may have put around it.
pub(crate) fn bare(ty: &Type) -> &Type {
    if let Type::Group(group) = ty {
        bare(&group.elem)
    } else {
        ty
    }
}

fn param(arg: &FnArg) -> Result<Param> {
    let FnArg::Typed(arg) = arg else {
        return Err(Error::new_spanned(
            arg,
            "the registry calls a free function, so there can be no `self`",
        ));
    };
    let name = match (&*arg.pat, bare(&arg.ty)) {
        (_, Type::ImplTrait(ty)) => {
            return Err(Error::new_spanned(
                ty,
                "a parameter needs a type that can be named, not `impl Trait`",
            ));
        }
        (Pat::Ident(pattern), _) => pattern.ident.clone(),
        (Pat::Wild(wild), _) => Ident::new("_", wild.underscore_token.span),
        (pattern, _) => {
            return Err(Error::new_spanned(
                pattern,
                "a parameter is matched to the op's argument by its name, so write a name here",
            ));
        }
    };
    Ok(Param {
        name,
        ty: elide_lifetimes(arg.ty.to_token_stream()),
    })
}

pub(super) fn elide_lifetimes(tokens: TokenStream) -> TokenStream {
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
