//! Reads the tensors that Paddle saves beside a program.

use super::{Result, pdmodel::tensor_desc, wire::Message};
use op_model::load::{ImportError, Part, Source, identify};
use op_model::{Graph, HostTensor, VarId, Variable};
use op_registry::TensorKind;
use std::io::{self, BufRead, Read};

/// The weights in the order in which Paddle saves them, which is by name.
pub(super) fn in_order(graph: &Graph) -> Vec<VarId> {
    let weights = graph.variables().filter(|(_, it)| it.persistable);
    let mut ids: Vec<_> = weights.map(|(id, _)| id).collect();
    ids.sort_unstable_by_key(|&id| graph[id].name().as_str());
    ids
}

/// Reads the next tensor, which must fit `declared`.
pub(super) fn read(input: &mut dyn Source, declared: &Variable) -> Result<HostTensor> {
    if let Some(found) = identify(input.fill_buf()?) {
        return Err(ImportError::Foreign {
            found,
            wanted: "Paddle's weights".into(),
        });
    }
    tensor(input, declared).map_err(|error| error.within(Part::Weight(declared.name().clone())))
}

/// Makes sure that no tensor is left over.
pub(super) fn expect_end(input: &mut dyn BufRead) -> Result<()> {
    match input.fill_buf().map_err(describe)? {
        [] => Ok(()),
        _ => Err("it holds more than the program's weights, so it is another program's".into()),
    }
}

fn tensor(input: &mut dyn Source, declared: &Variable) -> Result<HostTensor> {
    /// Enough for a dtype and the longest shape.
    const LONGEST_DESC: u32 = 1024;
    /// Offsets of sequences, which a weight has no use for, come in a few levels at most.
    const MOST_LEVELS: u64 = 64;
    const NOT_A_TENSOR: &str = "what the file has for it is not a saved tensor";

    if declared.kind != TensorKind::Dense {
        return Err(format!("a {} weight is not supported", declared.kind).into());
    }
    let (version, levels) = (array::<4>(input)?, u64::from_le_bytes(array(input)?));
    if version != [0; 4] || levels > MOST_LEVELS {
        return Err(NOT_A_TENSOR.into());
    }
    for _ in 0..levels {
        let size = u64::from_le_bytes(array(input)?);
        io::copy(&mut input.take(size), &mut io::sink()).map_err(describe)?;
    }
    let (version, desc_size) = (array::<4>(input)?, u32::from_le_bytes(array(input)?));
    if version != [0; 4] || desc_size > LONGEST_DESC {
        return Err(NOT_A_TENSOR.into());
    }
    let (dtype, shape) = tensor_desc(Message(&input.keep(desc_size as usize)?))?;
    let shape: Option<Vec<usize>> = shape.into_iter().collect();
    let (dtype, shape) = dtype.zip(shape).ok_or(NOT_A_TENSOR)?;

    // Paddle moved from `[1]` to `[]` for single numbers, and saves an unused state as `[0]`.
    let single = |size: usize| size <= 1;
    let both_single = shape.iter().copied().all(single)
        && (declared.shape.iter().flatten()).all(|size| size.is_none_or(single));
    let same_dtype = declared.dtype.is_none_or(|it| it == dtype) || shape == [0];
    if !(same_dtype && (declared.admits(&shape) || both_single)) {
        return Err(format!(
            "the program declares {}, but the file has {dtype}{shape:?}",
            declared.type_name()
        )
        .into());
    }
    let size = HostTensor::byte_count(dtype, &shape);
    let size = size.ok_or_else(|| format!("{dtype}{shape:?} has no size that fits in memory"))?;
    Ok(HostTensor::new(dtype, shape, input.keep(size)?)?)
}

fn array<const N: usize>(input: &mut dyn BufRead) -> Result<[u8; N]> {
    let mut array = [0; N];
    input.read_exact(&mut array).map_err(describe)?;
    Ok(array)
}

fn describe(error: io::Error) -> ImportError {
    match error.kind() {
        io::ErrorKind::UnexpectedEof => {
            "the file ends before it, so it is cut short or another program's".into()
        }
        _ => error.into(),
    }
}
