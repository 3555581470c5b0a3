//! Turns operands back into the attributes that they stand for.
//!
//! This waits until every variable is written once, since a `full` that a loop later overwrites
//! in place is no constant.

use crate::import::draft::add_attribute_operand;
use foldhash::{HashMap, HashSet};
use op_model::{BlockId, Graph, Name, Op, Slot, VarId, limits};
use op_registry::spec::Attr;
use op_registry::{AttrType, DataType, Scalar, Value};
use smol_str::format_smolstr;

/// An attribute that an op is given as an operand, which waits in a slot of its own.
pub(super) struct AttrOperand<'s> {
    pub(super) block: BlockId,
    pub(super) op: usize,
    pub(super) attr: &'s Attr,
}

impl AttrOperand<'_> {
    pub(super) fn slot(&self) -> Name {
        format_smolstr!("%{}", self.attr.name)
    }
}

/// The elements of each small constant.
type Constants = HashMap<VarId, Vec<Scalar>>;

pub(super) fn settle(graph: &mut Graph, operands: &[AttrOperand]) {
    let constants: Constants = graph
        .all_ops()
        .filter_map(|op| constant(&op).map(|elements| (op.writes()[0], elements)))
        .collect();
    let mut folded = HashSet::default();
    for operand in operands {
        let (slot, attr) = (operand.slot(), operand.attr);
        let inputs = &mut graph[operand.block].ops[operand.op].inputs;
        let Some(position) = inputs.iter().position(|input| input.name == slot) else {
            continue;
        };
        let variables = inputs.remove(position).variables;
        if let Some(value) = fold(attr.ty, &variables, &constants) {
            (graph[operand.block].ops[operand.op].attrs).set(attr.saved.as_str(), value);
            folded.extend(variables);
        } else {
            give_tensors(&mut graph[operand.block].ops[operand.op], attr, &variables);
        }
    }
    graph.remove_dead_ops(|op| {
        op.blocks.is_empty() && op.writes().first().is_some_and(|id| folded.contains(id))
    });
}

/// The elements that a `full` or `full_int_array` makes, if they could be an attribute.
fn constant(op: &Op) -> Option<Vec<Scalar>> {
    let is_full = op.op_type == "fill_constant";
    if !(is_full || op.op_type == "full_int_array") || !op.inputs.is_empty() {
        return None;
    }
    let attr = |name, ty| op.attrs.get(name)?.coerce(ty).ok();
    let is_single = matches!(attr("shape", AttrType::Longs), Some(Value::Longs(shape)) if matches!(*shape, [] | [1]));
    let (Value::Int(dtype), Value::Scalars(values)) = (
        attr("dtype", AttrType::DataType)?,
        attr("value", AttrType::Scalars)?,
    ) else {
        return None;
    };
    let convert: fn(&Scalar) -> Scalar = match DataType::from_number(dtype)? {
        DataType::Bool => |value| Scalar::Bool(value.to_bool()),
        DataType::I32 | DataType::I64 => |value| Scalar::Int(value.to_i64()),
        DataType::F32 => |value| Scalar::from(value.to_f64() as f32),
        DataType::F64 => |value| Scalar::Float(value.to_f64()),
        _ => return None,
    };
    let usable = op.writes().len() == 1 && (is_single || !is_full) && values.len() <= limits::RANK;
    usable.then(|| values.iter().map(convert).collect())
}

fn fold(ty: AttrType, variables: &[VarId], constants: &Constants) -> Option<Value<'static>> {
    let mut elements = Vec::new();
    for id in variables {
        let part = constants.get(id)?;
        // Each tensor of a list is one element.
        if variables.len() > 1 && part.len() != 1 {
            return None;
        }
        elements.extend_from_slice(part);
    }
    match (ty, &elements[..]) {
        (AttrType::IntArray, _) => {
            let integers: Vec<_> = elements.iter().map(|element| element.to_i64()).collect();
            Some(integers.into())
        }
        (_, &[Scalar::Int(integer)]) => Some(Value::Long(integer)),
        (_, &[scalar]) => Some(Value::Scalar(scalar)),
        _ => None,
    }
}

/// Puts the tensors in the attribute's slot, or else in slots that its value names.
fn give_tensors(op: &mut Op, attr: &Attr, variables: &[VarId]) {
    let declared = if variables.len() == 1 {
        &attr.tensor
    } else {
        &attr.tensor_list
    };
    if let Some(slot) = declared {
        return op.inputs.push(Slot::new(slot, variables.iter().copied()));
    }
    let slots = variables
        .iter()
        .enumerate()
        .map(|(index, &id)| add_attribute_operand(op, &attr.saved, index, id));
    let value = match <[_; 1]>::try_from(slots.collect::<Vec<_>>()) {
        Ok([slot]) => Value::Var(slot.into()),
        Err(slots) => Value::Vars(slots.into()),
    };
    op.attrs.set(attr.saved.as_str(), value);
}
