//! Tensor arrays, as ONNX sequences.

use super::walk::Walk;
use crate::{Val, onnx::build, problem::refuse};
use op_model::{ArrayOp, VarId};
use op_registry::{AnyTensor, DataType, Result, TensorKind};

fn position(index: &Val) -> Val {
    index.reshape(&[]).cast(DataType::I64)
}

fn length(array: &Val) -> Val {
    build::sequence_length(array).build(&mut array.context())
}

/// An index that may count from the end, counted from the front.
fn from_front(index: &Val, array: &Val) -> Val {
    let index = position(index);
    index.less(0).select(&(&index + length(array)), &index)
}

fn element(array: &Val, index: &Val) -> Val {
    build::sequence_at(array, index).build(&mut array.context())
}

impl Walk<'_> {
    pub(super) fn array(
        &mut self,
        op: ArrayOp,
        operands: &[VarId],
        results: &[VarId],
    ) -> Result<Vec<(VarId, Val)>> {
        let operands: Vec<_> = operands.iter().map(|&id| self.value(id)).collect();
        let is_array = |value: &Val| value.variable().kind == TensorKind::TensorArray;
        if (0..)
            .zip(&operands)
            .any(|(at, value)| is_array(value) != (at == 0))
        {
            refuse!("its first operand, and no other, must be a tensor array");
        }
        let values = match (op, &operands[..]) {
            (ArrayOp::New, []) => {
                let declared = results.first().and_then(|&id| self.source[id].dtype);
                vec![self.empty_array(declared.unwrap_or(DataType::F32))]
            }
            (ArrayOp::Copy, [array]) => vec![array.clone()],
            (ArrayOp::Length, [array]) => vec![length(array)],
            (ArrayOp::Read, [array, index]) => vec![element(array, &position(index))],
            (ArrayOp::Write, [array, index, value]) => vec![self.write(array, index, value)?],
            (ArrayOp::Pop, [array, index]) => {
                let index = position(index);
                let rest = build::sequence_erase(array).position(&index);
                vec![rest.build(&mut self.g), element(array, &index)]
            }
            (ArrayOp::Slice, [array, start, end]) => self.slice(array, start, end),
            (ArrayOp::Join { axis, stack }, [array]) => {
                let call = build::concat_from_sequence(array, axis.into()).new_axis(stack);
                vec![call.build(&mut self.g)]
            }
            _ => refuse!("it has {} operands", operands.len()),
        };
        Ok(results.iter().copied().zip(values).collect())
    }

    pub(super) fn empty_array(&self, dtype: DataType) -> Val {
        let array = build::sequence_empty(dtype).build(&mut self.g.clone());
        self.g.state_mut().empty_arrays.insert(array.id);
        array
    }

    pub(super) fn is_empty_array(&self, value: &Val) -> bool {
        self.g.state().empty_arrays.contains(&value.id)
    }

    /// ONNX cannot replace an element: insert the new one, and erase the old one if there is one.
    fn write(&mut self, array: &Val, index: &Val, value: &Val) -> Result<Val> {
        if self.is_empty_array(array) {
            let array = self.empty_array(value.dtype());
            return Ok(build::sequence_insert(&array, value).build(&mut self.g));
        }
        let ranks = array
            .known_dims()
            .map(|dims| (dims.len() as i64, value.rank()));
        if array.dtype() != value.dtype() || ranks.is_some_and(|(held, new)| held != new) {
            refuse!(
                "it puts {} into an array of {}",
                value.describe(),
                array.describe()
            );
        }
        let index = from_front(index, array);
        let call = build::sequence_insert(array, value).position(&index);
        let longer = call.build(&mut self.g);
        let blocks = [self.g.new_block(), self.g.new_block()];
        let replaced = self.g.within(blocks[0], || {
            let call = build::sequence_erase(&longer).position(&(&index + 1));
            call.build(&mut self.g.clone())
        });
        let (replaces, like) = (index.less(length(array)), longer.variable().clone());
        let values = [vec![replaced], vec![longer]];
        Ok(self
            .g
            .choose(&replaces, blocks, &values, &[like])
            .swap_remove(0))
    }

    fn slice(&mut self, array: &Val, start: &Val, end: &Val) -> Vec<Val> {
        let bound = |index| from_front(index, array).clip(0, length(array));
        let (start, end) = (bound(start), bound(end));
        let (empty, always) = (
            self.empty_array(array.dtype()),
            self.g.scalar(DataType::Bool, true),
        );
        let types = [array.variable().clone()];
        let (body, _) = self.g.loop_body(&types, |round, taken| {
            let next = element(array, &(round + &start));
            let longer = build::sequence_insert(&taken[0], &next).build(&mut self.g.clone());
            vec![always.clone(), longer]
        });
        let count = (end - &start).maximum(0);
        self.g
            .run_loop(Some(&count), &always, &[empty], body, &types)
    }
}
