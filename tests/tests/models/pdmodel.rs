//! Writes `.pdmodel` and `.pdiparams` files.

use op_model::{Graph, HostTensor};
use op_registry::{DataType, SavedOp, Scalar, Value, Variable};
use std::collections::{BTreeMap, HashSet};

/// A protobuf message.
#[derive(Clone, Default)]
pub(crate) struct Proto(pub(crate) Vec<u8>);

impl Proto {
    fn varint(mut self, mut value: u64) -> Self {
        while value >= 0x80 {
            self.0.push(value as u8 | 0x80);
            value >>= 7;
        }
        self.raw(&[value as u8])
    }

    pub(crate) fn raw(mut self, bytes: &[u8]) -> Self {
        self.0.extend(bytes);
        self
    }

    pub(crate) fn int(self, field: u64, value: impl Into<i64>) -> Self {
        self.varint(field << 3).varint(value.into() as u64)
    }

    /// The start of a field that claims this many bytes.
    pub(crate) fn claim(self, field: u64, length: u64) -> Self {
        self.varint(field << 3 | 2).varint(length)
    }

    pub(crate) fn bytes(self, field: u64, bytes: impl AsRef<[u8]>) -> Self {
        self.claim(field, bytes.as_ref().len() as u64)
            .raw(bytes.as_ref())
    }

    fn double(self, field: u64, value: f64) -> Self {
        self.varint(field << 3 | 1).raw(&value.to_le_bytes())
    }
}

impl AsRef<[u8]> for Proto {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

pub(crate) fn proto() -> Proto {
    Proto::default()
}

/// An op from text such as `concat X=a,b -> Out=c:int64`. See [`Program::push`] for the types.
pub(crate) fn op(text: &str) -> SavedOp {
    let (inputs, outputs) = text.split_once("->").unwrap();
    let (name, inputs) = inputs.split_once(' ').unwrap();
    let slots = |text: &str| {
        let slots = text
            .split_whitespace()
            .map(|slot| slot.split_once('=').unwrap());
        let variables = |names: &str| names.split(',').map(Variable::from).collect();
        slots
            .map(|(slot, names)| (slot.to_owned(), variables(names)))
            .collect()
    };
    SavedOp {
        inputs: slots(inputs),
        outputs: slots(outputs),
        ..SavedOp::new(name)
    }
}

/// A `fill_constant` of one element.
pub(crate) fn full(name: &str, dtype: DataType, value: f32) -> SavedOp {
    op(&format!("fill_constant -> Out={name}:{dtype}"))
        .with_attr("shape", [1i64])
        .with_attr("dtype", dtype)
        .with_attr("value", value)
}

/// `x * scale + bias`.
pub(crate) fn scale(x: &str, out: &str, scale: f32, bias: f32) -> SavedOp {
    let op = op(&format!("scale X={x} -> Out={out}"));
    op.with_attr("scale", scale).with_attr("bias", bias)
}

#[derive(Default)]
struct Block {
    parent: Option<usize>,
    names: HashSet<String>,
    fields: Proto,
}

#[derive(Default)]
pub(crate) struct Program {
    blocks: Vec<Block>,
    current: usize,
    outputs: i32,
    versions: Proto,
    release: i64,
    pub(crate) weights: BTreeMap<String, HostTensor>,
}

impl Program {
    /// A program with the `float32` input `x`.
    pub(crate) fn new(shape: &[i64]) -> Self {
        let mut program = Self::default();
        program.blocks.push(Block::default());
        program.declare("feed", proto().int(1, 9), true);
        program.declare("fetch", proto().int(1, 10), true);
        program.input("x", DataType::F32, shape, 0);
        program
    }

    pub(crate) fn input(
        &mut self,
        name: &str,
        dtype: DataType,
        shape: &[i64],
        column: i32,
    ) -> &mut Self {
        self.declare(name, dense(dtype, shape), false);
        self.push(
            op("feed X=feed ->")
                .with_output("Out", [name])
                .with_attr("col", column),
        )
    }

    pub(crate) fn weight(&mut self, name: &str, value: HostTensor) -> &mut Self {
        self.declare(name, dense(value.dtype(), &signed(value.shape())), true);
        self.weights.insert(name.to_owned(), value);
        self
    }

    /// Declares a variable, with a dtype's name or `array`, in the current block.
    pub(crate) fn variable(&mut self, name: &str, ty: &str) -> &mut Self {
        let array = proto().bytes(1, tensor_desc(DataType::F32, &[]));
        let array = proto().int(1, 13).bytes(4, array);
        let ty = ty.parse().map_or(array, |dtype| dense(dtype, &[-1]));
        self.declare(name, ty, false);
        self
    }

    fn declare(&mut self, name: &str, ty: Proto, persistable: bool) {
        self.blocks[self.current].names.insert(name.to_owned());
        self.field(3, proto().bytes(1, name).bytes(2, ty).int(3, persistable));
    }

    /// Adds a field to the current block as it is.
    pub(crate) fn field(&mut self, number: u64, message: Proto) -> &mut Self {
        let fields = &mut self.blocks[self.current].fields;
        *fields = std::mem::take(fields).bytes(number, message);
        self
    }

    /// Adds an op, and declares its new outputs: as `float32`, or as the type after a colon.
    pub(crate) fn push(&mut self, mut op: SavedOp) -> &mut Self {
        for output in op.outputs.iter_mut().flat_map(|(_, slot)| slot) {
            let full = output.name.clone();
            let (name, ty) = full.split_once(':').unwrap_or((&full, "float32"));
            let mut blocks =
                std::iter::successors(Some(self.current), |&it| self.blocks[it].parent);
            if !blocks.any(|block| self.blocks[block].names.contains(name)) {
                self.variable(name, ty);
            }
            output.name = name.to_owned();
        }
        self.field(4, op_desc(&op))
    }

    /// Adds an op whose `sub_block` is what `body` writes.
    pub(crate) fn nest(&mut self, op: SavedOp, body: impl FnOnce(&mut Self)) -> &mut Self {
        let (parent, index) = (self.current, self.blocks.len());
        self.blocks.push(Block {
            parent: Some(parent),
            ..Block::default()
        });
        self.current = index;
        body(self);
        self.current = parent;
        self.push(op.with_attr("sub_block", Value::Block(index as i32)))
    }

    pub(crate) fn repeat_while(
        &mut self,
        condition: &str,
        body: impl FnOnce(&mut Self),
    ) -> &mut Self {
        self.nest(
            op(&format!("while Condition={condition} -> StepScopes=scopes")),
            body,
        )
    }

    pub(crate) fn only_if(&mut self, condition: &str, body: impl FnOnce(&mut Self)) -> &mut Self {
        let op = op(&format!(
            "conditional_block Cond={condition} -> Scope=scopes"
        ));
        self.nest(op.with_attr("is_scalar_condition", true), body)
    }

    pub(crate) fn fetch(&mut self, name: &str) -> &mut Self {
        self.outputs += 1;
        let fetch = op("fetch -> Out=fetch").with_input("X", [name]);
        self.push(fetch.with_attr("col", self.outputs - 1))
    }

    pub(crate) fn version(&mut self, op: &str, version: i32) -> &mut Self {
        let pair = proto().bytes(1, op).bytes(2, proto().int(1, version));
        self.versions = self.versions.clone().bytes(1, pair);
        self
    }

    /// Says which release saved it: 2.6.2 is 2,006,002.
    pub(crate) fn release(&mut self, release: i64) -> &mut Self {
        self.release = release;
        self
    }

    pub(crate) fn bytes(&self) -> Vec<u8> {
        let program = self
            .blocks
            .iter()
            .enumerate()
            .fold(proto(), |program, (index, block)| {
                let parent = block.parent.map_or(-1, |parent| parent as i64);
                program.bytes(
                    1,
                    proto()
                        .int(1, index as i64)
                        .int(2, parent)
                        .raw(&block.fields.0),
                )
            });
        let release = proto().int(1, self.release);
        program.bytes(4, release).bytes(5, &self.versions).0
    }

    pub(crate) fn weight_bytes(&self) -> Vec<u8> {
        self.weights.values().flat_map(saved_tensor).collect()
    }

    #[track_caller]
    pub(crate) fn graph(&self) -> Graph {
        let mut graph = Graph::parse(self.bytes()).unwrap();
        graph.read_weights(&self.weight_bytes()[..]).unwrap();
        graph
    }
}

fn signed(shape: &[usize]) -> Vec<i64> {
    shape.iter().map(|&size| size as i64).collect()
}

fn tensor_desc(dtype: DataType, shape: &[i64]) -> Proto {
    (shape.iter()).fold(proto().int(1, dtype.number()), |desc, &size| {
        desc.int(2, size)
    })
}

fn dense(dtype: DataType, shape: &[i64]) -> Proto {
    proto()
        .int(1, 7)
        .bytes(3, proto().bytes(1, tensor_desc(dtype, shape)))
}

/// What comes before a saved tensor's elements.
pub(crate) fn tensor_header(dtype: DataType, shape: &[i64]) -> Vec<u8> {
    let desc = tensor_desc(dtype, shape).0;
    [&[0; 16][..], &(desc.len() as u32).to_le_bytes(), &desc].concat()
}

pub(crate) fn saved_tensor(tensor: &HostTensor) -> Vec<u8> {
    [
        &tensor_header(tensor.dtype(), &signed(tensor.shape()))[..],
        tensor.bytes(),
    ]
    .concat()
}

pub(crate) fn op_desc(op: &SavedOp) -> Proto {
    let mut desc = proto();
    for (field, slots) in [(1, &op.inputs), (2, &op.outputs)] {
        for (name, variables) in slots {
            let slot = proto().bytes(1, name);
            desc = desc.bytes(
                field,
                variables
                    .iter()
                    .fold(slot, |slot, it| slot.bytes(2, &it.name)),
            );
        }
    }
    let attrs = op.attrs.iter();
    attrs.fold(desc.bytes(3, &op.op_type), |desc, (name, value)| {
        desc.bytes(4, attr(name, value))
    })
}

fn attr(name: &str, value: &Value) -> Proto {
    const TYPES: &str = "INT:3 FLOAT:4 STRING:5 INTS:6 FLOATS:7 STRINGS:8 BOOLEAN:10 BOOLEANS:11 \
        BLOCK:12 LONG:13 BLOCKS:14 LONGS:15 FLOAT64S:16 VAR:17 VARS:18 FLOAT64:19 SCALAR:20 SCALARS:21";
    let mut types = TYPES
        .split(' ')
        .map(|it| it.split_once(':').unwrap())
        .zip(0..);
    let ((_, field), ty) = types
        .find(|((name, _), _)| *name == value.stored_name())
        .unwrap();
    let field = field.parse().unwrap();
    let elements = value.elements().unwrap_or_else(|| vec![value.borrowed()]);
    let start = proto().bytes(1, name).int(2, ty);
    elements
        .into_iter()
        .fold(start, |attr, element| match element {
            Value::Bool(truth) => attr.int(field, truth),
            Value::Int(number) | Value::Block(number) => attr.int(field, number),
            Value::Long(number) => attr.int(field, number),
            Value::Float(number) => attr.varint(field << 3 | 5).raw(&number.to_le_bytes()),
            Value::Double(number) => attr.double(field, number),
            Value::Str(text) | Value::Var(text) => attr.bytes(field, text.as_bytes()),
            Value::Scalar(value) => attr.bytes(field, scalar(value)),
            list => unreachable!("{list} is no element"),
        })
}

fn scalar(value: Scalar) -> Proto {
    match value {
        Scalar::Bool(truth) => proto().int(1, 1).int(2, truth),
        Scalar::Float(number) => proto().int(1, 3).double(4, number),
        Scalar::Complex(real, imaginary) => proto()
            .int(1, 4)
            .bytes(5, proto().double(1, real).double(2, imaginary)),
        integer => proto().int(1, 2).int(3, integer.to_i64()),
    }
}
