//! Elementwise maps of one tensor, and of two that broadcast.
//!
//! Each op has only an in-place loop. A result that needs new memory is copied there first, a
//! block at a time so that the block stays in the cache.

use super::{
    simd::{self, vectorised},
    strided::{Rows, Strided},
};
use crate::{Element, Tensor, error::Result, shape};

const BLOCK: usize = 2048;

/// The right operand of a row.
enum Right<'a, T> {
    Each(&'a [T]),
    All(T),
}

/// `f` of each element, in the memory of `x` if nothing shares it.
pub(crate) fn unary<T: Element>(x: Tensor<T>, f: impl Fn(T) -> T + Copy) -> Result<Tensor<T>> {
    by_blocks(x, BLOCK, &mut |_, block| {
        vectorised!(T, simd::apply(block, f))
    })
}

/// Changes `x` in blocks of `len` elements, which `change` gets with their number. The last may
/// be short.
#[inline(never)]
pub(crate) fn by_blocks<T: Element>(
    mut x: Tensor<T>,
    len: usize,
    change: &mut dyn FnMut(usize, &mut [T]),
) -> Result<Tensor<T>> {
    if let Some(data) = x.unshared() {
        data.chunks_mut(len.max(1))
            .enumerate()
            .for_each(|(nth, block)| change(nth, block));
        return Ok(x);
    }
    Tensor::build(x.shape(), |out| {
        for (nth, (out, block)) in out.chunks_mut(len).zip(x.data().chunks(len)).enumerate() {
            out.copy_from_slice(block);
            change(nth, out);
        }
        Ok(())
    })
}

/// `f` of each pair, in the memory of `x` if it can be. See [`shape::aligned`] for `axis`.
pub(crate) fn binary<T: Element>(
    x: Tensor<T>,
    y: &Tensor<T>,
    axis: i32,
    f: impl Fn(T, T) -> T + Copy,
) -> Result<Tensor<T>> {
    by_rows(x, y, axis, &|row, right| match right {
        Right::Each(y) => vectorised!(T, simd::combine(row, y, f)),
        Right::All(y) => vectorised!(T, simd::apply(row, move |x| f(x, y))),
    })
}

type RowFn<'f, T> = &'f dyn Fn(&mut [T], Right<'_, T>);

#[inline(never)]
fn by_rows<T: Element>(
    mut x: Tensor<T>,
    y: &Tensor<T>,
    axis: i32,
    change: RowFn<'_, T>,
) -> Result<Tensor<T>> {
    let (out, [left, right]) = selections(x.shape(), y.shape(), axis)?;
    let rows = Rows::new(&left, &right);
    let right = |from: usize, skip: usize, len: usize| match rows.steps[1] {
        0 => Right::All(y.data()[from]),
        _ => Right::Each(&y.data()[from + skip..][..len]),
    };
    if let Some(data) = x
        .unshared()
        .filter(|data| data.len() == shape::product(&out))
    {
        rows.for_each(&mut |at, from| {
            change(&mut data[at..][..rows.len], right(from, 0, rows.len))
        });
        return x.reshaped(&out);
    }
    Tensor::build(&out, |out| {
        let mut done = 0;
        rows.for_each(&mut |at, from| {
            for (nth, block) in out[done..][..rows.len].chunks_mut(BLOCK).enumerate() {
                let (skip, len) = (nth * BLOCK, block.len());
                match rows.steps[0] {
                    0 => block.fill(x.data()[at]),
                    _ => block.copy_from_slice(&x.data()[at + skip..][..len]),
                }
                change(block, right(from, skip, len));
            }
            done += rows.len;
        });
        Ok(())
    })
}

/// The shape that two others broadcast to, and how each is read to fill it.
fn selections(x: &[usize], y: &[usize], axis: i32) -> Result<(shape::Shape, [Strided; 2])> {
    let out = shape::broadcast(x, y, axis)?;
    shape::count(&out)?;
    let reads = shape::aligned(x, y, axis)?.map(|side| Strided::broadcast(&side, &out));
    Ok((out, reads))
}

/// Whether `holds` of each pair.
pub(crate) fn test<T: Element>(
    x: &Tensor<T>,
    y: &Tensor<T>,
    axis: i32,
    holds: impl Fn(T, T) -> bool,
) -> Result<Tensor<bool>> {
    let [x, y] = expanded(x, y, axis)?;
    Tensor::build(x.shape(), |out| {
        for (out, (&x, &y)) in out.iter_mut().zip(x.data().iter().zip(y.data())) {
            *out = holds(x, y);
        }
        Ok(())
    })
}

#[inline(never)]
fn expanded<T: Element>(x: &Tensor<T>, y: &Tensor<T>, axis: i32) -> Result<[Tensor<T>; 2]> {
    let (_, [left, right]) = selections(x.shape(), y.shape(), axis)?;
    Ok([x.select(&left)?, y.select(&right)?])
}
