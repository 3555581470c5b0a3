//! Reads the options of `#[rewrite]`.

use crate::options;
use proc_macro2::{Ident, Span, TokenStream};
use syn::parse::{Parse, ParseStream};
use syn::{Error, LitStr, Path, Result, Token, ext::IdentExt, token::Paren};

const USAGE: &str = "`#[rewrite(pass = \"fuse\", nn::Relu(x = nn::Add(x, y)))]`";

pub(super) struct Options {
    pub pass: LitStr,
    pub pattern: Node,
}

/// One op of a pattern.
pub(super) struct Node {
    pub op: Path,
    pub inputs: Vec<Input>,
}

pub(super) struct Input {
    pub slot: Ident,
    /// The name by which the function takes it.
    pub name: Option<Ident>,
    pub maker: Option<Node>,
}

impl Options {
    pub(super) fn parse(tokens: TokenStream) -> Result<Self> {
        let (mut pass, mut pattern) = (None, None::<Node>);
        options::parse(
            tokens,
            &["pass"],
            |input| match (input.parse::<Node>()?, &pattern) {
                (second, Some(_)) => Err(Error::new_spanned(second.op, "a rule has one pattern")),
                (first, None) => {
                    pattern = Some(first);
                    Ok(())
                }
            },
            |_, input| options::value(input).map(|name| pass = Some(name)),
        )?;
        let lacks = |what| Error::new(Span::call_site(), format!("name the {what}, as in {USAGE}"));
        Ok(Self {
            pattern: pattern.ok_or_else(|| lacks("ops"))?,
            pass: pass.ok_or_else(|| lacks("pass"))?,
        })
    }
}

impl Node {
    /// Itself and the ops in it, in the order in which they are written.
    pub(super) fn all(&self) -> Vec<&Self> {
        let inner = self
            .inputs
            .iter()
            .flat_map(|input| &input.maker)
            .flat_map(Self::all);
        [self].into_iter().chain(inner).collect()
    }
}

impl Parse for Node {
    fn parse(input: ParseStream) -> Result<Self> {
        let op = input.call(Path::parse_mod_style)?;
        let inputs = if input.peek(Paren) {
            options::list(input)?
        } else {
            Vec::new()
        };
        Ok(Self { op, inputs })
    }
}

impl Parse for Input {
    fn parse(input: ParseStream) -> Result<Self> {
        let slot = input.call(Ident::parse_any)?;
        if input.parse::<Option<Token![=]>>()?.is_none() {
            return Ok(Self {
                name: Some(slot.clone()),
                slot,
                maker: None,
            });
        }
        let is_lowercase = |name: Ident| !name.to_string().starts_with(char::is_uppercase);
        let is_name = !input.peek2(Token![::]) && input.fork().parse().is_ok_and(is_lowercase);
        let name = is_name.then(|| input.parse()).transpose()?;
        let has_maker = !is_name || input.parse::<Option<Token![@]>>()?.is_some();
        Ok(Self {
            slot,
            name,
            maker: has_maker.then(|| input.parse()).transpose()?,
        })
    }
}
