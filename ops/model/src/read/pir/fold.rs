//! Turns operands back into the attributes that they stand for.
//!
//! This waits until every variable is written once, since a `full` that a loop later overwrites
//! in place is no constant.

use crate::{BlockId, Graph, Name, Op, Slot, VarId, limits};
use foldhash::{HashMap, HashSet};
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
            let named = variables.iter().map(|&id| (graph[id].name().clone(), id));
            let named = named.collect();
            give_tensors(&mut graph[operand.block].ops[operand.op], attr, named);
        }
    }
    remove_unread(graph, folded);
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

/// Puts the tensors in the attribute's slot, or else stores their names as its value.
fn give_tensors(op: &mut Op, attr: &Attr, variables: Vec<(Name, VarId)>) {
    let (slot, names) = match &variables[..] {
        [(name, _)] => (&attr.tensor, Value::Var(name.as_str().into())),
        list => {
            let names = list.iter().map(|(name, _)| name.to_string());
            (&attr.tensor_list, Value::Vars(names.collect()))
        }
    };
    match slot {
        Some(slot) => (op.inputs).push(Slot::new(slot, variables.iter().map(|&(_, id)| id))),
        None => {
            op.attrs.set(attr.saved.as_str(), names);
            op.named_variables.extend(variables);
        }
    }
}

/// Removes the ops that make these variables, unless something still reads them.
fn remove_unread(graph: &mut Graph, mut variables: HashSet<VarId>) {
    let results = graph
        .blocks()
        .flat_map(|(_, block)| &block.results)
        .copied();
    for id in graph.all_ops().flat_map(|op| op.reads()).chain(results) {
        variables.remove(&id);
    }
    let blocks: Vec<_> = graph.blocks().map(|(id, _)| id).collect();
    for block in blocks {
        let is_unread = |op: &Op| op.writes().first().is_some_and(|id| variables.contains(id));
        graph[block].ops.retain(|op| !is_unread(op));
    }
}
