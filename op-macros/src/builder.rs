//! The typed builder calls of `#[ops(PATH, builders)]`.

use crate::tokens::ident;
use op_spec::naming::identifier;
use op_spec::{Attr, AttrType, Schema, Slot};
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};
use std::collections::HashSet;

/// The module `build`, with a function and a struct for each op.
pub(crate) fn module(
    schemas: &[&Schema],
    dialect: Option<&syn::LitStr>,
    krate: &TokenStream,
) -> TokenStream {
    let dialect = match dialect {
        Some(name) => quote!(::core::option::Option::Some(#name)),
        None => quote!(::core::option::Option::None),
    };
    let mut functions = Scope::default();
    let calls = schemas.iter().map(|schema| {
        BuilderCall::new(schema, krate).items(&functions.claim(&schema.name), &dialect)
    });
    quote! {
        /// A typed call for each op, to add it to a graph.
        #[allow(clippy::all, clippy::pedantic, dead_code, non_camel_case_types, non_snake_case)]
        pub mod build { #(#calls)* }
    }
}

/// The identifiers that are taken.
#[derive(Default)]
struct Scope(HashSet<String>);

impl Scope {
    /// The identifier for `name`, with underscores after it if that is taken.
    fn claim(&mut self, name: &str) -> Ident {
        let mut name = identifier(name);
        while !self.0.insert(name.clone()) {
            name = format!("{}_", name.trim_start_matches("r#"));
        }
        ident(&name)
    }
}

/// Something that a caller can give.
struct Argument {
    /// `None` for a setter that takes nothing.
    ty: Option<TokenStream>,
    /// Whether `ty` names `'v`, the lifetime of the tensors that are lent.
    borrows: bool,
    /// The call on the node that stores `value`.
    store: TokenStream,
    doc: &'static str,
}

/// One output, as `build` makes it.
struct Output {
    variable: Ident,
    ty: TokenStream,
    make: TokenStream,
    is_returned: bool,
}

/// One op's call. What the op needs is a parameter of its function, and the rest are setters.
struct BuilderCall<'a> {
    schema: &'a Schema,
    krate: &'a TokenStream,
    scope: Scope,
    params: Vec<TokenStream>,
    /// The statements that pass the parameters to the node.
    stores: Vec<TokenStream>,
    setters: Vec<TokenStream>,
    /// For each list of outputs, the field that holds its length.
    counts: Vec<Ident>,
    outputs: Vec<Output>,
}

impl<'a> BuilderCall<'a> {
    fn new(schema: &'a Schema, krate: &'a TokenStream) -> Self {
        let mut call = Self {
            schema,
            krate,
            scope: Scope(["build", "call", "node"].map(String::from).into()),
            params: Vec::new(),
            stores: Vec::new(),
            setters: Vec::new(),
            counts: Vec::new(),
            outputs: Vec::new(),
        };
        for slot in &schema.inputs {
            call.input(&slot.name, slot);
        }
        for attr in &schema.attrs {
            let has_tensor_operand = attr.tensor.is_some() || attr.tensor_list.is_some();
            if attr.default.is_some() || attr.optional || has_tensor_operand {
                call.setter(&attr.name, attribute(attr, krate));
            } else {
                call.param(&attr.name, attribute(attr, krate));
            }
        }
        for attr in &schema.extra_attrs {
            call.setter(&attr.name, attribute(attr, krate));
        }
        for slot in &schema.saved_inputs()[schema.inputs.len()..] {
            let suffix = if slot.list { "tensors" } else { "tensor" };
            call.input(&format!("{}_{suffix}", slot.name), slot);
        }
        for slot in &schema.outputs {
            call.output(slot);
        }
        call
    }

    fn param(&mut self, name: &str, Argument { ty, store, .. }: Argument) {
        let name = self.scope.claim(name);
        self.params.push(quote!(#name: #ty));
        self.stores
            .push(quote!({ let value = #name; call.node.#store; }));
    }

    fn setter(&mut self, name: &str, argument: Argument) {
        let Argument {
            ty,
            borrows,
            store,
            doc,
        } = argument;
        let name = self.scope.claim(name);
        let param = ty.map(|ty| quote!(value: #ty));
        let (lifetime, bound) = borrows.then(|| (quote!(<'v>), quote!(where V: 'v))).unzip();
        self.setters.push(quote! {
            #[doc = #doc]
            pub fn #name #lifetime(mut self, #param) -> Self #bound {
                self.node.#store;
                self
            }
        });
    }

    fn input(&mut self, name: &str, slot: &Slot) {
        let (saved, (ty, values)) = (&slot.saved, tensors(slot.list, slot.optional));
        let argument = Argument {
            ty: Some(ty),
            borrows: true,
            store: quote!(set_input(#saved, #values)),
            doc: "Sets this input.",
        };
        if slot.optional {
            self.setter(name, argument);
        } else {
            self.param(name, argument);
        }
    }

    fn output(&mut self, slot: &Slot) {
        let (name, saved, (ty, values)) = (&slot.name, &slot.saved, tensors(slot.list, false));
        let giving = Argument {
            ty: Some(ty),
            borrows: true,
            store: quote!(set_output(#saved, #values)),
            doc: "Writes this output to what exists, where otherwise it is made.",
        };
        self.setter(&format!("giving_{name}"), giving);
        let fill = quote!(self.node.fill(builder, #saved));
        let (ty, make) = if slot.list {
            let count = self.scope.claim(&format!("{name}_count"));
            self.params.push(quote!(#count: usize));
            let make = quote!(self.node.fill_list(builder, #saved, self.#count));
            self.counts.push(count);
            (quote!(::std::vec::Vec<V>), make)
        } else if slot.optional {
            let asking = Argument {
                ty: None,
                borrows: false,
                store: quote!(set_output(#saved, [])),
                doc: "Asks for this output.",
            };
            self.setter(&format!("with_{name}"), asking);
            let make = quote!(self.node.has_output(#saved).then(|| #fill));
            (quote!(::core::option::Option<V>), make)
        } else {
            (quote!(V), fill)
        };
        self.outputs.push(Output {
            variable: format_ident!("_output{}", self.outputs.len()),
            ty,
            make,
            is_returned: !slot.intermediate,
        });
    }

    /// The function that starts the call, and the struct that it gives.
    fn items(&self, function: &Ident, dialect: &TokenStream) -> TokenStream {
        let Self {
            krate,
            params,
            stores,
            setters,
            counts,
            outputs,
            ..
        } = self;
        let op = ident(&self.schema.rust_name);
        let link = format!("[`{op}`](struct@super::{op})");
        let function_doc = format!("Starts a call of {link}.");
        let struct_doc = format!("A call of {link} that is not yet in a graph.");
        let made = outputs
            .iter()
            .map(|Output { variable, make, .. }| quote!(let #variable = #make;));
        let returned = outputs.iter().filter(|output| output.is_returned);
        let (types, results): (Vec<_>, Vec<_>) = returned
            .map(|output| (&output.ty, &output.variable))
            .unzip();
        quote! {
            #[doc = #function_doc]
            pub fn #function<'v, V: ::core::clone::Clone + 'v>(#(#params),*) -> self::#op<V> {
                #[allow(unused_mut)]
                let mut call = self::#op {
                    node: #krate::builder::Node::of::<super::#op>(#dialect),
                    #(#counts),*
                };
                #(#stores)*
                call
            }

            #[doc = #struct_doc]
            #[must_use = "`build` adds the op to a graph"]
            pub struct #op<V> {
                node: #krate::builder::Node<V>,
                #(#counts: usize),*
            }

            impl<V: ::core::clone::Clone> self::#op<V> {
                #(#setters)*

                /// Adds the op, and gives its outputs without the intermediate ones.
                #[allow(unused_mut, unused_parens)]
                pub fn build(
                    mut self,
                    builder: &mut impl #krate::builder::Builder<Value = V>,
                ) -> (#(#types),*) {
                    #(#made)*
                    builder.add(self.node);
                    (#(#results),*)
                }
            }
        }
    }
}

/// The type in which a slot's tensors are passed, and `value` as an iterator over them.
fn tensors(list: bool, optional: bool) -> (TokenStream, TokenStream) {
    match (list, optional) {
        (true, _) => (
            quote!(impl ::core::iter::IntoIterator<Item = &'v V>),
            quote!(value),
        ),
        (_, true) => (
            quote!(impl ::core::convert::Into<::core::option::Option<&'v V>>),
            quote!(value.into()),
        ),
        (_, false) => (quote!(&'v V), quote!([value])),
    }
}

fn attribute(attr: &Attr, krate: &TokenStream) -> Argument {
    let (saved, (ty, variant)) = (&attr.saved, attribute_type(attr, krate));
    Argument {
        ty: Some(ty),
        borrows: false,
        store: quote!(set_attr(#saved, #krate::Value::#variant)),
        doc: "Sets this attribute.",
    }
}

/// The type in which an attribute is passed, and `value` as a variant of `Value`.
fn attribute_type(attr: &Attr, krate: &TokenStream) -> (TokenStream, TokenStream) {
    if let Some(choices) = &attr.choices {
        let name = ident(&choices.name);
        return (quote!(super::#name), quote!(from(value.as_str())));
    }
    let plain = |ty| (ty, quote!(from(value)));
    match attr.ty {
        AttrType::Bool => plain(quote!(bool)),
        AttrType::Int => plain(quote!(i32)),
        AttrType::Long => plain(quote!(i64)),
        AttrType::Float => plain(quote!(f32)),
        AttrType::Double => plain(quote!(f64)),
        AttrType::Str => plain(quote!(&str)),
        AttrType::Bools => plain(quote!(&[bool])),
        AttrType::Ints => plain(quote!(&[i32])),
        AttrType::Longs | AttrType::IntArray => plain(quote!(&[i64])),
        AttrType::Floats => plain(quote!(&[f32])),
        AttrType::Doubles => plain(quote!(&[f64])),
        AttrType::Scalars => plain(quote!(&[#krate::Scalar])),
        AttrType::DataType => plain(quote!(#krate::DataType)),
        AttrType::Strs => (
            quote!(&[&str]),
            quote!(Strs(value.iter().map(|&text| text.into()).collect())),
        ),
        AttrType::Scalar => (
            quote!(impl ::core::convert::Into<#krate::Scalar>),
            quote!(Scalar(value.into())),
        ),
        AttrType::Place => (quote!(#krate::Place), quote!(Int(value.0))),
        AttrType::Block => (quote!(#krate::Block), quote!(Block(value.0))),
    }
}
