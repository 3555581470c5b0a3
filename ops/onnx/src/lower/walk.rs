//! Applies the rule of each op, and goes on after one that fails.

use crate::{
    Context, Val,
    infer::dims_of,
    problem::{Cause, Problem},
};
use op_model::{BlockId, Graph, Name, Role, VarId, Variable};
use op_registry::{DataType, Registry, TensorKind};

/// One pass over the graph that is converted.
pub(super) struct Walk<'a> {
    pub(super) registry: &'a Registry,
    pub(super) source: &'a Graph,
    pub(super) g: Context,
    pub(super) problems: Vec<Problem>,
    /// How many more ops may be lowered before loops stop trying to keep their shapes.
    pub(super) budget: usize,
    /// What each variable of the source has become.
    values: Vec<Option<Val>>,
}

impl<'a> Walk<'a> {
    pub(super) fn new(registry: &'a Registry, source: &'a Graph, opset: u32) -> Self {
        let ops: usize = source.blocks().map(|(_, block)| block.ops.len()).sum();
        Self {
            registry,
            source,
            g: Context::over(Graph::new(), opset),
            problems: Vec::new(),
            budget: 8 * ops + 10_000,
            values: vec![None; source.variables().len()],
        }
    }

    pub(super) fn block(&mut self, block: BlockId) {
        for op in self.source.ops(block) {
            self.budget = self.budget.saturating_sub(1);
            self.g.state_mut().builder.set_origin(Some(op));
            let first_new = self.g.state().builder.graph().variables().len();
            let lowered = match &op.role {
                Role::Boundary => continue,
                Role::Kernel => self.kernel(op),
                Role::If | Role::While => self.control(op),
                Role::Array(array_op) => self.array(*array_op, &op.reads(), &op.writes()),
            };
            match lowered {
                Ok(results) => self.record(results, first_new),
                Err(error) => {
                    self.g.report(Cause::of_rule(error));
                    for id in op.writes() {
                        self.values[id.index()] = Some(self.as_declared(id));
                    }
                }
            }
            self.flush(&op.op_type, || op.to_string());
        }
    }

    /// Gives the causes found since the last call their place.
    pub(super) fn flush(&mut self, subject: &str, place: impl Fn() -> String) {
        let mut causes = std::mem::take(&mut self.g.state_mut().causes);
        // An op that is refused has one reason; the others follow from it.
        causes.sort_by_key(|cause| cause.opset.map(std::cmp::Reverse));
        causes.dedup_by_key(|cause| cause.opset.is_some());
        self.problems
            .extend(causes.into_iter().map(|cause| Problem {
                subject: subject.to_owned(),
                place: place(),
                cause,
            }));
    }

    fn record(&mut self, results: Vec<(VarId, Val)>, first_new: usize) {
        for (id, value) in results {
            let value = with_declared_rank(value, &self.source[id]);
            if value.id.index() >= first_new && value.value().is_none() {
                self.rename(&value, self.source[id].name());
            }
            self.define(id, value);
        }
    }

    pub(super) fn rename(&self, value: &Val, name: &Name) {
        self.g
            .state_mut()
            .builder
            .graph_mut()
            .rename(value.id, name.clone());
    }

    pub(super) fn define(&mut self, id: VarId, value: Val) {
        self.values[id.index()] = Some(value);
    }

    /// What a variable of the source has become.
    pub(super) fn value(&mut self, id: VarId) -> Val {
        let variable = &self.source[id];
        let reason = match &self.values[id.index()] {
            Some(value) => match self.g.state().unavailable.get(&value.id) {
                Some(reason) => *reason,
                None => return value.clone(),
            },
            None if variable.unset => return self.placeholder(variable),
            None if variable.value.is_some() => {
                let added = self
                    .g
                    .state_mut()
                    .builder
                    .graph_mut()
                    .add_variable(variable.clone());
                return self.values[id.index()]
                    .insert(Val::new(&self.g, added))
                    .clone();
            }
            None if variable.persistable => {
                self.lacks_weight(variable);
                let as_declared = self.as_declared(id);
                return self.values[id.index()].insert(as_declared).clone();
            }
            None => "its op's rule does not give it",
        };
        let name = variable.name().escape_debug();
        self.g
            .report(format!("`{name}` cannot be computed: {reason}"));
        self.as_declared(id)
    }

    fn lacks_weight(&mut self, weight: &Variable) {
        self.problems.push(Problem {
            subject: "weight".to_owned(),
            place: format!("weight `{}`", weight.name().escape_debug()),
            cause: "it has no value; the weights (`.pdiparams`) must lie beside the program".into(),
        });
    }

    /// What the program declares, in place of a value that could not be lowered.
    fn as_declared(&self, id: VarId) -> Val {
        let mut state = self.g.state_mut();
        let added = state
            .builder
            .graph_mut()
            .add_variable(self.source[id].clone());
        Val::new(&self.g, added)
    }

    /// Any value of a variable's dtype and rank.
    pub(super) fn placeholder(&self, like: &Variable) -> Val {
        let dtype = like.dtype.unwrap_or(DataType::F32);
        match like.kind {
            TensorKind::TensorArray => self.empty_array(dtype),
            _ => {
                let rank = like.shape.as_ref().map_or(0, Vec::len);
                self.g.scalar(dtype, 0).reshape(&vec![1; rank])
            }
        }
    }
}

/// Takes the declared rank where the nodes do not show one, and for a single number, which a
/// program may declare as `[]` or as `[1]`.
fn with_declared_rank(value: Val, declared: &Variable) -> Val {
    let Some(declared) = dims_of(declared).filter(|_| declared.kind == TensorKind::Dense) else {
        return value;
    };
    match (value.known_dims().as_deref(), &declared[..]) {
        (None, _) => value.with_dims(&vec![None; declared.len()]),
        (Some([]), [Some(1)]) => value.reshape(&[1]),
        (Some([Some(1)]), []) => value.reshape(&[]),
        _ => value,
    }
}
