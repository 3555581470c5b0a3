//! Ops that make, reshape, cut and join tensors.

use super::*;
use op_model::HostTensor;

#[infer_meta(onnx::Shape, over = Known)]
fn shape(x: &Known) -> Known {
    Known {
        elements: dims(x),
        ..longs(Some(vec![dims(x).map(|dims| dims.len() as i64)]))
    }
}

#[infer_meta(onnx::Size, over = Known)]
fn size(x: &Known) -> Known {
    Known {
        elements: dims(x).map(|dims| vec![product(&dims)]),
        ..longs(Some(Vec::new()))
    }
}

fn steps_between(first: i64, end: i64, step: i64) -> Dim {
    let distance = end.checked_sub(first)?.checked_mul(step.signum())?.max(0) as u64;
    (step != 0).then(|| distance.div_ceil(step.unsigned_abs()) as i64)
}

#[infer_meta(onnx::Range, over = Known)]
fn range(start: &Known, limit: &Known, delta: &Known) -> Known {
    let only = |x| *elements(x)?.first()?;
    let count = || steps_between(only(start)?, only(limit)?, only(delta)?);
    like(start, Some(vec![count()]))
}

/// `result`, with the elements or the bytes of `x`.
fn same_elements(x: &Known, result: Known) -> Known {
    let value = x.value.as_ref().zip(result.sizes());
    let value = value.and_then(|(value, sizes)| {
        HostTensor::new(value.dtype(), sizes, value.bytes().clone()).ok()
    });
    Known {
        elements: elements(x),
        value,
        ..result
    }
}

#[infer_meta(onnx::Reshape, over = Known)]
fn reshape(x: &Known, shape: &Known, allowzero: bool) -> Result<Known> {
    let input = dims(x);
    let result = elements(shape).map(|mut dims| {
        // The axes that are kept cancel out of the element count, even if their size is unknown.
        let kept: Vec<_> = (0..dims.len())
            .filter(|&axis| dims[axis] == Some(0) && !allowzero)
            .collect();
        if let Some(free) = dims.iter().position(|&dim| dim == Some(-1)) {
            let others = product(&without(&dims, &[&kept[..], &[free]].concat()));
            let all = input.as_ref().and_then(|all| product(&without(all, &kept)));
            dims[free] = all
                .zip(others)
                .and_then(|(all, others)| all.checked_div(others));
        }
        kept.into_iter()
            .for_each(|axis| dims[axis] = input.as_ref().and_then(|input| *input.get(axis)?));
        dims
    });
    let count = |dims: &Option<Vec<Dim>>| product(dims.as_ref()?);
    let (conflict, result) = (differ(count(&input), count(&result)), like(x, result));
    unless(
        Some(conflict),
        &[x, &result.type_only()],
        same_elements(x, result),
    )
}

#[infer_meta(onnx::Squeeze, over = Known)]
fn squeeze(x: &Known, axes: Option<&Known>, axes_attr: Option<&[i64]>) -> Known {
    let remove = |dims: &mut Vec<Dim>| {
        positions(&either(axes, axes_attr)?, dims.len()).map(|axes| *dims = without(dims, &axes))
    };
    same_elements(x, edited(x, remove))
}

#[infer_meta(onnx::Unsqueeze, over = Known)]
fn unsqueeze(x: &Known, axes: Option<&Known>, axes_attr: Option<&[i64]>) -> Known {
    let insert = |dims: &mut Vec<Dim>| {
        let axes = either(axes, axes_attr)?;
        let axes = positions(&axes, dims.len() + axes.len());
        axes.map(|axes| {
            axes.into_iter()
                .for_each(|axis| dims.insert(axis.min(dims.len()), Some(1)))
        })
    };
    same_elements(x, edited(x, insert))
}

#[infer_meta(onnx::Flatten, over = Known)]
fn flatten(x: &Known, axis: i64) -> Known {
    let matrix = |dims: Vec<Dim>| {
        dims.split_at_checked(axis.try_into().ok()?)
            .map(|(rows, columns)| vec![product(rows), product(columns)])
    };
    like(x, dims(x).and_then(matrix))
}

#[infer_meta(onnx::Transpose, over = Known)]
fn transpose(x: &Known, perm: Option<&[i64]>) -> Known {
    like(
        x,
        dims(x).and_then(|dims| {
            perm?
                .iter()
                .map(|&axis| Some(dims[position(axis, dims.len())?]))
                .collect()
        }),
    )
}

#[infer_meta(onnx::Expand, over = Known)]
fn expand(x: &Known, shape: &Known) -> Known {
    Known::broadcast([x, &like(x, elements(shape))])
}

#[infer_meta(onnx::Tile, over = Known)]
fn tile(x: &Known, repeats: &Known) -> Known {
    edited(x, |dims| {
        elements(repeats).map(|all| {
            dims.iter_mut()
                .zip(all)
                .for_each(|(dim, times)| *dim = product(&[*dim, times]))
        })
    })
}

#[infer_meta(onnx::Pad, over = Known)]
fn pad(x: &Known, pads: &Known) -> Known {
    edited(x, |dims| {
        let pads = elements(pads).filter(|pads| pads.len() == 2 * dims.len())?;
        let (before, after) = pads.split_at(dims.len());
        (0..dims.len()).for_each(|axis| dims[axis] = sum([dims[axis], before[axis], after[axis]]));
        Some(())
    })
}

#[infer_meta(onnx::Concat, over = Known)]
fn concat(x: &[&Known], axis: i64) -> Result<Known> {
    let mut conflict = x.iter().any(|part| differ(part.dtype, x[0].dtype));
    let result = edited(x[0], |all| {
        let axis = position(axis, all.len())?;
        for part in &x[1..] {
            let part = dims(part)?;
            conflict |= part.len() != all.len();
            for (at, (size, other)) in all.iter_mut().zip(part).enumerate() {
                conflict |= at != axis && differ(*size, other);
                *size = if at == axis {
                    sum([*size, other])
                } else {
                    size.or(other)
                };
            }
        }
        Some(())
    });
    let parts: Option<Vec<_>> = x.iter().map(|part| elements(part)).collect();
    unless(
        Some(conflict),
        x,
        Known {
            elements: parts.map(|parts| parts.concat()),
            ..result
        },
    )
}

/// One of the `count` results of a `Split`, whose number no shape function is told.
pub(crate) fn split(
    x: &Known,
    sizes: Option<&Known>,
    stated: Option<&[i64]>,
    axis: i64,
    [part, count]: [usize; 2],
) -> Known {
    edited(x, |dims| {
        let axis = position(axis, dims.len())?;
        dims[axis] = match either(sizes, stated) {
            Some(sizes) => sizes.get(part).copied(),
            None => dims[axis]
                .filter(|_| sizes.is_none())
                .map(|size| size / count as i64),
        };
        Some(())
    })
}

#[infer_meta(onnx::Slice, over = Known)]
fn slice(
    x: &Known,
    starts: &Known,
    ends: &Known,
    axes: Option<&Known>,
    steps: Option<&Known>,
) -> Known {
    // The first index, the count and the step of one range.
    let range = |index: usize, size: i64| {
        let element = |list| *elements(list)?.get(index)?;
        let step = steps.map_or(Some(1), element).filter(|&step| step != 0)?;
        let bound = |list, low: i64| {
            let bound = element(list).map(|bound| if bound < 0 { bound + size } else { bound })?;
            Some(bound.min(size - i64::from(step < 0)).max(low))
        };
        let (first, end) = (bound(starts, 0)?, bound(ends, step.signum().min(0))?);
        Some((first, steps_between(first, end, step)?.min(size), step))
    };
    let result = edited(x, |dims| {
        for (index, axis) in constants(axes?)?.into_iter().enumerate() {
            let axis = position(axis, dims.len())?;
            dims[axis] = dims[axis].and_then(|size| Some(range(index, size)?.1));
        }
        Some(())
    });
    let picked = |all: Vec<Dim>| {
        let (first, count, step) = range(0, all.len() as i64)?;
        (0..count)
            .map(|nth| all.get((first + nth * step) as usize).copied())
            .collect()
    };
    Known {
        elements: elements(x).and_then(picked),
        ..result
    }
}

#[infer_meta(onnx::Gather, over = Known)]
fn gather(x: &Known, indices: &Known, axis: i64) -> Known {
    let result = edited(x, |all| {
        let axis = position(axis, all.len())?;
        dims(indices).map(|picks| drop(all.splice(axis..=axis, picks)))
    });
    let picked = |(all, indices): (Vec<Dim>, Vec<Dim>)| {
        indices
            .into_iter()
            .map(|index| all[position(index?, all.len())?])
            .collect()
    };
    Known {
        elements: elements(x).zip(elements(indices)).map(picked),
        ..result
    }
}

#[infer_meta(onnx::GatherElements, over = Known)]
fn gather_elements(x: &Known, indices: &Known) -> Known {
    like(x, dims(indices))
}

#[infer_meta(onnx::GatherNd, over = Known)]
fn gather_nd(x: &Known, indices: &Known) -> Known {
    let result = || {
        let mut picks = dims(indices)?;
        let depth = picks.pop()?? as usize;
        Some([&picks, dims(x)?.get(depth..)?].concat())
    };
    like(x, result())
}
