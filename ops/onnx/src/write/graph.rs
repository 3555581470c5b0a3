//! ONNX's messages for graphs, nodes and tensors. The numbers are their fields in `onnx.proto`.

use super::wire::Message;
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
                out.nest(5, |out| self.tensor(out, variable.name(), value));
            }
        }
    }

    fn block(&self, out: &mut Message, block: BlockId) {
        for op in self.graph.ops(block) {
            out.nest(1, |out| self.node(out, op));
        }
        out.text(2, &format!("block{}", block.index()));
        for &id in &self.graph[block].arguments {
            out.nest(11, |out| self.value_info(out, id));
        }
        for &id in &self.graph[block].results {
            out.nest(12, |out| self.value_info(out, id));
        }
    }

    fn node(&self, out: &mut Message, op: OpRef<'_>) {
        let dialect = Registry::global().dialect("onnx");
        let registered = dialect.and_then(|dialect| dialect.get(&op.op_type));
        let schema = registered.expect("only ONNX ops are lowered to").schema();
        self.names(out, 1, &schema.inputs, |slot| op.input_variables(slot));
        self.names(out, 2, &schema.outputs, |slot| op.output_variables(slot));
        if let Some(&first) = op.writes().first() {
            let source = op.origin.as_ref().map_or("", |origin| &origin.op_type);
            out.text(3, &[source, self.graph[first].name()].join("/"));
        }
        out.text(4, &op.op_type);
        for attr in schema.all_attrs() {
            if let Some(value) = op.attrs.get(&attr.saved) {
                out.nest(5, |out| {
                    self.attribute(out.text(1, &attr.saved), attr.ty, value)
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

    fn attribute(&self, out: &mut Message, ty: AttrType, value: Value<'_>) {
        const TYPE: u64 = 20;
        match value {
            Value::Float(number) => out.float(2, number).int(TYPE, 1),
            Value::Bool(flag) => out.int(3, flag.into()).int(TYPE, 2),
            Value::Long(number) => out.int(3, number).int(TYPE, 2),
            Value::Int(number) if ty == AttrType::DataType => {
                let dtype = DataType::from_number(number).map_or(0, element_type);
                out.int(3, dtype).int(TYPE, 2)
            }
            Value::Str(text) => out.text(4, &text).int(TYPE, 3),
            Value::Block(index) => {
                let block = self
                    .graph
                    .block_id(index as usize)
                    .expect("a block of this graph");
                out.nest(6, |out| self.block(out, block)).int(TYPE, 5)
            }
            Value::Floats(list) => list
                .iter()
                .fold(out, |out, &n| out.float(7, n))
                .int(TYPE, 6),
            Value::Longs(list) => list.iter().fold(out, |out, &n| out.int(8, n)).int(TYPE, 7),
            Value::Strs(list) => list.iter().fold(out, |out, s| out.text(9, s)).int(TYPE, 8),
            _ => unreachable!("the ONNX dialect has no attribute of type {ty}"),
        };
    }

    fn value_info(&self, out: &mut Message, id: VarId) {
        let variable = &self.graph[id];
        let is_array = variable.kind == TensorKind::TensorArray;
        // The model's inputs are the graph's first variables.
        let is_input = id.index() < self.graph.inputs().len();
        let dim = |out: &mut Message, axis: usize, size: Option<usize>| match size {
            Some(size) => _ = out.int(1, size as i64),
            None if is_input => _ = out.text(2, &format!("{}.dim{axis}", variable.name())),
            None => {}
        };
        let tensor = |out: &mut Message| {
            out.int(1, variable.dtype.map_or(0, element_type));
            if let Some(shape) = variable.shape.as_ref().filter(|_| !is_array) {
                out.nest(2, |out| {
                    for (axis, &size) in shape.iter().enumerate() {
                        out.nest(1, |out| dim(out, axis, size));
                    }
                });
            }
        };
        let dense = |out: &mut Message| _ = out.nest(1, tensor);
        out.text(1, variable.name()).nest(2, |out| match is_array {
            true => _ = out.nest(4, |sequence| _ = sequence.nest(1, dense)),
            false => dense(out),
        });
    }

    fn tensor(&mut self, out: &mut Message, name: &str, value: &HostTensor) {
        for &size in value.shape() {
            out.int(1, size as i64);
        }
        out.int(2, element_type(value.dtype())).text(8, name);
        let bytes = value.bytes();
        let Some(file) = self
            .weights_file
            .filter(|_| bytes.len() >= SMALLEST_EXTERNAL)
        else {
            out.bytes(9, bytes);
            return;
        };
        let end = |(offset, bytes): &(u64, Bytes)| offset + bytes.len() as u64;
        let offset = self.external.last().map_or(0, end).next_multiple_of(PAGE);
        self.external.push((offset, bytes.clone()));
        let (offset, length) = (offset.to_string(), bytes.len().to_string());
        for (key, value) in [("location", file), ("offset", &offset), ("length", &length)] {
            out.nest(13, |entry| _ = entry.text(1, key).text(2, value));
        }
        out.int(14, 1);
    }
}
