//! Every rule is given operands and attributes that make no sense. None may panic.

use crate::{bytes, lower};
use op_model::{HostTensor, Op, VarId, Variable, builder::GraphBuilder};
use op_onnx::Onnx;
use op_registry::{AttrType, DataType, Registry, Schema, Value, spec::Attr};

/// A seeded xorshift generator.
struct Dice(u64);

impl Dice {
    fn below(&mut self, end: usize) -> usize {
        self.0 ^= self.0 << 13;
        self.0 ^= self.0 >> 7;
        self.0 ^= self.0 << 17;
        (self.0 >> 32) as usize % end
    }

    /// The first choices come up most, so that rules get past their first checks.
    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        let end = 1 + self.below(choices.len());
        choices[self.below(end)]
    }

    fn int(&mut self) -> i32 {
        self.pick(&[1, 2, 0, -1, 3, 4, -2, 7, -5, i32::MAX, i32::MIN])
    }

    fn long(&mut self) -> i64 {
        let small = self.int().into();
        self.pick(&[small, small, small, i64::MAX, i64::MIN])
    }

    fn list<T>(&mut self, mut one: impl FnMut(&mut Self) -> T) -> Vec<T> {
        (0..self.pick(&[2, 1, 4, 3, 0, 6]))
            .map(|_| one(self))
            .collect()
    }

    fn dtype(&mut self) -> DataType {
        use DataType::{Bool, F16, F32, I32, I64};
        let any = DataType::ALL[self.below(DataType::ALL.len())];
        self.pick(&[F32, F32, I64, I32, Bool, F16, any])
    }

    fn value(&mut self, attr: &Attr) -> Option<Value<'static>> {
        if let Some(choices) = &attr.choices {
            return Some(
                choices.values[self.below(choices.values.len())]
                    .clone()
                    .into(),
            );
        }
        let float =
            |dice: &mut Self| dice.pick(&[0.5, 2.0, 0.0, -1.0, 1e30, f32::INFINITY, f32::NAN]);
        Some(match attr.ty {
            AttrType::Bool => (self.below(2) == 0).into(),
            AttrType::Int | AttrType::Scalar => self.int().into(),
            AttrType::Long => self.long().into(),
            AttrType::Float | AttrType::Double => float(self).into(),
            AttrType::Ints | AttrType::Scalars => self.list(Self::int).into(),
            AttrType::Longs | AttrType::IntArray => self.list(Self::long).into(),
            AttrType::Floats | AttrType::Doubles => self.list(float).into(),
            AttrType::DataType => self.dtype().into(),
            AttrType::Str => String::new().into(),
            _ => return None,
        })
    }

    fn tensor(&mut self, builder: &mut GraphBuilder) -> VarId {
        if self.below(5) == 0 {
            let values = self.list(Self::long);
            let tensor = HostTensor::from_elements(DataType::I64, [values.len()], &values);
            return builder.constant(tensor.unwrap());
        }
        let sizes = [
            Some(4),
            Some(2),
            None,
            Some(1),
            Some(0),
            Some(i32::MAX as usize),
        ];
        let shape: Vec<_> = (0..self.pick(&[4, 2, 1, 3, 0, 5]))
            .map(|_| self.pick(&sizes))
            .collect();
        builder.input(Variable::tensor("x", self.dtype(), shape))
    }

    fn op(&mut self, schema: &Schema, builder: &mut GraphBuilder) -> Op {
        let mut op = Op::new(&schema.saved);
        for slot in schema.saved_inputs() {
            if !slot.optional || self.below(4) == 0 {
                let count = if slot.list { self.pick(&[1, 2, 4]) } else { 1 };
                op = op.with_input(&slot.saved, (0..count).map(|_| self.tensor(builder)));
            }
        }
        for attr in &schema.attrs {
            if (attr.default.is_none() || self.below(3) == 0)
                && let Some(value) = self.value(attr)
            {
                op = op.with_attr(&attr.saved, value);
            }
        }
        for slot in &schema.outputs {
            let count = if slot.list { self.pick(&[2, 1, 3]) } else { 1 };
            op = op.with_output(&slot.saved, (0..count).map(|_| builder.variable("y")));
        }
        op
    }
}

#[test]
fn no_rule_panics() {
    let rounds = std::env::var("OPREG_FUZZ_ROUNDS").map_or(60, |text| text.parse().unwrap());
    let (registry, mut dice) = (Registry::global(), Dice(0x9e37_79b9_7f4a_7c15));
    let (mut converted, mut refused, mut panicked) = (0, 0, Vec::new());
    for known in registry
        .ops()
        .filter(|op| registry.has_lowering::<Onnx>(op))
    {
        for _ in 0..rounds {
            let mut builder = GraphBuilder::new();
            let op = dice.op(known.schema(), &mut builder);
            let first = builder.push(op).writes()[0];
            let (graph, opset) = (builder.finish([first]), 11 + dice.below(11) as u32);
            let convert =
                std::panic::AssertUnwindSafe(|| lower(&graph, opset).map(|model| bytes(&model)));
            match std::panic::catch_unwind(convert) {
                Ok(Ok(_)) => converted += 1,
                Ok(Err(_)) => refused += 1,
                Err(_) => panicked.push(&known.schema().saved),
            }
        }
    }
    println!("{converted} converted, {refused} refused");
    panicked.dedup();
    assert!(panicked.is_empty(), "{panicked:?}");
    assert!(converted > refused / 2 && refused > converted / 10);
}
