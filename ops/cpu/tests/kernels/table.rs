//! Reads the files in `tables/`. A row is `op INPUT... name=VALUE... -> OUTPUT...`, or ends in
//! `-> ! WORDS` for an error that has these words.
//!
//! A tensor is `[DTYPE:][SHAPE:]VALUES`, such as `i64:2x2:1,2,3,4`. It is `f32` by default. Without
//! a shape one value has no dimensions, and several are a list. The values `..` count from zero.
//! `+` joins the tensors of one slot, and `_` leaves a slot empty. `name=@TENSOR` gives an
//! attribute as a tensor.

use op_cpu::{DynTensor, Tensor};
use op_registry::{
    DataType, Scalar,
    spec::{AttrType, Value},
};

use crate::call::{Call, schema};

const TABLES: [&str; 6] = [
    include_str!("tables/elementwise.txt"),
    include_str!("tables/reductions.txt"),
    include_str!("tables/shapes.txt"),
    include_str!("tables/indexing.txt"),
    include_str!("tables/layers.txt"),
    include_str!("tables/detection.txt"),
];

pub(crate) struct Row {
    pub(crate) text: &'static str,
    pub(crate) call: Call,
    pub(crate) expected: Result<Vec<DynTensor>, &'static str>,
}

pub(crate) fn rows() -> Vec<Row> {
    let lines = TABLES.iter().flat_map(|table| table.lines());
    lines
        .filter(|line| !line.is_empty() && !line.starts_with('#'))
        .map(row)
        .collect()
}

pub(crate) fn row(text: &'static str) -> Row {
    let (question, answer) = text.split_once(" -> ").expect(text);
    let mut words = question.split_whitespace();
    let schema = schema(words.next().expect(text));
    let (attrs, inputs): (Vec<_>, Vec<_>) = words.partition(|word| word.contains('='));
    let mut call = Call {
        op: &schema.name,
        inputs: schema
            .inputs
            .iter()
            .zip(inputs)
            .map(|(slot, word)| (&*slot.saved, tensors(word)))
            .collect(),
        attrs: Vec::new(),
        outputs: schema
            .outputs
            .iter()
            .map(|slot| usize::from(!slot.optional && !slot.intermediate))
            .collect(),
    };
    for (name, word) in attrs.iter().filter_map(|word| word.split_once('=')) {
        let attr = schema
            .all_attrs()
            .find(|attr| attr.name == name)
            .expect(text);
        match word.strip_prefix('@').map(tensors) {
            Some(given) if given.len() > 1 => call
                .inputs
                .push((attr.tensor_list.as_ref().expect(text), given)),
            Some(given) => call.inputs.push((attr.tensor.as_ref().expect(text), given)),
            None => call.attrs.push((&attr.saved, value(attr.ty, word))),
        }
    }
    let expected = answer
        .strip_prefix("! ")
        .map_or(Ok(answer), Err)
        .map(|answer| {
            let slots: Vec<_> = answer.split_whitespace().map(tensors).collect();
            call.outputs
                .iter_mut()
                .zip(&slots)
                .for_each(|(count, slot)| *count = slot.len());
            slots.concat()
        });
    Row {
        text,
        call,
        expected,
    }
}

fn list<T: std::str::FromStr<Err: std::fmt::Debug>>(text: &str, separator: char) -> Vec<T> {
    text.split_terminator(separator)
        .map(|item| item.parse().expect(text))
        .collect()
}

fn value(ty: AttrType, word: &'static str) -> Value<'static> {
    match ty {
        AttrType::Bool => Value::Bool(word.parse().expect(word)),
        AttrType::Str => word.into(),
        AttrType::DataType => word.parse::<DataType>().expect(word).into(),
        AttrType::Int | AttrType::Long => Value::Long(word.parse().expect(word)),
        AttrType::Float | AttrType::Double => Value::Double(word.parse().expect(word)),
        AttrType::Scalar => Value::Scalar(word.parse().expect(word)),
        AttrType::Scalars => list::<Scalar>(word, ',').into(),
        AttrType::Floats | AttrType::Doubles => list::<f64>(word, ',').into(),
        _ => list::<i64>(word, ',').into(),
    }
}

fn tensors(word: &str) -> Vec<DynTensor> {
    word.split('+')
        .filter(|&word| word != "_")
        .map(tensor)
        .collect()
}

fn tensor(word: &str) -> DynTensor {
    let mut parts: Vec<_> = word.split(':').collect();
    let values = parts.pop().unwrap();
    let dtype = parts.first().and_then(|part| part.parse().ok());
    let shape = match parts.get(usize::from(dtype.is_some())) {
        Some(shape) => list(shape, 'x'),
        None if values.contains(',') => vec![values.split(',').count()],
        None => Vec::new(),
    };
    let tensor: DynTensor = match values {
        ".." => Tensor::new(
            &shape,
            (0..shape.iter().product::<usize>() as i64).collect(),
        )
        .expect(word)
        .into(),
        _ if dtype == Some(DataType::I64) => Tensor::<i64>::new(&shape, list(values, ','))
            .expect(word)
            .into(),
        _ => Tensor::<f64>::new(&shape, list(values, ','))
            .expect(word)
            .into(),
    };
    tensor.cast(dtype.unwrap_or(DataType::F32)).unwrap()
}
