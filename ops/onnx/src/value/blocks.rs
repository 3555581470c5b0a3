//! `If` and `Loop`, and the blocks that they run.

use crate::{Context, Val, onnx::build};
use op_model::{BlockId, Variable};
use op_registry::{Block, DataType};

impl Val {
    /// Paddle takes one element of any rank and dtype as a condition; ONNX takes a boolean scalar.
    pub(crate) fn truth(&self) -> Val {
        self.reshape(&[]).cast(DataType::Bool)
    }

    /// Its type, as a variable to declare another with.
    pub(crate) fn type_of(&self) -> Variable {
        let (variable, mut like) = (self.variable(), Variable::new("carried"));
        (like.kind, like.dtype) = (variable.kind, variable.dtype);
        like.shape = variable.shape.clone();
        like
    }

    /// The same tensor as the output of a node, which is what each output of a block must be.
    pub(crate) fn copy(&self) -> Val {
        build::identity(self).build(&mut self.context())
    }
}

fn attribute(block: BlockId) -> Block {
    Block(block.index() as i32)
}

impl Context {
    pub(crate) fn new_block(&self) -> BlockId {
        self.state_mut().builder.graph_mut().add_block()
    }

    /// Adds what `fill` builds to a block.
    pub(crate) fn within<T>(&self, block: BlockId, fill: impl FnOnce() -> T) -> T {
        let outer = self.state_mut().builder.enter(block);
        let filled = fill();
        self.state_mut().builder.enter(outer);
        filled
    }

    /// Adds an argument to the block that is being built.
    pub(crate) fn argument(&self, variable: Variable) -> Val {
        let id = self.state_mut().builder.input(variable);
        Val::new(self, id)
    }

    /// Adds a result to the block that is being built.
    fn give(&self, value: &Val) {
        let id = value.copy().id;
        let builder = &mut self.state_mut().builder;
        let block = builder.block();
        builder.graph_mut()[block].results.push(id);
    }

    fn declared(&self, values: Vec<Val>, types: &[Variable]) -> Vec<Val> {
        for (value, like) in values.iter().zip(types) {
            let mut state = self.state_mut();
            let variable = &mut state.builder.graph_mut()[value.id];
            (variable.kind, variable.dtype) = (like.kind, like.dtype);
            variable.shape = like.shape.clone();
        }
        values
    }

    /// Ends two blocks with their values, and adds the `If` that runs one of them.
    pub(crate) fn choose(
        &self,
        condition: &Val,
        blocks: [BlockId; 2],
        values: &[Vec<Val>; 2],
        types: &[Variable],
    ) -> Vec<Val> {
        for (block, values) in blocks.into_iter().zip(values) {
            self.within(block, || values.iter().for_each(|value| self.give(value)));
        }
        let [then, otherwise] = blocks.map(attribute);
        let call = build::r#if(condition, then, otherwise, types.len());
        self.declared(call.build(&mut self.clone()), types)
    }

    /// Runs only what one of two functions builds. Their results are of one type.
    pub(crate) fn branch(
        &self,
        condition: &Val,
        then: impl FnOnce() -> Val,
        otherwise: impl FnOnce() -> Val,
    ) -> Val {
        let blocks = [self.new_block(), self.new_block()];
        let values = [
            self.within(blocks[0], then),
            self.within(blocks[1], otherwise),
        ];
        let like = values[0].type_of();
        self.choose(condition, blocks, &values.map(|value| vec![value]), &[like])
            .swap_remove(0)
    }

    /// Builds a loop's body, and gives the values that it carries on. `fill` takes the round and
    /// the carried values, and gives the next condition and the next values.
    pub(crate) fn loop_body(
        &self,
        types: &[Variable],
        fill: impl FnOnce(Val, Vec<Val>) -> Vec<Val>,
    ) -> (BlockId, Vec<Val>) {
        let block = self.new_block();
        let next = self.within(block, || {
            let scalar = |name, dtype| self.argument(Variable::tensor(name, dtype, [0; 0]));
            let round = scalar("round", DataType::I64);
            scalar("goes_on", DataType::Bool);
            let mut next = fill(
                round,
                types
                    .iter()
                    .map(|like| self.argument(like.clone()))
                    .collect(),
            );
            self.give(&next.remove(0).truth());
            next.iter().for_each(|value| self.give(value));
            next
        });
        (block, next)
    }

    pub(crate) fn run_loop(
        &self,
        rounds: Option<&Val>,
        condition: &Val,
        initial: &[Val],
        body: BlockId,
        types: &[Variable],
    ) -> Vec<Val> {
        let call = build::r#loop(attribute(body), types.len()).rounds(rounds);
        self.declared(
            call.condition(condition)
                .initial(initial)
                .build(&mut self.clone()),
            types,
        )
    }
}
