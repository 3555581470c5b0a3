//! Tensor arrays, which the executor keeps itself so that no backend has to.

use super::cell::{Cell, Cells};
use crate::{ArrayOp, HostTensor, OpError, SizeMismatch, Transfer, Variable};
use op_registry::{AnyTensor, DataType};
use smallvec::smallvec;
use std::rc::Rc;

/// Gives the results of `op`, the first of which the program declares as `declared`.
pub(super) fn apply<T: AnyTensor + Transfer>(
    op: ArrayOp,
    operands: Cells<T>,
    declared: Option<&Variable>,
) -> Result<Cells<T>, OpError> {
    let mut operands = operands.into_iter();
    let mut next = || operands.next().unwrap_or_default();
    let mut array = match next() {
        Cell::Array(array) => array,
        Cell::Unset => Rc::default(),
        Cell::Tensor(_) => return Err(OpError::NotAnArray),
    };
    let length = array.len() as i64;
    let mut index = || {
        let given = next().into_scalar()?.to_i64();
        Ok::<_, OpError>((given, if given < 0 { given + length } else { given }))
    };
    let within = |(given, index): (i64, i64), end: i64| match (0..end).contains(&index) {
        true => Ok(index as usize),
        false => Err(OpError::OutsideArray {
            index: given,
            length,
        }),
    };
    let tensor = |host: HostTensor| {
        T::from_host(&host)
            .map(Cell::Tensor)
            .map_err(OpError::Tensor)
    };
    Ok(match op {
        ArrayOp::New | ArrayOp::Copy => smallvec![Cell::Array(array)],
        ArrayOp::Length => {
            let is_scalar = declared.is_some_and(|it| !it.admits(&[1]));
            let shape = if is_scalar { vec![] } else { vec![1] };
            let length = HostTensor::from_elements(DataType::I64, shape, &[length]);
            smallvec![tensor(length.map_err(too_large)?)?]
        }
        ArrayOp::Read => smallvec![Cell::Tensor(array[within(index()?, length)?].clone())],
        ArrayOp::Write => {
            let (index, element) = (within(index()?, length + 1)?, next().into_tensor()?);
            let elements = Rc::make_mut(&mut array);
            match elements.get_mut(index) {
                Some(old) => *old = element,
                None => elements.push(element),
            }
            smallvec![Cell::Array(array)]
        }
        ArrayOp::Pop => {
            let element = Rc::make_mut(&mut array).remove(within(index()?, length)?);
            smallvec![Cell::Array(array), Cell::Tensor(element)]
        }
        ArrayOp::Slice => {
            let start = index()?.1.clamp(0, length);
            let end = index()?.1.clamp(start, length);
            smallvec![Cell::Array(Rc::new(
                array[start as usize..end as usize].to_vec()
            ))]
        }
        ArrayOp::Join { axis, stack } => {
            let elements: Vec<_> = array
                .iter()
                .map(T::to_host)
                .collect::<Result<_, _>>()
                .map_err(OpError::Tensor)?;
            let (joined, sizes) = join(&elements, axis, stack)?;
            smallvec![tensor(joined)?, tensor(sizes)?]
        }
    })
}

fn join(
    elements: &[HostTensor],
    axis: i32,
    stack: bool,
) -> Result<(HostTensor, HostTensor), OpError> {
    let first = elements.first().ok_or(OpError::EmptyArray)?;
    let rank = first.shape().len() + usize::from(stack);
    let from_start = i64::from(axis) + if axis < 0 { rank as i64 } else { 0 };
    let position = usize::try_from(from_start).ok().filter(|&it| it < rank);
    let position = position.ok_or_else(|| OpError::Unjoinable {
        tensors: first.to_string(),
        axis,
    })?;

    // An element's dimensions before the axis, along it, and after it.
    fn parts(tensor: &HostTensor, axis: usize, stack: bool) -> Option<(&[usize], usize, &[usize])> {
        match tensor.shape().split_at_checked(axis)? {
            (before, after) if stack => Some((before, 1, after)),
            (before, rest) => rest
                .split_first()
                .map(|(&size, after)| (before, size, after)),
        }
    }
    let (before, _, after) = parts(first, position, stack).unwrap_or_default();
    let size_of = |element: &HostTensor| match parts(element, position, stack) {
        Some((b, size, a)) if (b, a, element.dtype()) == (before, after, first.dtype()) => {
            i32::try_from(size).map_err(|it| OpError::Tensor(it.to_string()))
        }
        _ => Err(OpError::Unjoinable {
            tensors: format!("{first} and {element}"),
            axis,
        }),
    };
    let sizes: Vec<i32> = elements.iter().map(size_of).collect::<Result<_, _>>()?;

    let total = elements.iter().map(|element| element.bytes().len()).sum();
    let mut bytes = Vec::with_capacity(total);
    let rows: usize = if total == 0 {
        0
    } else {
        before.iter().product()
    };
    for row in 0..rows {
        for element in elements {
            let width = element.bytes().len() / rows;
            bytes.extend_from_slice(&element.bytes()[row * width..][..width]);
        }
    }
    let shape = [
        before,
        &[sizes.iter().map(|&size| size as usize).sum()],
        after,
    ]
    .concat();
    let joined = HostTensor::new(first.dtype(), shape, bytes);
    let sizes = HostTensor::from_elements(DataType::I32, [sizes.len()], &sizes);
    joined
        .and_then(|joined| Ok((joined, sizes?)))
        .map_err(too_large)
}

fn too_large(mismatch: SizeMismatch) -> OpError {
    OpError::Tensor(mismatch.to_string())
}
