//! Parses a function as far as the macros need it.
//!
//! The body stays tokens. That spares each expansion the work, and each first build the larger half
//! of `syn`.

use proc_macro2::{Delimiter, Group, Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote_spanned};
use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream};
use syn::spanned::Spanned;
use syn::{Attribute, Error, Generics, Result, ReturnType, Token, Type, Visibility};

pub(crate) struct Item {
    pub attrs: Vec<Attribute>,
    pub name: Ident,
    pub generics: Generics,
    pub params: Vec<Param>,
    /// The parenthesis that closes the parameters.
    pub end_of_params: Span,
    pub output: ReturnType,
    pub body: Group,
}

pub(crate) struct Param {
    pub name: Ident,
    pub ty: Type,
}

impl Item {
    /// Wraps what the function returned as a `Result`, whose error is the function's own if that can
    /// be kept whole.
    pub(crate) fn take_error(&self, returned: TokenStream) -> TokenStream {
        let span = self.output.span();
        // Method look-up is blind to lifetimes, so it would try to box an error that borrows.
        if borrows(self.output.to_token_stream()) {
            quote_spanned!(span=> __private::TextOnly::take_error(__private::Returned(#returned)))
        } else {
            quote_spanned!(span=> __private::Returned(#returned).take_error())
        }
    }

    /// The `Builder` of a first parameter `g: &mut Builder`.
    pub(crate) fn builder(&self) -> Result<&Type> {
        match self.params.first().map(|param| &param.ty) {
            Some(Type::Reference(to)) if to.mutability.is_some() => Ok(&to.elem),
            _ => Err(Error::new(
                self.params
                    .first()
                    .map_or(self.end_of_params, |param| param.name.span()),
                "the first parameter must be the graph that is built on: `g: &mut Builder`",
            )),
        }
    }
}

/// Whether a type, as it is written, has a reference or lifetime that is not `'static`.
fn borrows(ty: TokenStream) -> bool {
    let tokens: Vec<_> = ty.into_iter().collect();
    tokens.iter().enumerate().any(|(at, token)| {
        let is_before = |text: &str| {
            tokens
                .get(at + 1)
                .is_some_and(|next| next.to_string() == text)
        };
        match token {
            TokenTree::Group(group) => borrows(group.stream()),
            TokenTree::Punct(mark) if mark.as_char() == '&' => !is_before("'"),
            TokenTree::Punct(mark) if mark.as_char() == '\'' => !is_before("static"),
            _ => false,
        }
    })
}

impl Parse for Item {
    fn parse(input: ParseStream) -> Result<Self> {
        let attrs = input.call(Attribute::parse_outer)?;
        input.parse::<Visibility>()?;
        input.parse::<Option<Token![const]>>()?;
        if !input.peek(Token![fn]) {
            return Err(input.error(
                "this attribute goes on a function, which cannot be `async`, `unsafe` or `extern`",
            ));
        }
        input.parse::<Token![fn]>()?;
        let (name, generics, inner);
        (name, generics) = (input.parse()?, input.parse()?);
        let end_of_params = syn::parenthesized!(inner in input).span.close();
        let params = inner
            .parse_terminated(Param::parse, Token![,])?
            .into_iter()
            .collect();
        let output = input.parse()?;
        match input.parse::<TokenStream>()?.into_iter().last() {
            Some(TokenTree::Group(body)) if body.delimiter() != Delimiter::Bracket => Ok(Self {
                attrs,
                name,
                generics,
                params,
                end_of_params,
                output,
                body,
            }),
            _ => Err(Error::new(end_of_params, "this function needs a body")),
        }
    }
}

impl Parse for Param {
    fn parse(input: ParseStream) -> Result<Self> {
        input.call(Attribute::parse_outer)?;
        input.parse::<Option<Token![mut]>>()?;
        let start = input.span();
        let name = input
            .call(Ident::parse_any)
            .ok()
            .filter(|name| name != "self" && input.peek(Token![:]) && !input.peek(Token![::]));
        let Some(name) = name else {
            return Err(Error::new(
                start,
                "a parameter is matched to the op's argument by its name, so write `name: Type` here",
            ));
        };
        input.parse::<Token![:]>()?;
        let mut ty = input.parse()?;
        // `macro_rules!` puts an invisible group around a type that it was given.
        while let Type::Group(group) = ty {
            ty = *group.elem;
        }
        Ok(Self { name, ty })
    }
}

#[cfg(test)]
mod tests {
    use super::borrows;

    #[test]
    fn only_a_lifetime_other_than_static_borrows() {
        let cases = [
            ("Result<T, Error>", false),
            ("Result<T, &'static str>", false),
            ("Result<T, Box<dyn Error + Send + Sync + 'static>>", false),
            ("Result<T, &Error>", true),
            ("Result<T, &'a str>", true),
            ("Result<T, (u8, Error<'_>)>", true),
        ];
        for (ty, expected) in cases {
            assert_eq!(borrows(ty.parse().unwrap()), expected, "{ty}");
        }
    }
}
