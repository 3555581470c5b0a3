//! The JSON of a Paddle 3 program.
//!
//! What a `D` holds depends on the tag beside it, so it stays text until the tag is known. So do
//! the ops, which keeps memory low and lets a message name the op at fault.

use crate::import::Result;
use op_model::{Variable, limits};
use op_registry::{DataType, Place, Scalar, TensorKind, Value};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;
use std::borrow::Cow;

#[derive(Deserialize)]
pub(super) struct File<'a> {
    pub(super) base_code: Option<BaseCode>,
    #[serde(borrow)]
    pub(super) program: Option<Program<'a>>,
}

#[derive(Deserialize)]
pub(super) struct BaseCode {
    pub(super) magic: String,
    pub(super) version: u64,
}

#[derive(Deserialize)]
pub(super) struct Program<'a> {
    #[serde(borrow)]
    pub(super) regions: Vec<Region<'a>>,
}

#[derive(Deserialize)]
pub(super) struct Region<'a> {
    #[serde(borrow, deserialize_with = "limited")]
    pub(super) blocks: Vec<Block<'a>>,
}

#[derive(Default, Deserialize)]
pub(super) struct Block<'a> {
    #[serde(borrow, default, deserialize_with = "limited")]
    pub(super) args: Vec<Argument<'a>>,
    #[serde(borrow, deserialize_with = "limited")]
    pub(super) ops: Vec<&'a RawValue>,
}

#[derive(Deserialize)]
pub(super) struct Argument<'a> {
    #[serde(rename = "#")]
    pub(super) id: i64,
    #[serde(borrow, rename = "TT")]
    pub(super) ty: Tagged<'a>,
}

/// An op. A parameter's `A` and `O` have another form than those of the others.
#[derive(Deserialize)]
pub(super) struct Op<'a> {
    #[serde(borrow, rename = "#")]
    pub(super) name: Cow<'a, str>,
    #[serde(borrow, rename = "A")]
    pub(super) attrs: &'a RawValue,
    #[serde(rename = "I", default, deserialize_with = "limited")]
    pub(super) operands: Vec<Operand>,
    #[serde(borrow, rename = "O")]
    pub(super) results: &'a RawValue,
    #[serde(borrow, rename = "OA")]
    pub(super) result_attrs: Option<&'a RawValue>,
    #[serde(borrow, default, deserialize_with = "limited")]
    pub(super) regions: Vec<Region<'a>>,
}

#[derive(Deserialize)]
pub(super) struct Operand {
    #[serde(rename = "%")]
    pub(super) id: i64,
}

#[derive(Deserialize)]
pub(super) struct Output<'a> {
    #[serde(rename = "%")]
    pub(super) id: Option<i64>,
    #[serde(borrow, rename = "TT")]
    pub(super) ty: Tagged<'a>,
}

#[derive(Deserialize)]
struct Attr<'a> {
    #[serde(borrow, rename = "N")]
    name: Cow<'a, str>,
    #[serde(borrow, rename = "AT")]
    value: Option<Tagged<'a>>,
}

/// A type or an attribute's value.
#[derive(Deserialize)]
pub(super) struct Tagged<'a> {
    #[serde(borrow, rename = "#")]
    tag: Cow<'a, str>,
    #[serde(borrow, rename = "D")]
    data: Option<&'a RawValue>,
    /// A number that JSON cannot spell.
    #[serde(rename = "VD")]
    special: Option<Special>,
}

#[derive(Deserialize)]
enum Special {
    #[serde(rename = "NaN")]
    Nan,
    #[serde(rename = "INF")]
    Infinity,
    #[serde(rename = "-INF")]
    NegativeInfinity,
}

/// Stops a list at the limit, before it fills the memory.
fn limited<'de, D, T>(input: D) -> Result<Vec<T>, D::Error>
where
    D: serde::Deserializer<'de>,
    T: Deserialize<'de>,
{
    struct List<T>(Vec<T>);
    impl<'de, T: Deserialize<'de>> serde::de::Visitor<'de> for List<T> {
        type Value = Vec<T>;

        fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
            f.write_str("a list")
        }

        fn visit_seq<A: serde::de::SeqAccess<'de>>(
            mut self,
            mut list: A,
        ) -> Result<Vec<T>, A::Error> {
            while let Some(item) = list.next_element()? {
                self.0.push(item);
                limits::check(self.0.len(), limits::ITEMS, "items in a list")
                    .map_err(serde::de::Error::custom)?;
            }
            Ok(self.0)
        }
    }
    input.deserialize_seq(List(Vec::new()))
}

/// How deep blocks nest in an op, at least, as told by its brackets.
pub(super) fn nesting(op: &RawValue) -> usize {
    /// From an op to one in its region: `{"regions": [{"blocks": [{"ops": [`.
    const BRACKETS_PER_BLOCK: usize = 6;
    /// Types and attributes go less deep than two blocks.
    const SLACK: usize = 2;
    let (mut depth, mut deepest, mut in_string) = (0usize, 0, false);
    let mut bytes = op.get().bytes();
    while let Some(byte) = bytes.next() {
        match byte {
            b'\\' => _ = bytes.next(),
            b'"' => in_string = !in_string,
            b'[' | b'{' if !in_string => depth += 1,
            b']' | b'}' if !in_string => depth -= 1,
            _ => {}
        }
        deepest = deepest.max(depth);
    }
    (deepest / BRACKETS_PER_BLOCK).saturating_sub(SLACK)
}

/// Reads a part of the file. Its line and column would mislead, so a message has none.
pub(super) fn part<'a, T: Deserialize<'a>>(text: &'a RawValue) -> Result<T> {
    serde_json::from_str(text.get()).map_err(|error| {
        let message = error.to_string();
        let without_place = message.rsplit_once(" at line ").map(|(start, _)| start);
        without_place.unwrap_or(&message).into()
    })
}

pub(super) type Attrs<'a> = Vec<(Cow<'a, str>, Value<'static>)>;

/// The attributes in an `A` or `OA`, without those of kinds that no op's definition has.
pub(super) fn attributes(text: &RawValue) -> Result<Attrs<'_>> {
    #[derive(Deserialize)]
    struct List<'a>(#[serde(borrow, deserialize_with = "limited")] Vec<Attr<'a>>);
    let List(attrs) = part(text)?;
    limits::check(attrs.len(), limits::PARTS_OF_AN_OP, "attributes")?;
    let mut values = Vec::with_capacity(attrs.len());
    for Attr { name, value } in attrs {
        let value = value.map_or(Ok(None), |value| value.value());
        let value =
            value.map_err(|error| error.within(op_model::load::Part::Attribute((*name).into())))?;
        values.extend(value.map(|value| (name, value)));
    }
    Ok(values)
}

impl<'a> Tagged<'a> {
    /// The tag without its dialect.
    fn kind(&self) -> &str {
        self.tag.split_once('.').map_or(&self.tag, |(_, kind)| kind)
    }

    fn data<T: Deserialize<'a>>(&self) -> Result<T> {
        part(
            self.data
                .ok_or_else(|| format!("`{}` has no `D`", self.tag.escape_debug()))?,
        )
    }

    /// The types in a list type, or `None` for the type of one value.
    pub(super) fn members(&self) -> Result<Option<Vec<Self>>> {
        (self.kind() == "t_vec").then(|| self.data()).transpose()
    }

    /// Whether it is the type of a result that is left out.
    pub(super) fn is_null(&self) -> bool {
        self.tag == "NULL"
    }

    /// Gives a variable this type.
    pub(super) fn describe(&self, variable: &mut Variable) -> Result<()> {
        /// The parts of a tensor type; those after the first two differ by kind.
        #[derive(Deserialize)]
        struct Parts<'a>(
            #[serde(borrow)] Tagged<'a>,
            Vec<i64>,
            #[serde(default)] IgnoredAny,
            #[serde(default)] IgnoredAny,
            #[serde(default)] IgnoredAny,
            #[serde(default)] IgnoredAny,
            #[serde(default)] IgnoredAny,
        );
        variable.kind = match self.kind() {
            "t_dtensor" => TensorKind::Dense,
            "t_selected_rows" => TensorKind::SelectedRows,
            "t_dense_tensor_array" => TensorKind::TensorArray,
            "t_sparse_coo_tensor" => TensorKind::SparseCoo,
            "t_sparse_csr_tensor" => TensorKind::SparseCsr,
            _ => return Ok(()),
        };
        let Parts(element, sizes, ..) = self.data()?;
        limits::check(sizes.len(), limits::RANK, "dimensions")?;
        variable.dtype = element.dtype();
        variable.shape = Some(sizes.into_iter().map(|size| size.try_into().ok()).collect());
        Ok(())
    }

    fn dtype(&self) -> Option<DataType> {
        match self.kind().strip_prefix("t_")? {
            "ui8" => Some(DataType::U8),
            "index" => Some(DataType::I64),
            "f8e4m3fn" => Some(DataType::F8E4M3),
            name => name.parse().ok(),
        }
    }

    fn real(&self) -> Result<f64> {
        match self.special {
            Some(Special::Nan) => Ok(f64::NAN),
            Some(Special::Infinity) => Ok(f64::INFINITY),
            Some(Special::NegativeInfinity) => Ok(f64::NEG_INFINITY),
            None => self.data(),
        }
    }

    /// A dtype and one number, or two for a complex one.
    fn scalar(&self) -> Result<Scalar> {
        let parts: Vec<&RawValue> = self.data()?;
        match parts[..] {
            [_, real, imaginary] => Ok(Scalar::Complex(part(real)?, part(imaginary)?)),
            [_, one] => part(one).map(Scalar::Bool).or_else(|_| {
                let number = one.get().parse();
                number.map_err(|_| "a scalar holds no number".into())
            }),
            _ => Err("a scalar must be a dtype and a number".into()),
        }
    }

    fn value(&self) -> Result<Option<Value<'static>>> {
        Ok(Some(match self.kind() {
            "a_bool" => Value::Bool(self.data()?),
            "a_i32" => Value::Int(self.data()?),
            "a_i64" | "a_index" => Value::Long(self.data()?),
            "a_f32" => Value::Float(self.real()? as f32),
            "a_f64" => Value::Double(self.real()?),
            "a_str" | "a_tensorname" | "a_layout" => self.data::<String>()?.into(),
            "a_intarray" => self.data::<Vec<i64>>()?.into(),
            "a_scalar" => self.scalar()?.into(),
            "a_c64" | "a_c128" => {
                let (real, imaginary) = self.data()?;
                Scalar::Complex(real, imaginary).into()
            }
            "a_dtype" => match self.data::<String>()?.as_str() {
                name if name.starts_with("Undefined") => Value::Int(-1),
                name => name
                    .parse::<DataType>()
                    .map_err(|it| it.to_string())?
                    .into(),
            },
            // The device that exported a model says nothing about where it runs.
            "a_place" => Value::Int(Place::CPU.0),
            "a_array" => return list(&self.data::<Vec<Self>>()?),
            _ => return Ok(None),
        }))
    }
}

fn list(elements: &[Tagged]) -> Result<Option<Value<'static>>> {
    fn each<'a, T>(
        elements: &[Tagged<'a>],
        read: impl Fn(&Tagged<'a>) -> Result<T>,
    ) -> Result<Option<Value<'static>>>
    where
        Value<'static>: From<Vec<T>>,
    {
        let list: Result<Vec<T>, _> = elements.iter().map(read).collect();
        Ok(Some(list?.into()))
    }
    let kind = elements.first().map_or("a_i64", Tagged::kind);
    if elements.iter().any(|element| element.kind() != kind) {
        return Err("a list mixes types".into());
    }
    match kind {
        "a_bool" => each(elements, Tagged::data::<bool>),
        "a_i32" => each(elements, Tagged::data::<i32>),
        "a_i64" | "a_index" => each(elements, Tagged::data::<i64>),
        "a_f32" => each(elements, |element| Ok(element.real()? as f32)),
        "a_f64" => each(elements, Tagged::real),
        "a_str" => each(elements, Tagged::data::<String>),
        "a_scalar" => each(elements, Tagged::scalar),
        "a_c64" | "a_c128" => each(elements, |element| {
            let (real, imaginary) = element.data()?;
            Ok(Scalar::Complex(real, imaginary))
        }),
        _ => Ok(None),
    }
}
