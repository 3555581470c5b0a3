//! The weights of a graph in text form.

use super::is_weight;
use crate::load::{ImportError, Part, Source, identify};
use crate::{Graph, HostTensor, Known, limits};
use op_registry::DataType;
use safetensors::tensor::{Dtype, Metadata, TensorInfo};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

/// The key of the metadata by which the file is known as one of ours.
const MARK: &str = "graph.version";

const DTYPES: [(DataType, Dtype); 16] = [
    (DataType::Bool, Dtype::BOOL),
    (DataType::I8, Dtype::I8),
    (DataType::I16, Dtype::I16),
    (DataType::I32, Dtype::I32),
    (DataType::I64, Dtype::I64),
    (DataType::U8, Dtype::U8),
    (DataType::U16, Dtype::U16),
    (DataType::U32, Dtype::U32),
    (DataType::U64, Dtype::U64),
    (DataType::F8E4M3, Dtype::F8_E4M3),
    (DataType::F8E5M2, Dtype::F8_E5M2),
    (DataType::F16, Dtype::F16),
    (DataType::BF16, Dtype::BF16),
    (DataType::F32, Dtype::F32),
    (DataType::F64, Dtype::F64),
    (DataType::C64, Dtype::C64),
];

/// Where the weights of the text at `program` are: `model.safetensors` for `model.mlir`.
pub fn weights_path(program: &Path) -> PathBuf {
    program.with_extension("safetensors")
}

/// Whether [`write_weights`] wrote this file.
pub fn is_weights_file(path: &Path) -> bool {
    let header = crate::load::read_file(path, &mut |_| None, header);
    header.is_ok_and(|header| {
        header
            .metadata()
            .as_ref()
            .is_some_and(|it| it.contains_key(MARK))
    })
}

/// Writes the weights that the [text](super::print) of a graph names and the graph has.
pub fn write_weights(graph: &Graph, mut out: impl Write) -> io::Result<()> {
    let weights = graph.variables().filter(|(_, it)| is_weight(it));
    let mut weights: Vec<_> = weights
        .filter_map(|(_, it)| Some((it.name(), it.value.as_ref()?)))
        .collect();
    // With the widest first, every element is aligned.
    weights.sort_by_key(|(_, value)| std::cmp::Reverse(value.dtype().size()));
    let (mut infos, mut end) = (Vec::new(), 0);
    for &(name, value) in &weights {
        let known = DTYPES
            .iter()
            .find(|(ours, _)| *ours == value.dtype() && name != "__metadata__");
        let unfit = || {
            io::Error::other(format!(
                "safetensors cannot hold the weight `{}`, a {value}",
                name.escape_debug()
            ))
        };
        let data_offsets = (end, end + value.bytes().len());
        infos.push((
            name.to_string(),
            TensorInfo {
                dtype: known.ok_or_else(unfit)?.1,
                shape: value.shape().into(),
                data_offsets,
            },
        ));
        end = data_offsets.1;
    }
    let mark = [(MARK.to_owned(), super::VERSION.to_string())];
    let mut header =
        serde_json::to_vec(&Metadata::new(Some(mark.into()), infos).map_err(io::Error::other)?)?;
    header.resize(header.len().next_multiple_of(8), b' ');
    out.write_all(&(header.len() as u64).to_le_bytes())?;
    out.write_all(&header)?;
    weights
        .iter()
        .try_for_each(|(_, value)| out.write_all(value.bytes()))
}

fn header(file: &mut dyn Source) -> Result<Metadata, ImportError> {
    let foreign = identify(file.fill_buf()?);
    let mut read = || {
        let length = file.keep(8)?.iter().rfold(0usize, |sum, &byte| {
            sum.saturating_mul(256) | usize::from(byte)
        });
        limits::check(length, limits::PROGRAM_BYTES, "bytes in its header")?;
        let header = serde_json::from_slice(&file.keep(length)?);
        header.map_err(|error| format!("it has no valid safetensors header: {error}").into())
    };
    // A length may start as anything does, so what the file looks like counts only if it is none.
    read().map_err(|error| {
        foreign.map_or(error, |found| ImportError::Foreign {
            found,
            wanted: "a safetensors file".into(),
        })
    })
}

/// Tensors that the text does not name are passed over, so that ops can be deleted by hand.
pub(super) fn read(graph: &mut Graph, file: &mut dyn Source) -> Result<(), ImportError> {
    let header = header(file)?;
    let mut saved = Vec::from_iter(header.tensors());
    saved.sort_by_key(|(_, info)| info.data_offsets);
    for (name, info) in saved {
        let within = |error: ImportError| error.within(Part::Weight(name.as_str().into()));
        let bytes = file
            .keep(info.data_offsets.1.saturating_sub(info.data_offsets.0))
            .map_err(within)?;
        let Some(id) = graph.find(&name).filter(|&id| graph[id].persistable) else {
            continue;
        };
        let dtype = DTYPES.iter().find(|(_, theirs)| *theirs == info.dtype);
        let value = dtype.and_then(|&(dtype, _)| HostTensor::new(dtype, &*info.shape, bytes).ok());
        let value =
            value.filter(|value| !Known::declared(&graph[id]).contradicts(&value.clone().into()));
        let misfit = || {
            format!(
                "the text declares {}, but the file has {}{:?}",
                graph[id].type_name(),
                info.dtype,
                info.shape
            )
        };
        graph[id].value = Some(value.ok_or_else(|| within(misfit().into()))?);
    }
    match graph
        .variables()
        .find(|(_, it)| it.persistable && it.value.is_none())
    {
        Some((_, lacking)) => {
            Err(ImportError::from("the file lacks it").within(Part::Weight(lacking.name().clone())))
        }
        None => Ok(()),
    }
}
