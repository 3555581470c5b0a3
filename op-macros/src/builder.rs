//! The typed builder calls of `#[ops(PATH, builders)]`, as source text.

use op_spec::naming::identifier;
use op_spec::{Attr, AttrType, Schema, Slot};
use std::collections::HashSet;

/// The module `build`, with a function and a struct for each op.
pub(crate) fn source(schemas: &[&Schema], dialect: Option<&str>, krate: &str) -> String {
    let mut functions = Names::default();
    let call = |schema: &&Schema| Call::new(schema, krate).source(&mut functions, dialect);
    let calls: String = schemas.iter().map(call).collect();
    format!(
        "/// A typed call for each op, to add it to a graph.
        #[allow(clippy::all, clippy::pedantic, dead_code, non_camel_case_types, non_snake_case)]
        pub mod build {{ {calls} }}"
    )
}

/// The identifiers of one scope.
#[derive(Default)]
struct Names(HashSet<String>);

impl Names {
    /// The identifier for `name`, with underscores after it if that is taken.
    fn claim(&mut self, name: &str) -> String {
        let mut name = identifier(name);
        while !self.0.insert(name.clone()) {
            name = format!("{}_", name.trim_start_matches("r#"));
        }
        name
    }
}

/// One op's call. What the op needs is a parameter of its function, and the rest are setters.
struct Call<'a> {
    schema: &'a Schema,
    krate: &'a str,
    names: Names,
    params: String,
    /// The statements that pass the parameters to the node.
    body: String,
    setters: String,
    /// For each list of outputs, the field that holds its length.
    counts: Vec<String>,
}

impl<'a> Call<'a> {
    fn new(schema: &'a Schema, krate: &'a str) -> Self {
        Self {
            schema,
            krate,
            names: Names(["build", "call", "node"].map(String::from).into()),
            params: String::new(),
            body: String::new(),
            setters: String::new(),
            counts: Vec::new(),
        }
    }

    fn source(mut self, functions: &mut Names, dialect: Option<&str>) -> String {
        let (schema, krate) = (self.schema, self.krate);
        for slot in &schema.inputs {
            self.input(&slot.name, slot);
        }
        for attr in &schema.attrs {
            let operand = attr.tensor.is_some() || attr.tensor_list.is_some();
            self.attr(attr, attr.default.is_none() && !attr.optional && !operand);
        }
        for attr in &schema.extra_attrs {
            self.attr(attr, false);
        }
        for slot in &schema.saved_inputs()[schema.inputs.len()..] {
            let suffix = if slot.list { "tensors" } else { "tensor" };
            self.input(&format!("{}_{suffix}", slot.name), slot);
        }
        let (types, results, made) = self.outputs();

        let (function, op) = (functions.claim(&schema.name), &schema.rust_name);
        let Self {
            params,
            body,
            setters,
            counts,
            ..
        } = self;
        let fields: String = counts
            .iter()
            .map(|count| format!("{count}: usize,"))
            .collect();
        let counts = counts.join(",");
        format!(
            "/// Starts a call of [`{op}`](struct@super::{op}).
            pub fn {function}<'v, V: ::core::clone::Clone + 'v>({params}) -> self::{op}<V> {{
                #[allow(unused_mut)]
                let mut call = self::{op} {{
                    node: {krate}::builder::Node::of::<super::{op}>({dialect:?}), {counts}
                }};
                {body}
                call
            }}
            /// A call of [`{op}`](struct@super::{op}) that is not yet in a graph.
            #[must_use = \"`build` adds the op to a graph\"]
            pub struct {op}<V> {{ node: {krate}::builder::Node<V>, {fields} }}
            impl<V: ::core::clone::Clone> self::{op}<V> {{
                {setters}
                /// Adds the op, and gives its outputs without the intermediate ones.
                #[allow(unused_mut, unused_parens)]
                pub fn build(
                    mut self,
                    builder: &mut impl {krate}::builder::Builder<Value = V>,
                ) -> ({types}) {{
                    {made}
                    builder.add(self.node);
                    ({results})
                }}
            }}"
        )
    }

    /// A parameter or a setter. `set` is the call on the node, which takes `value`.
    fn argument(&mut self, name: &str, ty: &str, set: &str, required: bool, doc: &str) {
        let name = self.names.claim(name);
        if required {
            self.params += &format!("{name}: {ty},");
            self.body += &format!("{{ let value = {name}; call.node.{set}; }}");
        } else {
            let (param, lifetime) = match ty {
                "" => (String::new(), ""),
                _ if ty.contains("'v") => (format!("value: {ty}"), "<'v>"),
                _ => (format!("value: {ty}"), ""),
            };
            let bound = if lifetime.is_empty() {
                ""
            } else {
                "where V: 'v"
            };
            self.setters += &format!(
                "#[doc = {doc:?}]
                pub fn {name}{lifetime}(mut self, {param}) -> Self {bound} {{ self.node.{set}; self }}"
            );
        }
    }

    fn input(&mut self, name: &str, slot: &Slot) {
        let (ty, values) = tensors(slot.list, slot.optional);
        let set = format!("set_input({:?}, {values})", slot.saved);
        self.argument(name, ty, &set, !slot.optional, "Sets this input.");
    }

    fn attr(&mut self, attr: &Attr, required: bool) {
        let (ty, value) = attribute(attr, self.krate);
        let set = format!("set_attr({:?}, {}::Value::{value})", attr.saved, self.krate);
        self.argument(&attr.name, &ty, &set, required, "Sets this attribute.");
    }

    /// The types and names of what `build` gives, and the statements that make it.
    fn outputs(&mut self) -> (String, String, String) {
        let (mut types, mut results, mut made) = (Vec::new(), Vec::new(), String::new());
        for (index, slot) in self.schema.outputs.iter().enumerate() {
            let (name, saved) = (&slot.name, format!("{:?}", slot.saved));
            let (ty, values) = tensors(slot.list, false);
            let doc = "Writes this output to what exists, where otherwise it is made.";
            let set = format!("set_output({saved}, {values})");
            self.argument(&format!("giving_{name}"), ty, &set, false, doc);
            let (ty, make) = if slot.list {
                let count = self.names.claim(&format!("{name}_count"));
                self.params += &format!("{count}: usize,");
                let make = format!("self.node.fill_list(builder, {saved}, self.{count})");
                self.counts.push(count);
                ("::std::vec::Vec<V>", make)
            } else if slot.optional {
                let (set, doc) = (format!("set_output({saved}, [])"), "Asks for this output.");
                self.argument(&format!("with_{name}"), "", &set, false, doc);
                let make = format!(
                    "self.node.has_output({saved}).then(|| self.node.fill(builder, {saved}))"
                );
                ("::core::option::Option<V>", make)
            } else {
                ("V", format!("self.node.fill(builder, {saved})"))
            };
            made += &format!("let _output{index} = {make};");
            if !slot.intermediate {
                types.push(ty);
                results.push(format!("_output{index}"));
            }
        }
        (types.join(","), results.join(","), made)
    }
}

/// The type in which a slot's tensors are passed, and `value` as an iterator over them.
fn tensors(list: bool, optional: bool) -> (&'static str, &'static str) {
    match (list, optional) {
        (true, _) => ("impl ::core::iter::IntoIterator<Item = &'v V>", "value"),
        (_, true) => (
            "impl ::core::convert::Into<::core::option::Option<&'v V>>",
            "value.into()",
        ),
        (_, false) => ("&'v V", "[value]"),
    }
}

/// The type in which an attribute is passed, and `value` as a variant of `Value`.
fn attribute(attr: &Attr, krate: &str) -> (String, String) {
    if let Some(choices) = &attr.choices {
        return (
            format!("super::{}", choices.name),
            "from(value.as_str())".into(),
        );
    }
    let (ty, value) = match attr.ty {
        AttrType::Bool => ("bool", "from(value)"),
        AttrType::Int => ("i32", "from(value)"),
        AttrType::Long => ("i64", "from(value)"),
        AttrType::Float => ("f32", "from(value)"),
        AttrType::Double => ("f64", "from(value)"),
        AttrType::Str => ("&str", "from(value)"),
        AttrType::Bools => ("&[bool]", "from(value)"),
        AttrType::Ints => ("&[i32]", "from(value)"),
        AttrType::Longs | AttrType::IntArray => ("&[i64]", "from(value)"),
        AttrType::Floats => ("&[f32]", "from(value)"),
        AttrType::Doubles => ("&[f64]", "from(value)"),
        AttrType::Strs => (
            "&[&str]",
            "Strs(value.iter().map(|&text| text.into()).collect())",
        ),
        AttrType::Scalar => (
            "impl ::core::convert::Into<$::Scalar>",
            "Scalar(value.into())",
        ),
        AttrType::Scalars => ("&[$::Scalar]", "from(value)"),
        AttrType::DataType => ("$::DataType", "from(value)"),
        AttrType::Place => ("$::Place", "Int(value.0)"),
        AttrType::Block => ("$::Block", "Block(value.0)"),
    };
    (ty.replace('$', krate), value.into())
}
