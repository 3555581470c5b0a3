//! The procedural macros of `op-registry`. Use them through that crate.

mod arg_map;
mod builder;
mod derive_op;
mod derive_type;
mod function;
mod item;
mod manifest;
mod module;
mod options;
mod rewrite;
mod spec;
mod table;
mod tokens;

use function::Kind;
use proc_macro::TokenStream;

/// Fills a module with a struct for each op of a YAML file or folder, and registers them.
///
/// `#[ops("yaml/ops.yaml")] pub mod nn {}`. The path is absolute, or relative to the crate's
/// manifest. Each struct has `view(&desc)` and an accessor per attribute.
///
/// | Option | Meaning |
/// |---|---|
/// | `dialect = "name"` | Register in this dialect, not the default one |
/// | `only(a, b)` | Only the ops with these definition names |
/// | `builders` | Add a module `build`, with a typed call that adds each op to a graph |
/// | `warnings`, `deny_warnings` | Report the warnings about a Paddle folder, as warnings or as errors |
#[proc_macro_attribute]
pub fn ops(options: TokenStream, module: TokenStream) -> TokenStream {
    or_with_item(
        module::expand(options.into(), module.clone().into()),
        module,
    )
}

/// Checks a struct against an op's YAML, gives it `read`, and registers the op.
///
/// It needs `#[op(name = "clip", spec = "yaml/ops.yaml")]`, which may also have a `dialect`. The
/// struct has a field for each attribute, in any order.
#[proc_macro_derive(Op, attributes(op))]
pub fn derive_op(item: TokenStream) -> TokenStream {
    let item = syn::parse_macro_input!(item as syn::DeriveInput);
    or_with_item(derive_op::expand(&item), derive_op::fallback(&item).into())
}

/// Registers a hand-written argument map.
///
/// `#[arg_map(nn::Add)] fn add(op: nn::Add<'_>) -> Result<Mapping>`. In the body,
/// `signature!(kernel(INPUTS; ATTRIBUTES) -> OUTPUTS)` is a `Mapping`, `input!(Slot)` and
/// `output!(Slot)` say what a slot holds, and `desc!()` is the saved op. Names are saved names, and
/// are checked at compile time unless the option `undeclared(...)` lists them.
#[proc_macro_attribute]
pub fn arg_map(options: TokenStream, function: TokenStream) -> TokenStream {
    // The function cannot stand alone, since `signature!` exists only through this macro.
    or_with_item(
        arg_map::expand(options.into(), function.into()),
        TokenStream::new(),
    )
}

/// Checks a function against an op's kernel, and registers it for a backend.
///
/// `#[kernel(nn::Scale, backend = Cpu)]`. The function takes the backend's context if it wants it,
/// then the kernel's inputs and attributes by name and in order, and returns its outputs.
///
/// | Option | Meaning |
/// |---|---|
/// | `dtypes(f32, f64)` | The dtypes that it serves, each standing for its one type parameter; by default any |
/// | `layout = NHWC` | The layout that it needs; by default any |
/// | `name = scale_sr` | Which of the op's kernels; by default the one named like the function, or else the first |
#[proc_macro_attribute]
pub fn kernel(options: TokenStream, function: TokenStream) -> TokenStream {
    register(Kind::Kernel, options, function)
}

/// Checks a function against an op's `infer_meta`, and registers it.
///
/// `#[infer_meta(nn::Scale)]`. The function is written as a kernel is, over `TensorMeta`, and serves
/// every op that names the same `infer_meta.func`. With `over = Type` it is written over that type,
/// such as one that also follows a tensor's elements.
#[proc_macro_attribute]
pub fn infer_meta(options: TokenStream, function: TokenStream) -> TokenStream {
    register(Kind::InferMeta, options, function)
}

/// Checks a function against an op's arguments, and registers it as the op's rule for a target.
///
/// `#[lowering(nn::Relu, nn::Tanh, target = Onnx)]`. The function is written as a kernel is, and
/// takes all arguments of each op that it names.
#[proc_macro_attribute]
pub fn lowering(options: TokenStream, function: TokenStream) -> TokenStream {
    register(Kind::Lowering, options, function)
}

/// Checks a function against an op's arguments, and registers it as what the op is in terms of others.
///
/// `#[decomposition(nn::Silu)] fn silu(g: &mut Builder, x: &Val) -> Val`, with the types of
/// `op_model::rewrite`. A backend or target that lacks the op gets the ops that this builds.
#[proc_macro_attribute]
pub fn decomposition(options: TokenStream, function: TokenStream) -> TokenStream {
    register(Kind::Decomposition, options, function)
}

/// Registers the gradient of an op whose YAML gives it none.
///
/// `#[gradient(nn::Sin)] fn sin(g: &mut GradientBuilder, x: &Variable, out_grad: &Variable) -> Variable`.
/// The function takes the inputs, the gradients of the outputs and the attributes, and gives the
/// gradients of the inputs.
#[proc_macro_attribute]
pub fn gradient(options: TokenStream, function: TokenStream) -> TokenStream {
    register(Kind::Gradient, options, function)
}

/// Checks a pattern of ops against their YAML, and registers a function that replaces it.
///
/// `#[rewrite(pass = "fuse", nn::Relu(x = nn::Add(x, y)))]`. The function takes `g: &mut Builder`,
/// then in any order a `Matched<nn::Add>` for each op whose attributes it reads, and the tensors
/// that the pattern names. It gives the new results of the outermost op, or `None` to decline.
///
/// | In an op's brackets | Meaning |
/// |---|---|
/// | `x` | The input `x` is the parameter `x` |
/// | `x = a` | It is the parameter `a`. Two inputs of one name must be the same tensor. |
/// | `x = nn::Add(..)`, `x = a @ nn::Add(..)` | It is the first result of such an op, and nothing else reads that op's results |
#[proc_macro_attribute]
pub fn rewrite(options: TokenStream, function: TokenStream) -> TokenStream {
    let mut all = or_with_item(
        rewrite::expand(options.into(), function.clone().into()),
        TokenStream::new(),
    );
    all.extend(function);
    all
}

/// Gives a struct a parser and a printer as a type of a dialect, and registers it.
///
/// With `#[dialect_type("lab.pair")]`, `Pair(1, 2)` is `!lab.pair<1, 2>`. The struct must implement
/// `Debug`, and each field `TypeParam`.
#[proc_macro_derive(DialectType, attributes(dialect_type))]
pub fn derive_dialect_type(item: TokenStream) -> TokenStream {
    or_with_item(
        syn::parse(item).and_then(derive_type::expand),
        TokenStream::new(),
    )
}

fn register(kind: Kind, options: TokenStream, function: TokenStream) -> TokenStream {
    let mut all = or_with_item(
        function::expand(kind, options.into(), function.clone().into()),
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
