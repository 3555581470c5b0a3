//! NumPy's `.npy` files.

use crate::load::{ImportError, Source, identify, read_file};
use crate::{HostTensor, LoadError, limits};
use op_registry::DataType;
use std::io::{self, BufRead, Write};
use std::path::Path;

const MAGIC: &[u8] = b"\x93NUMPY";

/// NumPy's code for each dtype that it has.
const CODES: [(&str, DataType); 14] = [
    ("b1", DataType::Bool),
    ("i1", DataType::I8),
    ("i2", DataType::I16),
    ("i4", DataType::I32),
    ("i8", DataType::I64),
    ("u1", DataType::U8),
    ("u2", DataType::U16),
    ("u4", DataType::U32),
    ("u8", DataType::U64),
    ("f2", DataType::F16),
    ("f4", DataType::F32),
    ("f8", DataType::F64),
    ("c8", DataType::C64),
    ("c16", DataType::C128),
];

/// Reads a file, in C or Fortran order and either byte order.
pub fn load(path: impl AsRef<Path>) -> Result<HostTensor, LoadError> {
    read_file(path.as_ref(), &mut |_| None, parse)
}

/// Reads the contents of a file, as [`load`] does.
pub fn read(mut input: impl BufRead) -> Result<HostTensor, LoadError> {
    Ok(parse(&mut (&mut input as &mut dyn BufRead))?)
}

/// Writes a tensor in C order. It fails for a dtype that NumPy lacks.
pub fn write(tensor: &HostTensor, mut output: impl Write) -> io::Result<()> {
    let dtype = tensor.dtype();
    let code = CODES.iter().find(|(_, known)| *known == dtype);
    let (code, _) = code.ok_or_else(|| io::Error::other(format!("NumPy has no {dtype}")))?;
    let order = if dtype.size() == Some(1) { '|' } else { '<' };
    let sizes: Vec<_> = tensor.shape().iter().map(usize::to_string).collect();
    let shape = sizes.join(", ") + if sizes.len() == 1 { "," } else { "" };
    let header =
        format!("{{'descr': '{order}{code}', 'fortran_order': False, 'shape': ({shape}), }}");
    // The elements start at a multiple of 64, after the version, the length and a line feed.
    let before = MAGIC.len() + 4;
    let width = (before + header.len() + 1).next_multiple_of(64) - before - 1;
    let length = u16::try_from(width + 1).map_err(io::Error::other)?;
    output.write_all(&[MAGIC, &[1, 0], &length.to_le_bytes()].concat())?;
    writeln!(output, "{header:width$}")?;
    output.write_all(tensor.bytes())
}

fn parse(input: &mut dyn Source) -> Result<HostTensor, ImportError> {
    let Header {
        dtype,
        big_endian,
        fortran_order,
        shape,
    } = Header::read(input)?;
    let too_large = || format!("{dtype}{shape:?} has no size that fits in memory");
    let size = HostTensor::byte_count(dtype, &shape).ok_or_else(too_large)?;
    let mut data = Vec::from(
        input
            .keep(size)
            .map_err(|it| format!("{dtype}{shape:?}: {it}"))?,
    );
    if !input.fill_buf()?.is_empty() {
        return Err(format!("it has more bytes than its {dtype}{shape:?} needs").into());
    }
    let width = dtype.size().unwrap_or(1);
    if big_endian {
        let is_complex = matches!(dtype, DataType::C64 | DataType::C128);
        let number = if is_complex { width / 2 } else { width };
        data.chunks_exact_mut(number).for_each(<[u8]>::reverse);
    }
    if fortran_order {
        data = to_row_major(&data, &shape, width);
    }
    Ok(HostTensor::new(dtype, shape, data)?)
}

fn to_row_major(data: &[u8], shape: &[usize], width: usize) -> Vec<u8> {
    let strides = shape.iter().scan(width, |stride, size| {
        Some(std::mem::replace(stride, *stride * size))
    });
    let strides: Vec<_> = strides.collect();
    let (mut ordered, mut offset) = (Vec::with_capacity(data.len()), 0);
    let mut position = vec![0; shape.len()];
    while ordered.len() < data.len() {
        ordered.extend_from_slice(&data[offset..offset + width]);
        for axis in (0..shape.len()).rev() {
            position[axis] += 1;
            offset += strides[axis];
            if position[axis] < shape[axis] {
                break;
            }
            offset -= strides[axis] * std::mem::take(&mut position[axis]);
        }
    }
    ordered
}

struct Header {
    dtype: DataType,
    big_endian: bool,
    fortran_order: bool,
    shape: Vec<usize>,
}

impl Header {
    fn read(input: &mut dyn Source) -> Result<Self, ImportError> {
        let start = input.fill_buf()?;
        if let Some(what) = identify(start).filter(|_| !start.starts_with(MAGIC)) {
            return Err(ImportError::Foreign {
                found: what,
                wanted: "a `.npy` file".into(),
            });
        }
        let start = input.keep(MAGIC.len() + 2).unwrap_or_default();
        let length_bytes = match start.strip_prefix(MAGIC) {
            Some([1, _]) => 2,
            Some([2 | 3, _]) => 4,
            Some([major, _]) => return Err(format!("`.npy` version {major} is not known").into()),
            _ => return Err("it is not a `.npy` file".into()),
        };
        let mut part = |count| input.keep(count).map_err(|it| format!("its header: {it}"));
        let digits = part(length_bytes)?;
        let length = (digits.iter().rev()).fold(0, |sum, &byte| sum << 8 | usize::from(byte));
        limits::check(length, u16::MAX.into(), "bytes in its header")?;
        Self::parse(&String::from_utf8_lossy(&part(length)?))
    }

    /// Reads a Python dictionary: `{'descr': '<f4', 'fortran_order': False, 'shape': (2, 3), }`.
    fn parse(text: &str) -> Result<Self, ImportError> {
        let text: String = text.replace('"', "'").split_whitespace().collect();
        let value = |key: &str, open: &str, close: &[char]| {
            let (_, rest) = text.split_once(&format!("'{key}':{open}"))?;
            Some(rest.split_once(close)?.0)
        };
        let broken = |key| format!("its header has no valid `{key}`");

        let descr = value("descr", "'", &['\'']);
        let descr = descr.ok_or("its header names no plain dtype; records are not supported")?;
        let code = descr.trim_start_matches(['<', '>', '|', '=']);
        let found = CODES.iter().find(|(known, _)| *known == code);
        let not_numbers = || format!("its dtype `{}` is not supported", descr.escape_debug());
        let fortran_order = match value("fortran_order", "", &[',', '}']) {
            Some("True") => true,
            Some("False") => false,
            _ => return Err(broken("fortran_order").into()),
        };
        let sizes = value("shape", "(", &[')']).ok_or_else(|| broken("shape"))?;
        // Python 2 wrote `3L`.
        let sizes = sizes
            .split_terminator(',')
            .map(|it| it.trim_end_matches('L').parse());
        let shape: Vec<usize> = sizes
            .collect::<Result<_, _>>()
            .map_err(|_| broken("shape"))?;
        limits::check(shape.len(), limits::RANK, "dimensions")?;
        Ok(Self {
            dtype: found.ok_or_else(not_numbers)?.1,
            big_endian: descr.starts_with('>'),
            fortran_order,
            shape,
        })
    }
}
