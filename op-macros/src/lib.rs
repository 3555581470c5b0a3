//! The procedural macros of `op-registry`. Use them through that crate, which documents them.

mod arg_map;
mod builder;
mod derive_op;
mod derive_type;
mod function;
mod module;
mod options;
mod spec;
mod table;
mod tokens;

use op_spec::contract::Role;
use proc_macro::TokenStream;

/// Fills a module with a struct for each op of a YAML file or folder, and registers them.
#[proc_macro_attribute]
pub fn ops(options: TokenStream, module: TokenStream) -> TokenStream {
    or_with_item(
        module::expand(options.into(), module.clone().into()),
        module,
    )
}

/// Holds a struct against an op's YAML, gives it `read`, and registers the op.
#[proc_macro_derive(Op, attributes(op))]
pub fn derive_op(item: TokenStream) -> TokenStream {
    or_with_item(
        syn::parse(item).and_then(derive_op::expand),
        TokenStream::new(),
    )
}

/// Registers a hand-written argument map.
#[proc_macro_attribute]
pub fn arg_map(options: TokenStream, function: TokenStream) -> TokenStream {
    // The function cannot stand alone, since `signature!` exists only through this macro.
    or_with_item(
        arg_map::expand(options.into(), function.into()),
        TokenStream::new(),
    )
}

/// Checks a function against an op's kernel, and registers it for a backend.
#[proc_macro_attribute]
pub fn kernel(options: TokenStream, function: TokenStream) -> TokenStream {
    register(Role::Kernel, options, function)
}

/// Checks a function against an op's `infer_meta`, and registers it.
#[proc_macro_attribute]
pub fn infer_meta(options: TokenStream, function: TokenStream) -> TokenStream {
    register(Role::InferMeta, options, function)
}

/// Checks a function against an op's arguments, and registers it as the op's rule for a target.
#[proc_macro_attribute]
pub fn lowering(options: TokenStream, function: TokenStream) -> TokenStream {
    register(Role::Op, options, function)
}

/// Gives a struct a parser and a printer as a type of a dialect, and registers it.
#[proc_macro_derive(DialectType, attributes(dialect_type))]
pub fn derive_dialect_type(item: TokenStream) -> TokenStream {
    or_with_item(
        syn::parse(item).and_then(derive_type::expand),
        TokenStream::new(),
    )
}

fn register(role: Role, options: TokenStream, function: TokenStream) -> TokenStream {
    let mut all = or_with_item(
        function::expand(role, options.into(), function.clone().into()),
        TokenStream::new(),
    );
    all.extend(function);
    all
}

/// A failed expansion keeps the user's item, so that one mistake gives one error.
fn or_with_item(
    expansion: syn::Result<proc_macro2::TokenStream>,
    item: TokenStream,
) -> TokenStream {
    expansion.map_or_else(
        |error| {
            [error.into_compile_error().into(), item]
                .into_iter()
                .collect()
        },
        Into::into,
    )
}
