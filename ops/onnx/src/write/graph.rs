//! ONNX's messages for graphs, nodes and tensors.

use super::{proto::*, wire::Message};
use bytes::Bytes;
use op_model::{BlockId, Graph, HostTensor, OpRef, VarId};
use op_registry::{
    DataType, Registry, TensorKind, Value,
    spec::{AttrType, Slot},
};

/// The types that an attribute of an ONNX op can be declared with.
pub(crate) const ATTRIBUTE_TYPES: [AttrType; 9] = {
    use AttrType::{Block, Bool, DataType, Float, Floats, Long, Longs, Str, Strs};
    [Block, Bool, DataType, Float, Floats, Long, Longs, Str, Strs]
};

/// Smaller tensors stay in the model, where shape inference can read them.
const SMALLEST_EXTERNAL: usize = 1024;
/// A runtime can map a weight into memory if it starts on a page.
const PAGE: u64 = 4096;

/// ONNX's number for a dtype.
fn element_type(dtype: DataType) -> i64 {
    match dtype {
        DataType::F32 => 1,
        DataType::U8 => 2,
        DataType::I8 => 3,
        DataType::U16 => 4,
        DataType::I16 => 5,
        DataType::I32 => 6,
        DataType::I64 => 7,
        DataType::Str => 8,
        DataType::Bool => 9,
        DataType::F16 => 10,
        DataType::F64 => 11,
        DataType::U32 => 12,
        DataType::U64 => 13,
        DataType::C64 => 14,
        DataType::C128 => 15,
        DataType::BF16 => 16,
        DataType::F8E4M3 => 17,
        DataType::F8E5M2 => 19,
    }
}

pub(super) struct Writer<'a> {
    graph: &'a Graph,
    weights_file: Option<&'a str>,
    pub(super) external: Vec<(u64, Bytes)>,
}

impl<'a> Writer<'a> {
    pub(super) fn new(graph: &'a Graph, weights_file: Option<&'a str>) -> Self {
        Self {
            graph,
            weights_file,
            external: Vec::new(),
        }
    }

    /// The main graph holds the constants of all blocks.
    pub(super) fn root(&mut self, out: &mut Message) {
        self.block(out, BlockId::ROOT);
        for (_, variable) in self.graph.variables() {
            if let Some(value) = &variable.value {
                out.nest(graph::INITIALIZER, |out| {
                    self.tensor(out, variable.name(), value)
                });
            }
        }
    }

    fn block(&self, out: &mut Message, block: BlockId) {
        for op in self.graph.ops(block) {
            out.nest(graph::NODE, |out| self.node(out, op));
        }
        out.text(graph::NAME, &format!("block{}", block.index()));
        for &id in &self.graph[block].arguments {
            out.nest(graph::INPUT, |out| self.value_info(out, id));
        }
        for &id in &self.graph[block].results {
            out.nest(graph::OUTPUT, |out| self.value_info(out, id));
        }
    }

    fn node(&self, out: &mut Message, op: OpRef<'_>) {
        let schema = op
            .definition(Registry::global())
            .expect("only ONNX ops are lowered to")
            .schema();
        self.names(out, node::INPUT, &schema.inputs, |slot| {
            op.input_variables(slot)
        });
        self.names(out, node::OUTPUT, &schema.outputs, |slot| {
            op.output_variables(slot)
        });
        if let Some(&first) = op.writes().first() {
            let source = op.origin.as_ref().map_or("", |origin| &origin.op_type);
            out.text(node::NAME, &[source, self.graph[first].name()].join("/"));
        }
        out.text(node::OP_TYPE, &op.op_type);
        for attr in schema.all_attrs() {
            if let Some(value) = op.attrs.get(&attr.saved) {
                out.nest(node::ATTRIBUTE, |out| {
                    self.attribute(out.text(attribute::NAME, &attr.saved), op, attr.ty, value)
                });
            }
        }
    }

    /// ONNX passes tensors by position. An empty name leaves one out, unless it is at the end.
    fn names<'o>(
        &self,
        out: &mut Message,
        field: u64,
        slots: &[Slot],
        filled: impl Fn(&str) -> &'o [VarId],
    ) {
        let last = slots
            .iter()
            .rposition(|slot| !filled(&slot.saved).is_empty());
        for slot in &slots[..last.map_or(0, |last| last + 1)] {
            if filled(&slot.saved).is_empty() {
                out.text(field, "");
            }
            for &id in filled(&slot.saved) {
                out.text(field, self.graph[id].name());
            }
        }
    }

    fn attribute(&self, out: &mut Message, op: OpRef<'_>, ty: AttrType, value: Value<'_>) {
        use attribute::TYPE;
        match value {
            Value::Float(number) => out
                .float(attribute::F, number)
                .int(TYPE, attribute_type::FLOAT),
            Value::Bool(flag) => out
                .int(attribute::I, flag.into())
                .int(TYPE, attribute_type::INT),
            Value::Long(number) => out.int(attribute::I, number).int(TYPE, attribute_type::INT),
            Value::Int(number) if ty == AttrType::DataType => {
                let dtype = DataType::from_number(number).map_or(0, element_type);
                out.int(attribute::I, dtype).int(TYPE, attribute_type::INT)
            }
            Value::Str(text) => out
                .text(attribute::S, &text)
                .int(TYPE, attribute_type::STRING),
            Value::Block(index) => {
                let block = op.blocks[index as usize];
                out.nest(attribute::G, |out| self.block(out, block))
                    .int(TYPE, attribute_type::GRAPH)
            }
            Value::Floats(list) => list
                .iter()
                .fold(out, |out, &n| out.float(attribute::FLOATS, n))
                .int(TYPE, attribute_type::FLOATS),
            Value::Longs(list) => list
                .iter()
                .fold(out, |out, &n| out.int(attribute::INTS, n))
                .int(TYPE, attribute_type::INTS),
            Value::Strs(list) => list
                .iter()
                .fold(out, |out, s| out.text(attribute::STRINGS, s))
                .int(TYPE, attribute_type::STRINGS),
            _ => unreachable!("the ONNX dialect has no attribute of type {ty}"),
        };
    }

    fn value_info(&self, out: &mut Message, id: VarId) {
        let variable = &self.graph[id];
        let is_array = variable.kind == TensorKind::TensorArray;
        // The model's inputs are the graph's first variables.
        let is_input = id.index() < self.graph.inputs().len();
        let dim = |out: &mut Message, axis: usize, size: Option<usize>| match size {
            Some(size) => _ = out.int(dimension::VALUE, size as i64),
            None if is_input => {
                _ = out.text(dimension::PARAM, &format!("{}.dim{axis}", variable.name()))
            }
            None => {}
        };
        let tensor = |out: &mut Message| {
            out.int(
                tensor_type::ELEM_TYPE,
                variable.dtype.map_or(0, element_type),
            );
            if let Some(shape) = variable.shape.as_ref().filter(|_| !is_array) {
                out.nest(tensor_type::SHAPE, |out| {
                    for (axis, &size) in shape.iter().enumerate() {
                        out.nest(shape::DIM, |out| dim(out, axis, size));
                    }
                });
            }
        };
        let dense = |out: &mut Message| _ = out.nest(value_type::TENSOR, tensor);
        out.text(value_info::NAME, variable.name())
            .nest(value_info::TYPE, |out| match is_array {
                true => {
                    _ = out.nest(value_type::SEQUENCE, |sequence| {
                        _ = sequence.nest(sequence_type::ELEM_TYPE, dense)
                    })
                }
                false => dense(out),
            });
    }

    fn tensor(&mut self, out: &mut Message, name: &str, value: &HostTensor) {
        for &size in value.shape() {
            out.int(tensor::DIMS, size as i64);
        }
        out.int(tensor::DATA_TYPE, element_type(value.dtype()))
            .text(tensor::NAME, name);
        let bytes = value.bytes();
        let Some(file) = self
            .weights_file
            .filter(|_| bytes.len() >= SMALLEST_EXTERNAL)
        else {
            out.bytes(tensor::RAW_DATA, bytes);
            return;
        };
        let end = |(offset, bytes): &(u64, Bytes)| offset + bytes.len() as u64;
        let offset = self.external.last().map_or(0, end).next_multiple_of(PAGE);
        self.external.push((offset, bytes.clone()));
        let (offset, length) = (offset.to_string(), bytes.len().to_string());
        for (key, value) in [("location", file), ("offset", &offset), ("length", &length)] {
            out.nest(tensor::EXTERNAL_DATA, |entry| {
                _ = entry.text(entry::KEY, key).text(entry::VALUE, value)
            });
        }
        out.int(tensor::DATA_LOCATION, data_location::EXTERNAL);
    }
}
