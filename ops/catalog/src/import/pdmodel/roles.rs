//! Recognises the ops of a `.pdmodel` that are no kernels.

use crate::import::Result;
use crate::import::draft::{Draft, in_place_of};
use op_model::load::{ImportError, Part};
use op_model::{ArrayOp, BlockId, Op, Role, VarId};
use op_registry::{AttrType, TensorKind, Value};

/// Sets the role of every op. `blocks` are the file's, by number.
pub(super) fn assign(draft: &mut Draft, blocks: &[BlockId]) -> Result<()> {
    let mut roles = Roles {
        draft,
        blocks,
        claimed: vec![false; blocks.len()],
    };
    roles.claimed[0] = true;
    for &block in blocks {
        let mut ops = std::mem::take(&mut roles.draft.graph[block].ops);
        let outcome = ops.iter_mut().enumerate().try_for_each(|(index, op)| {
            if matches!(op.op_type.as_str(), "feed" | "fetch") {
                op.role = Role::Boundary;
            } else if let Some(restated) = roles.restated(op).map_err(|error| (index, error))? {
                *op = in_place_of(std::mem::take(op), restated);
            }
            Ok(())
        });
        roles.draft.graph[block].ops = ops;
        outcome.map_err(|(index, error): (_, ImportError)| {
            error.within(Part::Op(roles.draft.graph.op(block, index).place()))
        })?;
    }
    Ok(())
}

struct Roles<'a> {
    draft: &'a mut Draft,
    blocks: &'a [BlockId],
    /// Which blocks an op runs already. With one op for each, they form a tree.
    claimed: Vec<bool>,
}

impl Roles<'_> {
    fn restated(&mut self, op: &Op) -> Result<Option<Op>> {
        let input = |slot| one(op.input_variables(slot), slot);
        let output = |slot| one(op.output_variables(slot), slot);
        let array = |op, operands: &[VarId], results: &[VarId]| {
            Op::built_in(
                Role::Array(op),
                operands.iter().copied(),
                [],
                results.iter().copied(),
            )
        };
        Ok(Some(match op.op_type.as_str() {
            "while" => {
                let (condition, body) = (input("Condition")?, self.sub_block(op)?);
                self.draft.graph[body].results.push(condition);
                Op::built_in(Role::While, [condition], [body], [])
            }
            "conditional_block" | "conditional_block_infer" if flag(op, "is_scalar_condition")? => {
                Op::built_in(
                    Role::If,
                    [input("Cond")?],
                    [self.sub_block(op)?, self.draft.add_block()?],
                    [],
                )
            }
            "select_input" => match *op.input_variables("X") {
                [zero, one] => self
                    .draft
                    .select(input("Mask")?, one, zero, output("Out")?)?,
                _ => return Ok(None),
            },
            "write_to_array" => {
                let out = output("Out")?;
                array(ArrayOp::Write, &[out, input("I")?, input("X")?], &[out])
            }
            "read_from_array" => array(
                ArrayOp::Read,
                &[input("X")?, input("I")?],
                &[output("Out")?],
            ),
            "lod_array_length" => array(ArrayOp::Length, &[input("X")?], &[output("Out")?]),
            "tensor_array_to_tensor" => {
                let (axis, stack) = (integer(op, "axis")? as i32, flag(op, "use_stack")?);
                let mut results = vec![output("Out")?];
                results.extend(op.output_variables("OutIndex").first());
                array(ArrayOp::Join { axis, stack }, &[input("X")?], &results)
            }
            "assign" if self.is_array(op.input_variables("X")) => {
                array(ArrayOp::Copy, &[input("X")?], &[output("Out")?])
            }
            "slice" if self.is_array(op.input_variables("Input")) => {
                let (whole, out) = (input("Input")?, output("Out")?);
                let start = self.bound(op, "starts", ["StartsTensor", "StartsTensorList"])?;
                if self.is_array(&[out]) {
                    let end = self.bound(op, "ends", ["EndsTensor", "EndsTensorList"])?;
                    array(ArrayOp::Slice, &[whole, start, end], &[out])
                } else {
                    array(ArrayOp::Read, &[whole, start], &[out])
                }
            }
            _ => return Ok(None),
        }))
    }

    fn is_array(&self, variables: &[VarId]) -> bool {
        matches!(*variables, [id] if self.draft.graph[id].kind == TensorKind::TensorArray)
    }

    fn sub_block(&mut self, op: &Op) -> Result<BlockId> {
        let Some(Value::Block(index)) = op.attrs.get("sub_block") else {
            return Err("attribute `sub_block` names no block".into());
        };
        if std::mem::replace(&mut self.claimed[index as usize], true) {
            return Err(format!("block {index} is the root, or another op's").into());
        }
        Ok(self.blocks[index as usize])
    }

    /// One end of a slice: a tensor if there is one, else the attribute as a constant.
    fn bound(&mut self, op: &Op, attr: &str, slots: [&str; 2]) -> Result<VarId> {
        match slots
            .iter()
            .find_map(|slot| op.input_variables(slot).first())
        {
            Some(&tensor) => Ok(tensor),
            None => self.draft.index(integer(op, attr)?),
        }
    }
}

fn one(variables: &[VarId], slot: &str) -> Result<VarId> {
    match *variables {
        [only] => Ok(only),
        _ => Err(format!(
            "slot `{slot}` must hold one variable, and holds {}",
            variables.len()
        )
        .into()),
    }
}

/// An attribute's integer or the first of its list; zero if it is absent.
fn integer(op: &Op, name: &str) -> Result<i64> {
    match op
        .attrs
        .get(name)
        .map(|value| value.coerce(AttrType::Longs))
    {
        Some(Ok(Value::Longs(list))) => Ok(list.first().copied().unwrap_or(0)),
        Some(Err(mismatch)) => Err(format!("attribute `{name}` {mismatch}").into()),
        _ => Ok(0),
    }
}

fn flag(op: &Op, name: &str) -> Result<bool> {
    match op.attrs.get(name) {
        Some(Value::Bool(value)) => Ok(value),
        _ => Ok(integer(op, name)? != 0),
    }
}
