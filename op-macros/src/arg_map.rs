//! `#[arg_map]`: a hand-written mapping, whose names are checked at compile time.
//!
//! The macro takes each `signature!` out of the body into a constant table and leaves its index, so
//! that mapping allocates nothing.

use crate::item::Item;
use crate::options::{self, Name};
use crate::tokens::{self, Extent, regroup};
use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote, quote_spanned};
use syn::parse::{Parse, ParseStream};
use syn::{Error, Path, Result, Token, Type, spanned::Spanned, token::Paren};

pub(crate) fn expand(options: TokenStream, item: TokenStream) -> Result<TokenStream> {
    let (mut ops, mut undeclared) = (Vec::<Path>::new(), Vec::<Name>::new());
    options::parse(
        options,
        &["undeclared"],
        |input| input.parse().map(|op| ops.push(op)),
        |_, input| options::list(input).map(|names| undeclared = names),
    )?;
    if ops.is_empty() {
        return Err(Error::new(
            Span::call_site(),
            "name the op, as in `#[arg_map(nn::Reshape)]`",
        ));
    }
    let Item {
        attrs,
        name: ident,
        params,
        output,
        body,
        ..
    } = syn::parse2(item)?;
    let [param] = params.as_slice() else {
        return Err(Error::new(
            ident.span(),
            "an argument map takes one parameter: the op's struct, or a `View`",
        ));
    };
    let krate = crate::manifest::krate();
    let mut found = Found {
        krate: &krate,
        undeclared,
        signatures: Vec::new(),
        names: Vec::new(),
    };
    let body = found.rewrite(body.stream())?;
    let (signatures, (names, spans)): (_, (Vec<_>, Vec<_>)) =
        (found.signatures, found.names.into_iter().unzip());

    let pattern = &param.name;
    let detail = format!("::{ident}");
    let is_view = matches!(&param.ty, Type::Path(ty) if ty.path.segments.last().is_some_and(|last| last.ident == "View"));
    let registrations = ops.iter().map(|op| {
        let as_op = quote_spanned!(op.span()=> <#op as #krate::OpType>);
        let check = tokens::verdict_at(quote!(__private::check_saved_names(#as_op::CONTRACT, __NAMES)), spans.iter().map(|&span| Extent(span, span)));
        let argument = if is_view { quote!(__view) } else { quote!(#op { 0: __view }) };
        // With several ops, each gets the body with its own struct.
        let ty = if ops.len() == 1 || is_view { param.ty.to_token_stream() } else { quote!(_) };
        quote! {
            #check
            __private::inventory::submit!({
                #(#attrs)*
                fn #ident(__schema: &#krate::Schema, __desc: &dyn #krate::OpDesc) #output {
                    let __view = #krate::View::unchecked(__schema, __desc);
                    #[allow(clippy::init_numbered_fields)]
                    let #pattern: #ty = #argument;
                    #body
                }
                __private::ArgMap { op: #as_op::definition, place: #krate::__place!(#detail), signatures: __SIGNATURES, choose: #ident }
            });
        }
    });
    Ok(quote! {
        const _: () = {
            use #krate::__private;
            const __SIGNATURES: &[__private::WrittenSignature] = &[#(#signatures),*];
            const __NAMES: &[__private::Named] = &[#(#names),*];
            #(#registrations)*
        };
    })
}

/// What a body names.
struct Found<'a> {
    krate: &'a TokenStream,
    /// Names that the user vouches for, since the YAML lacks them.
    undeclared: Vec<Name>,
    signatures: Vec<TokenStream>,
    names: Vec<(TokenStream, Span)>,
}

impl Found<'_> {
    /// Replaces `signature!`, `input!`, `output!` and `desc!`.
    fn rewrite(&mut self, tokens: TokenStream) -> Result<TokenStream> {
        let mut done: Vec<TokenTree> = Vec::new();
        for token in tokens {
            let TokenTree::Group(group) = token else {
                done.push(token);
                continue;
            };
            let replacement = match done.as_slice() {
                [.., TokenTree::Ident(name), TokenTree::Punct(mark)] if mark.as_char() == '!' => {
                    self.replace(name, group.stream())?
                }
                _ => None,
            };
            match replacement {
                Some(replacement) => {
                    done.truncate(done.len() - 2);
                    done.extend(replacement);
                }
                None => done.push(regroup(&group, self.rewrite(group.stream())?)),
            }
        }
        Ok(done.into_iter().collect())
    }

    fn replace(&mut self, name: &Ident, arguments: TokenStream) -> Result<Option<TokenStream>> {
        let krate = self.krate;
        Ok(Some(match name.to_string().as_str() {
            "desc" => quote!(__view.desc()),
            side @ ("input" | "output") => {
                let slot = syn::parse2(arguments)?;
                let slot = self.name(
                    if side == "input" {
                        quote!(Input)
                    } else {
                        quote!(Output)
                    },
                    &slot,
                );
                quote!(__view.desc().#name(#slot))
            }
            "signature" => {
                let written = syn::parse2(arguments).map_err(|error| {
                    Error::new(
                        error.span(),
                        "expected `signature!(kernel(INPUTS; ATTRIBUTES) -> OUTPUTS)`",
                    )
                })?;
                let index = self.signature(written);
                quote!(#krate::Mapping(#index))
            }
            _ => return Ok(None),
        }))
    }

    fn signature(
        &mut self,
        Written {
            kernel,
            inputs,
            attrs,
            outputs,
        }: Written,
    ) -> usize {
        let counts = [inputs.len(), attrs.len(), outputs.len()];
        let inputs: Vec<_> = inputs
            .iter()
            .map(|name| self.name(quote!(Input), name))
            .collect();
        let (attrs, replaceable): (Vec<_>, Vec<_>) = attrs
            .iter()
            .map(|attr| (self.name(quote!(Attr), &attr.name), !attr.plain))
            .unzip();
        let outputs: Vec<_> = outputs
            .iter()
            .map(|name| self.name(quote!(Output), name))
            .collect();
        let text = &kernel.text;
        if self.undeclared.iter().all(|name| name.text != *text) {
            self.names.push((
                quote!(__private::Named::Kernel(#text, [#(#counts),*])),
                kernel.span,
            ));
        }
        self.signatures.push(quote! {
            __private::WrittenSignature { kernel: #text, inputs: &[#(#inputs),*], attrs: &[#((#attrs, #replaceable)),*], outputs: &[#(#outputs),*] }
        });
        self.signatures.len() - 1
    }

    /// Notes a name for the check, and gives its text.
    fn name(&mut self, variant: TokenStream, Name { text, span }: &Name) -> String {
        if self.undeclared.iter().all(|name| name.text != *text) {
            self.names
                .push((quote!(__private::Named::#variant(#text)), *span));
        }
        text.clone()
    }
}

/// `kernel(INPUTS; ATTRIBUTES) -> OUTPUTS`
struct Written {
    kernel: Name,
    inputs: Vec<Name>,
    attrs: Vec<WrittenAttr>,
    outputs: Vec<Name>,
}

/// `name`, or `plain(name)` if it may not be a tensor operand.
struct WrittenAttr {
    name: Name,
    plain: bool,
}

impl Parse for WrittenAttr {
    fn parse(input: ParseStream) -> Result<Self> {
        let name: Name = input.parse()?;
        if name.text != "plain" || !input.peek(Paren) {
            return Ok(Self { name, plain: false });
        }
        let inner;
        syn::parenthesized!(inner in input);
        Ok(Self {
            name: inner.parse()?,
            plain: true,
        })
    }
}

impl Parse for Written {
    fn parse(input: ParseStream) -> Result<Self> {
        let (kernel, inner);
        kernel = input.parse()?;
        syn::parenthesized!(inner in input);
        let inputs = until_semicolon(&inner)?;
        inner.parse::<Option<Token![;]>>()?;
        let attrs = until_semicolon(&inner)?;
        let outputs = if input.parse::<Option<Token![->]>>()?.is_some() {
            until_semicolon(input)?
        } else {
            Vec::new()
        };
        Ok(Self {
            kernel,
            inputs,
            attrs,
            outputs,
        })
    }
}

fn until_semicolon<T: Parse>(input: ParseStream) -> Result<Vec<T>> {
    let mut items = Vec::new();
    while !input.is_empty() && !input.peek(Token![;]) {
        items.push(input.parse()?);
        if !input.is_empty() && !input.peek(Token![;]) {
            input.parse::<Token![,]>()?;
        }
    }
    Ok(items)
}
