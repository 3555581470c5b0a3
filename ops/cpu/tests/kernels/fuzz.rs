//! Damaged calls give errors, never panics. `FUZZ_ROUNDS` sets how often each row is damaged.

use std::panic::{AssertUnwindSafe, catch_unwind};

use fastrand::Rng;
use op_cpu::{DynTensor, Tensor};
use op_registry::{
    DataType::{self, Bool, F16, F32, F64, I8, I32, I64, U8},
    Scalar,
    spec::{Attr, AttrType, Value},
};

use crate::{
    call::{Call, schema},
    table::rows,
};

const DTYPES: [DataType; 7] = [Bool, U8, I8, I32, I64, F32, F64];

struct Damage(Rng);

impl Damage {
    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.0.usize(..choices.len())]
    }

    fn integer(&mut self) -> i64 {
        match self.0.u8(..8) {
            0 => self.pick(&[i32::MAX.into(), i32::MIN.into(), i64::MAX, i64::MIN]),
            1 => self.0.i64(-5..0),
            _ => self.0.i64(0..4),
        }
    }

    /// No extreme is near the limit on elements, since a range up to there takes long to make.
    fn element(&mut self) -> i64 {
        match self.integer() {
            small @ -9..9 => small,
            large => large.saturating_mul(1 << 20),
        }
    }

    fn real(&mut self) -> f64 {
        match self.0.u8(..6) {
            0 => self.pick(&[
                f64::NAN,
                f64::INFINITY,
                f64::NEG_INFINITY,
                1e30,
                -1e30,
                1e-30,
            ]),
            1 => self.0.f64(),
            _ => self.element() as f64,
        }
    }

    fn tensor(&mut self, dtype: DataType, shape: &[usize]) -> DynTensor {
        let count = shape.iter().product();
        let tensor: DynTensor = match dtype {
            F32 | F64 => Tensor::new(shape, (0..count).map(|_| self.real()).collect())
                .unwrap()
                .into(),
            _ => Tensor::new(shape, (0..count).map(|_| self.element()).collect())
                .unwrap()
                .into(),
        };
        tensor.cast(dtype).unwrap()
    }

    fn changed(&mut self, x: &DynTensor) -> DynTensor {
        let (mut dtype, mut shape) = (x.dtype(), x.shape().to_vec());
        let at = self.0.usize(..=shape.len());
        match self.0.u8(..6) {
            0 => dtype = self.pick(&DTYPES),
            1 => shape.insert(at, self.0.usize(..3)),
            2 => shape.truncate(at),
            3 | 4 if at < shape.len() => shape[at] = self.0.usize(..5),
            _ => {}
        }
        self.tensor(dtype, &shape)
    }

    fn value(&mut self, attr: &Attr, old: Option<&Value<'_>>) -> Option<Value<'static>> {
        let old_len = old.and_then(Value::elements).map(|elements| elements.len());
        let len = old_len
            .filter(|_| self.0.u8(..4) > 0)
            .unwrap_or(self.0.usize(..5));
        Some(match attr.ty {
            AttrType::Bool => self.0.bool().into(),
            AttrType::Int | AttrType::Long => self.integer().into(),
            AttrType::Float | AttrType::Double => self.real().into(),
            AttrType::Scalar if self.0.bool() => Scalar::Int(self.integer()).into(),
            AttrType::Scalar => Scalar::Float(self.real()).into(),
            AttrType::Ints | AttrType::Longs | AttrType::IntArray => {
                (0..len).map(|_| self.integer()).collect::<Vec<_>>().into()
            }
            AttrType::Floats | AttrType::Doubles => {
                (0..len).map(|_| self.real()).collect::<Vec<_>>().into()
            }
            AttrType::DataType => self.pick(&[Bool, U8, I32, I64, F16, F32, F64]).into(),
            AttrType::Str => match &attr.choices {
                Some(choices) => self.0.choice(&choices.values)?.clone().into(),
                None => (0..2 * len)
                    .map(|_| self.pick(&["i", "j", "k", ",", "->", "...", "é"]))
                    .collect::<String>()
                    .into(),
            },
            _ => return None,
        })
    }

    fn apply(&mut self, call: &mut Call) -> Option<()> {
        let schema = schema(call.op);
        match self.0.u8(..10) {
            0..4 => {
                let attr = self.0.choice(&schema.attrs)?;
                let old = call
                    .attrs
                    .iter()
                    .rfind(|(name, _)| *name == attr.saved)
                    .map(|(_, value)| value);
                call.attrs.push((
                    &attr.saved,
                    self.value(attr, old.or(attr.default.as_ref()))?,
                ));
            }
            4..7 => {
                let x = self
                    .0
                    .choice(&mut call.inputs)
                    .and_then(|(_, tensors)| self.0.choice(tensors))?;
                *x = self.changed(x);
            }
            // A change to all inputs alike gets past the checks that they fit each other.
            7 => {
                let (from, to, dtype) = (self.0.usize(1..5), self.0.usize(..4), self.pick(&DTYPES));
                let retype = self.0.bool();
                for x in call.inputs.iter_mut().flat_map(|(_, tensors)| tensors) {
                    let shape: Vec<_> = x
                        .shape()
                        .iter()
                        .map(|&size| if size == from { to } else { size })
                        .collect();
                    *x = if retype {
                        self.tensor(dtype, x.shape())
                    } else {
                        self.tensor(x.dtype(), &shape)
                    };
                }
            }
            8 => {
                let tensors = &mut self.0.choice(&mut call.inputs)?.1;
                let last = tensors.pop()?;
                tensors.extend(std::iter::repeat_n(last, self.pick(&[0, 2])));
            }
            _ => {
                let optional = schema
                    .inputs
                    .iter()
                    .filter(|slot| slot.optional)
                    .map(|slot| &slot.saved);
                let stand_ins = schema
                    .attrs
                    .iter()
                    .flat_map(|attr| attr.tensor.iter().chain(&attr.tensor_list));
                let slot = self
                    .0
                    .choice(optional.chain(stand_ins).collect::<Vec<_>>())?;
                let (dtype, len) = (self.pick(&[I32, I64, F32]), self.0.usize(..4));
                call.inputs.push((slot, vec![self.tensor(dtype, &[len])]));
            }
        }
        Some(())
    }
}

/// Runs a call, checks its shape function against the result, and says whether it had one.
fn exercise(call: &Call, random: &mut Rng) -> bool {
    let result = call.run();
    // Which axes `squeeze` drops, and what a 0 means to `reshape`, depend on the sizes themselves.
    let inferred = call
        .infer(|size| Some(size).filter(|_| call.op == "squeeze" || size == 0 || random.bool()));
    // A hand-written mapping may pass over a tensor that stands in for an attribute.
    let schema = schema(call.op);
    let is_declared = |slot: &str| schema.inputs.iter().any(|input| input.saved == slot);
    let reads_alike =
        !schema.manual_mapping || call.inputs.iter().all(|(slot, _)| is_declared(slot));
    if let (Ok([result, ..]), Ok(inferred), true) = (result.as_deref(), inferred, reads_alike) {
        let mut sizes = inferred.shape.iter().zip(result.shape());
        assert_eq!(
            (inferred.dtype, inferred.shape.len()),
            (result.dtype(), result.shape().len())
        );
        assert!(
            sizes.all(|(known, size)| known.is_none_or(|known| known == *size)),
            "{inferred:?} is not {result:?}"
        );
    }
    result.is_ok()
}

#[test]
fn damaged_calls_never_panic() {
    let rounds = std::env::var("FUZZ_ROUNDS").map_or(150, |rounds| rounds.parse().unwrap());
    let (mut damage, mut panics) = (Damage(Rng::with_seed(0)), Vec::new());
    let (mut accepted, mut refused) = (0, 0);
    for row in rows().iter().filter(|row| row.expected.is_ok()) {
        for _ in 0..rounds {
            let mut call = row.call.clone();
            for _ in 0..damage.0.u8(1..5) {
                damage.apply(&mut call);
            }
            match catch_unwind(AssertUnwindSafe(|| exercise(&call, &mut damage.0))) {
                Ok(true) => accepted += 1,
                Ok(false) => refused += 1,
                Err(_) => {
                    panics.push(format!("{call:?}"));
                    break;
                }
            }
        }
    }
    assert!(panics.is_empty(), "{}", panics.join("\n"));
    println!("{accepted} calls were accepted and {refused} refused");
    assert!(accepted > refused / 4 && refused > accepted / 4);
}
