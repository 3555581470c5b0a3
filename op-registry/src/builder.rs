//! What the typed builder calls of `#[ops(PATH, builders)]` are made of.
//!
//! That option adds a module `build` with a function per op. It takes what the op needs, and
//! gives a call with a setter for each thing that the op can do without:
//!
//! ```text
//! let y = build::conv(&x, &w).b(&bias).strides(&[2, 2]).build(&mut graph);
//! ```
//!
//! So a wrong attribute name or type does not compile. The calls work with any [`Builder`].

use crate::{OpType, Schema, Value};

/// A graph that takes new ops.
pub trait Builder {
    /// Its handle for a variable.
    type Value: Clone;

    /// Makes a variable for an output of the node that is added next.
    fn make_output(&mut self, op: &'static Schema) -> Self::Value;

    /// Appends a node. All of its inputs and outputs exist.
    fn add(&mut self, node: Node<Self::Value>);
}

/// One op for a [`Builder`]. Slots and attributes go by their saved names.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Node<V> {
    /// The op's definition.
    pub schema: &'static Schema,
    /// Its dialect, unless that is the default one.
    pub dialect: Option<&'static str>,
    /// The input slots that are filled.
    pub inputs: Vec<(&'static str, Vec<V>)>,
    /// The attributes that were set; the others keep their defaults.
    pub attrs: Vec<(&'static str, Value<'static>)>,
    /// The output slots that are filled.
    pub outputs: Vec<(&'static str, Vec<V>)>,
}

/// What generated code calls.
#[doc(hidden)]
impl<V: Clone> Node<V> {
    pub fn of<O: OpType>(dialect: Option<&'static str>) -> Self {
        Self {
            schema: O::schema(),
            dialect,
            inputs: Vec::new(),
            attrs: Vec::new(),
            outputs: Vec::new(),
        }
    }

    pub fn set_input<'a>(&mut self, slot: &'static str, values: impl IntoIterator<Item = &'a V>)
    where
        V: 'a,
    {
        self.inputs.retain(|(name, _)| *name != slot);
        let values: Vec<V> = values.into_iter().cloned().collect();
        if !values.is_empty() {
            self.inputs.push((slot, values));
        }
    }

    pub fn set_attr(&mut self, attr: &'static str, value: Value<'_>) {
        self.attrs.retain(|(name, _)| *name != attr);
        self.attrs.push((attr, value.into_owned()));
    }

    /// With no values, this asks for an optional output to be made.
    pub fn set_output<'a>(&mut self, slot: &'static str, values: impl IntoIterator<Item = &'a V>)
    where
        V: 'a,
    {
        self.outputs.retain(|(name, _)| *name != slot);
        let values = values.into_iter().cloned().collect();
        self.outputs.push((slot, values));
    }

    pub fn has_output(&self, slot: &str) -> bool {
        self.outputs.iter().any(|(name, _)| *name == slot)
    }

    /// The variables of an output slot, with new ones where fewer than `count` were given.
    pub fn fill_list<B>(&mut self, builder: &mut B, slot: &'static str, count: usize) -> Vec<V>
    where
        B: Builder<Value = V>,
    {
        let given = self.outputs.iter().position(|(name, _)| *name == slot);
        let mut values = given.map_or(Vec::new(), |at| self.outputs.remove(at).1);
        values.resize_with(count.max(values.len()), || builder.make_output(self.schema));
        if !values.is_empty() {
            self.outputs.push((slot, values.clone()));
        }
        values
    }

    pub fn fill<B: Builder<Value = V>>(&mut self, builder: &mut B, slot: &'static str) -> V {
        self.fill_list(builder, slot, 1).swap_remove(0)
    }
}
