//! Reads the tensors that Paddle saves beside a program.

use super::{foreign, pdmodel::tensor_desc, wire::Message};
use crate::{HostTensor, Variable, tensor::byte_count};
use bytes::Bytes;
use op_registry::TensorKind;
use std::io::{self, BufRead, Cursor, Read};

/// The contents of a weights file.
pub(super) trait Source: BufRead {
    /// The next `count` bytes, to keep.
    fn keep(&mut self, count: usize) -> Result<Bytes, String>;
}

impl Source for &mut dyn BufRead {
    fn keep(&mut self, count: usize) -> Result<Bytes, String> {
        bytes(self, count).map(Bytes::from)
    }
}

/// Bytes that are in memory already are shared.
impl Source for Cursor<Bytes> {
    fn keep(&mut self, count: usize) -> Result<Bytes, String> {
        let rest = self.get_ref().slice(self.position() as usize..);
        if rest.len() < count {
            return Err(cut_short(count, rest.len()));
        }
        self.consume(count);
        Ok(rest.slice(..count))
    }
}

/// Reads the next tensor, which must fit `declared`.
pub(super) fn read(input: &mut dyn Source, declared: &Variable) -> Result<HostTensor, String> {
    let start = input.fill_buf().map_err(describe)?;
    if let Some(what) = foreign::identify(start) {
        return Err(format!("it is {what}, not Paddle's weights"));
    }
    tensor(input, declared)
        .map_err(|reason| format!("weight `{}`: {reason}", declared.name().escape_debug()))
}

/// Makes sure that no tensor is left over.
pub(super) fn expect_end(input: &mut dyn BufRead) -> Result<(), String> {
    match input.fill_buf().map_err(describe)? {
        [] => Ok(()),
        _ => Err("it holds more than the program's weights, so it is another program's".into()),
    }
}

fn tensor(input: &mut dyn Source, declared: &Variable) -> Result<HostTensor, String> {
    /// Enough for a dtype and the longest shape.
    const LONGEST_DESC: u32 = 1024;
    /// Offsets of sequences, which a weight has no use for, come in a few levels at most.
    const MOST_LEVELS: u64 = 64;
    const NOT_A_TENSOR: &str = "what the file has for it is not a saved tensor";

    if declared.kind != TensorKind::Dense {
        return Err(format!("a {} weight is not supported", declared.kind));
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
    let (dtype, shape) = tensor_desc(Message(&bytes(input, desc_size as usize)?))?;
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
        ));
    }
    let size = byte_count(dtype, &shape);
    let size = size.ok_or_else(|| format!("{dtype}{shape:?} has no size that fits in memory"))?;
    HostTensor::new(dtype, shape, input.keep(size)?).map_err(|mismatch| mismatch.to_string())
}

fn array<const N: usize>(input: &mut dyn BufRead) -> Result<[u8; N], String> {
    let mut array = [0; N];
    input.read_exact(&mut array).map_err(describe)?;
    Ok(array)
}

/// Exactly `count` bytes. The count is only a claim, so memory grows with what is really there.
pub(crate) fn bytes(input: &mut dyn Read, count: usize) -> Result<Vec<u8>, String> {
    const FIRST_GUESS: usize = 1 << 20;
    let mut bytes = Vec::new();
    while bytes.len() < count {
        let more = (count - bytes.len()).min(FIRST_GUESS.max(bytes.len()));
        bytes.try_reserve_exact(more).map_err(|it| it.to_string())?;
        let mut part = input.take(more as u64);
        if part.read_to_end(&mut bytes).map_err(describe)? < more {
            return Err(cut_short(count, bytes.len()));
        }
    }
    Ok(bytes)
}

fn cut_short(count: usize, left: usize) -> String {
    format!("it needs {count} bytes, but the file is cut short after {left}")
}

fn describe(error: io::Error) -> String {
    match error.kind() {
        io::ErrorKind::UnexpectedEof => {
            "the file ends before it, so it is cut short or another program's".into()
        }
        _ => error.to_string(),
    }
}
