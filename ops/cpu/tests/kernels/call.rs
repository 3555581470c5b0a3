//! One op with its inputs, ready to run.

use op_cpu::{Cpu, DynTensor};
use op_model::{Executor, Op, Transfer, builder::GraphBuilder, rewrite::Builder};
use op_registry::{
    Position, Registry, Result, SavedOp, TensorMeta,
    spec::{Schema, Value},
};

#[derive(Clone, Debug)]
pub(crate) struct Call {
    /// The op's definition name.
    pub(crate) op: &'static str,
    /// The tensors in each input slot, by its saved name.
    pub(crate) inputs: Vec<(&'static str, Vec<DynTensor>)>,
    /// By saved name.
    pub(crate) attrs: Vec<(&'static str, Value<'static>)>,
    /// How many tensors each output slot has.
    pub(crate) outputs: Vec<usize>,
}

pub(crate) fn schema(op: &str) -> &'static Schema {
    Registry::global()
        .definition(op)
        .unwrap_or_else(|| panic!("there is no op `{op}`"))
        .schema()
}

impl Call {
    fn desc(&self) -> SavedOp {
        let mut desc = SavedOp::new(&schema(self.op).saved);
        for (slot, tensors) in &self.inputs {
            desc = desc.with_input(slot, tensors.iter().map(|x| ("input", x.dtype())));
        }
        for (slot, &count) in schema(self.op).outputs.iter().zip(&self.outputs) {
            desc = desc.with_output(&slot.saved, vec!["output"; count]);
        }
        self.attrs.iter().fold(desc, |desc, (name, value)| {
            desc.with_attr(name, value.clone())
        })
    }

    fn operands(&self, positions: &[Position]) -> Vec<&DynTensor> {
        let find = |position: &Position| match position {
            Position::Slot { name, index } => {
                &self
                    .inputs
                    .iter()
                    .rfind(|(slot, _)| slot == name)
                    .unwrap()
                    .1[*index]
            }
            other => panic!("no call names a variable, but {other:?} is wanted"),
        };
        positions.iter().map(find).collect()
    }

    /// The tensors that the kernel gives, in order.
    pub(crate) fn run(&self) -> Result<Vec<DynTensor>> {
        let registry = Registry::global();
        if registry
            .definition(self.op)
            .is_some_and(|op| registry.has_lowering::<Builder>(op))
        {
            return self.run_in_graph().map_err(op_registry::Error::other);
        }
        let call = registry.bind::<Cpu>(&self.desc())?;
        let results = call.run(&mut (), &self.operands(call.operands()))?;
        Ok(results.into_iter().flatten().collect())
    }

    /// The same for an op that has a decomposition, which only an executor applies.
    fn run_in_graph(&self) -> Result<Vec<DynTensor>, Box<dyn std::error::Error>> {
        let (mut builder, schema) = (GraphBuilder::new(), schema(self.op));
        let mut op = self
            .attrs
            .iter()
            .fold(Op::new(&*schema.saved), |op, (name, value)| {
                op.with_attr(name, value.clone())
            });
        for (slot, tensors) in self.inputs.iter().rev() {
            let hosts = tensors
                .iter()
                .map(Transfer::to_host)
                .collect::<Result<Vec<_>, _>>()?;
            op = op.with_input(slot, hosts.into_iter().map(|host| builder.constant(host)));
        }
        for (slot, &count) in schema.outputs.iter().zip(&self.outputs) {
            op = op.with_output(&slot.saved, (0..count).map(|_| builder.variable("output")));
        }
        let results = builder.push(op).writes();
        let graph = builder.finish(results);
        let outputs = Executor::<Cpu>::new(Registry::global(), &graph)?.run(&mut (), &[])?;
        Ok(outputs
            .iter()
            .map(DynTensor::from_host)
            .collect::<Result<_, _>>()?)
    }

    /// What the shape function says of the first result, with the sizes that `known` lets through.
    pub(crate) fn infer(
        &self,
        mut known: impl FnMut(usize) -> Option<usize>,
    ) -> Result<TensorMeta> {
        let call = Registry::global().bind_infer_meta(&self.desc())?;
        let meta = |x: &DynTensor| TensorMeta {
            dtype: x.dtype(),
            shape: x.shape().iter().map(|&size| known(size)).collect(),
        };
        let metas: Vec<_> = self
            .operands(call.operands())
            .into_iter()
            .map(meta)
            .collect();
        let mut results = call.run(&mut (), &metas.iter().collect::<Vec<_>>())?;
        Ok(results
            .remove(0)
            .expect("a shape function gives the first output"))
    }
}
