//! Lets the importer change each op, and put others around it.

use op_model::{Graph, Op, Role, Slot, VarId, Variable};
use op_registry::{AttrType, DataType, Value};
use std::mem::{replace, take};

/// One op that computes, while it is being restated. The ops that are added share its place in
/// the file, so that a message about one of them leads there.
pub(super) struct Editor<'a> {
    /// Its variables. The ops of the block that is being edited are not in it.
    pub(super) graph: &'a mut Graph,
    pub(super) op: &'a mut Op,
    before: Vec<Op>,
    after: Vec<Op>,
}

/// Calls `edit` for each op that computes.
pub(super) fn each_op(graph: &mut Graph, edit: impl Fn(&mut Editor)) {
    let blocks: Vec<_> = graph.blocks().map(|(id, _)| id).collect();
    for block in blocks {
        let mut ops = take(&mut graph[block].ops);
        let mut added = Vec::new();
        for (index, op) in ops.iter_mut().enumerate() {
            if op.role != Role::Kernel {
                continue;
            }
            let (before, after) = (Vec::new(), Vec::new());
            let mut editor = Editor {
                graph,
                op,
                before,
                after,
            };
            edit(&mut editor);
            if !(editor.before.is_empty() && editor.after.is_empty()) {
                added.push((index, editor.before, editor.after));
            }
        }
        if !added.is_empty() {
            let mut added = added.into_iter().peekable();
            for (index, op) in take(&mut ops).into_iter().enumerate() {
                let (_, before, after) = added.next_if(|it| it.0 == index).unwrap_or_default();
                ops.extend(before.into_iter().chain([op]).chain(after));
            }
        }
        graph[block].ops = ops;
    }
}

impl Editor<'_> {
    /// A stored attribute as `ty`; `None` if it is absent or is something else.
    pub(super) fn attr(&self, name: &str, ty: AttrType) -> Option<Value<'_>> {
        self.op.attrs.get(name)?.coerce(ty).ok()
    }

    /// Whether a stored attribute is true.
    pub(super) fn flag(&self, name: &str) -> bool {
        self.attr(name, AttrType::Bool) == Some(Value::Bool(true))
    }

    /// A stored number.
    pub(super) fn float(&self, name: &str) -> Option<f32> {
        match self.attr(name, AttrType::Float)? {
            Value::Float(value) => Some(value),
            _ => None,
        }
    }

    /// A stored string.
    pub(super) fn text(&self, name: &str) -> Option<String> {
        match self.attr(name, AttrType::Str)? {
            Value::Str(text) => Some(text.into_owned()),
            _ => None,
        }
    }

    /// A stored list of integers.
    pub(super) fn longs(&self, name: &str) -> Option<Vec<i64>> {
        match self.attr(name, AttrType::Longs)? {
            Value::Longs(values) => Some(values.into_owned()),
            _ => None,
        }
    }

    /// The first variable in an input slot.
    pub(super) fn input(&self, slot: &str) -> Option<VarId> {
        self.op.input_variables(slot).first().copied()
    }

    /// The declared dtype of the first variable in an input slot.
    pub(super) fn dtype(&self, slot: &str) -> Option<DataType> {
        self.graph[self.input(slot)?].dtype
    }

    /// Empties an input slot, and gives its first variable.
    pub(super) fn take_input(&mut self, slot: &str) -> Option<VarId> {
        let first = self.input(slot);
        self.op.inputs.retain(|it| it.name != slot);
        first
    }

    /// Runs `op` first, and gives the new variable in its slot `Out`, which has this dtype.
    pub(super) fn before(&mut self, op: Op, dtype: Option<DataType>) -> VarId {
        let mut result = Variable::new(op.op_type.clone());
        result.dtype = dtype;
        let result = self.graph.add_variable(result);
        self.before.push(self.placed(op, result));
        result
    }

    /// Passes the input in `slot` through the op that `make` builds on it, whose result has the
    /// input's dtype unless `dtype` is given.
    pub(super) fn through(
        &mut self,
        slot: &str,
        dtype: Option<DataType>,
        make: impl FnOnce(VarId) -> Op,
    ) {
        if let Some(x) = self.take_input(slot) {
            let changed = self.before(make(x), dtype.or(self.graph[x].dtype));
            self.op.inputs.push(Slot::new(slot, [changed]));
        }
    }

    /// Passes the result in `slot` through the op that `make` builds on it, after those of earlier
    /// calls. That op's slot `Out` takes the result's place. The variable that `make` gets has
    /// the result's dtype, unless `dtype` is given.
    pub(super) fn after(
        &mut self,
        slot: &str,
        dtype: Option<DataType>,
        make: impl FnOnce(VarId) -> Op,
    ) {
        let held = match self.after.last_mut() {
            Some(added) => added.outputs.first_mut(),
            None => self.op.outputs.iter_mut().find(|it| it.name == slot),
        };
        let Some(held) = held else { return };
        let mut inner = self.graph[held.variables[0]].clone();
        (inner.persistable, inner.shape, inner.dtype) = (false, None, dtype.or(inner.dtype));
        let inner = self.graph.add_variable(inner);
        let result = replace(&mut held.variables[0], inner);
        self.after.push(self.placed(make(inner), result));
    }

    fn placed(&self, op: Op, result: VarId) -> Op {
        let saved_index = self.op.saved_index;
        Op { saved_index, ..op }.with_output("Out", [result])
    }
}
