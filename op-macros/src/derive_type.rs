//! `#[derive(DialectType)]`: a parser and a printer for `!dialect.name<fields>`.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::{Data, DeriveInput, Error, LitStr, Result, spanned::Spanned};

const USAGE: &str = "`#[derive(DialectType)]` needs `#[dialect_type(\"dialect.name\")]`";

pub(crate) fn expand(item: DeriveInput) -> Result<TokenStream> {
    let attribute = item
        .attrs
        .iter()
        .find(|attr| attr.path().is_ident("dialect_type"));
    let literal: LitStr = attribute
        .ok_or_else(|| Error::new(item.ident.span(), USAGE))?
        .parse_args()?;
    let full = literal.value();
    let is_word =
        |word: &str| !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || c == '_');
    let (dialect, name) = full
        .split_once('.')
        .filter(|(dialect, name)| is_word(dialect) && is_word(name))
        .ok_or_else(|| {
            Error::new(
                literal.span(),
                "expected `dialect.name`, each of letters, digits and underscores",
            )
        })?;
    let fields = match &item.data {
        Data::Struct(data) if item.generics.params.is_empty() => &data.fields,
        _ => {
            return Err(Error::new(
                item.ident.span(),
                "`#[derive(DialectType)]` goes on a struct with no generic parameters",
            ));
        }
    };
    let (krate, ident) = (crate::manifest::krate(), &item.ident);
    let members: Vec<_> = fields.members().collect();
    let traits: Vec<_> = fields
        .iter()
        .map(|syn::Field { ty, .. }| quote_spanned!(ty.span()=> <#ty as #krate::TypeParam>))
        .collect();
    let reads = (0..fields.len()).map(|index| if index == 0 { "<" } else { "," });
    let prints = (0..fields.len()).map(|index| if index == 0 { "<" } else { ", " });
    let close = if fields.is_empty() { "" } else { ">" };
    Ok(quote! {
        impl #krate::TypeParam for #ident {
            fn parse(parser: &mut #krate::TypeParser) -> #krate::Result<Self> {
                parser.head(#dialect, #name)?;
                let value = Self { #(#members: parser.after(#reads, #traits::parse)?),* };
                parser.expect(#close).map(|()| value)
            }

            fn print(&self, f: &mut ::core::fmt::Formatter) -> ::core::fmt::Result {
                f.write_str(::core::concat!("!", #full))?;
                #(
                    f.write_str(#prints)?;
                    #traits::print(&self.#members, f)?;
                )*
                f.write_str(#close)
            }
        }

        impl #krate::DialectType for #ident {}

        impl ::core::fmt::Display for #ident {
            fn fmt(&self, f: &mut ::core::fmt::Formatter) -> ::core::fmt::Result {
                #krate::TypeParam::print(self, f)
            }
        }

        impl ::core::str::FromStr for #ident {
            type Err = #krate::Error;

            fn from_str(text: &str) -> #krate::Result<Self> {
                #krate::TypeParser::parse_all(text)
            }
        }

        #krate::__private::inventory::submit! {
            #krate::__private::TypeInfo {
                dialect: #dialect,
                name: #name,
                parse: |text| text.parse::<#ident>().map(|ty| ::std::boxed::Box::new(ty) as _),
                place: #krate::__place!(),
            }
        }
    })
}
