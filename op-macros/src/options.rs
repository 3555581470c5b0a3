//! Parses the options of an attribute: `subject, key = value, key(list), flag`.

use op_spec::naming::suggestion;
use proc_macro2::{Ident, TokenStream};
use syn::parse::{Parse, ParseStream, Parser};
use syn::{Error, Result, Token, token::Paren};

/// Calls `option` with each key out of `keys`, and `subject` at anything that is no option.
pub(crate) fn parse(
    tokens: TokenStream,
    keys: &[&str],
    mut subject: impl FnMut(ParseStream) -> Result<()>,
    mut option: impl FnMut(&str, ParseStream) -> Result<()>,
) -> Result<()> {
    let mut seen = Vec::new();
    let parser = |input: ParseStream| {
        while !input.is_empty() {
            let key = input
                .fork()
                .parse::<Ident>()
                .ok()
                .filter(|_| !input.peek2(Token![::]));
            let name = key.as_ref().map_or_else(String::new, Ident::to_string);
            match key {
                Some(key) if seen.contains(&name) => {
                    return Err(Error::new(key.span(), format!("`{name}` is given twice")));
                }
                Some(_) if keys.contains(&name.as_str()) => {
                    input.parse::<Ident>()?;
                    option(&name, input)?;
                    seen.push(name);
                }
                Some(key)
                    if input.peek2(Token![=])
                        || input.peek2(Paren)
                        || name.starts_with(char::is_lowercase) =>
                {
                    let hint = match suggestion(&name, keys.iter().copied()) {
                        _ if keys.is_empty() => "; this macro takes only ops".into(),
                        near if near.is_empty() => format!("; the options are {}", keys.join(", ")),
                        near => near,
                    };
                    return Err(Error::new(
                        key.span(),
                        format!("unknown option `{name}`{hint}"),
                    ));
                }
                _ => subject(input)?,
            }
            if !input.is_empty() {
                input.parse::<Token![,]>()?;
            }
        }
        Ok(())
    };
    parser.parse2(tokens)
}

/// Parses `= value`.
pub(crate) fn value<T: Parse>(input: ParseStream) -> Result<T> {
    input.parse::<Token![=]>()?;
    input.parse()
}

/// Parses `(a, b)`.
pub(crate) fn list<T: Parse>(input: ParseStream) -> Result<Vec<T>> {
    let inner;
    syn::parenthesized!(inner in input);
    Ok(inner
        .parse_terminated(T::parse, Token![,])?
        .into_iter()
        .collect())
}

/// A name, written as an identifier or in quotes.
#[derive(Clone)]
pub(crate) struct Name {
    pub text: String,
    pub span: proc_macro2::Span,
}

impl Parse for Name {
    fn parse(input: ParseStream) -> Result<Self> {
        if input.peek(syn::LitStr) {
            return input.parse().map(|literal: syn::LitStr| Self {
                text: literal.value(),
                span: literal.span(),
            });
        }
        let ident = syn::ext::IdentExt::unraw(&<Ident as syn::ext::IdentExt>::parse_any(input)?);
        Ok(Self {
            text: ident.to_string(),
            span: ident.span(),
        })
    }
}
