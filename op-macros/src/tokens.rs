//! Small helpers over tokens.

use proc_macro2::{Delimiter, Group, Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote, quote_spanned};

/// The first and last span of some tokens. An error there underlines them all.
#[derive(Clone, Copy)]
pub(crate) struct Extent(pub Span, pub Span);

impl Extent {
    pub(crate) fn of(tokens: &impl ToTokens) -> Self {
        let mut spans = flatten(tokens.to_token_stream())
            .into_iter()
            .map(|token| token.span());
        let first = spans.next().unwrap_or_else(Span::call_site);
        Self(first, spans.last().unwrap_or(first))
    }

    /// `receiver.fail()`, spanning the extent.
    pub(crate) fn fail(self, receiver: &str) -> TokenStream {
        // The receiver must resolve where the macro declared it, whatever hygiene the user's have.
        let receiver = Ident::new(receiver, self.0.resolved_at(Span::call_site()));
        let mut arguments = Group::new(Delimiter::Parenthesis, receiver.into_token_stream());
        arguments.set_span(self.1);
        quote_spanned!(self.0=> __private::Verdict::fail #arguments)
    }
}

/// Opens the invisible groups that `macro_rules!` puts around its fragments.
pub(crate) fn flatten(tokens: TokenStream) -> Vec<TokenTree> {
    let each = tokens.into_iter().flat_map(|token| match token {
        TokenTree::Group(group) if group.delimiter() == Delimiter::None => flatten(group.stream()),
        other => vec![other],
    });
    each.collect()
}

/// A constant that fails to compile, at the extent that `check`'s verdict blames.
pub(crate) fn verdict_at(
    check: TokenStream,
    extents: impl IntoIterator<Item = Extent>,
) -> TokenStream {
    let (numbers, failures): (Vec<_>, Vec<_>) = extents
        .into_iter()
        .map(|extent| extent.fail("verdict"))
        .enumerate()
        .unzip();
    quote! {
        const _: () = {
            let verdict = &#check;
            match verdict.at {
                #(#numbers => #failures,)*
                _ => {}
            }
        };
    }
}

/// An identifier at the macro's call, from text that may be a raw one.
pub(crate) fn ident(text: &str) -> Ident {
    match text.strip_prefix("r#") {
        Some(keyword) => Ident::new_raw(keyword, Span::call_site()),
        None => Ident::new(text, Span::call_site()),
    }
}

/// The same group around other tokens.
pub(crate) fn regroup(group: &Group, tokens: TokenStream) -> TokenTree {
    let mut new = Group::new(group.delimiter(), tokens);
    new.set_span(group.span());
    new.into()
}

/// Joins errors into one that reports them all.
pub(crate) fn all_of(errors: impl IntoIterator<Item = syn::Error>) -> syn::Result<()> {
    let joined = errors.into_iter().reduce(|mut all, next| {
        all.combine(next);
        all
    });
    joined.map_or(Ok(()), Err)
}
