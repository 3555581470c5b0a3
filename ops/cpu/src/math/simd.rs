//! Loops that use the widest vectors that the processor has, chosen at run time.

use std::{array::from_fn, hint::black_box};

use crate::element::Number;

/// Runs `work`, compiled for AVX2 where the processor has it. Only inlined code is affected, so
/// call it through [`vectorised!`].
#[multiversion::multiversion(targets("x86_64+avx2"))]
pub(crate) fn dispatch<R>(work: impl FnOnce() -> R) -> R {
    // The attribute compiles this body once for each target.
    work()
}

/// Evaluates an expression on elements of a type with its loops, and those of all that it inlines,
/// vectorised. Only `f32` is worth compiling twice.
macro_rules! vectorised {
    ($element:ty, $work:expr) => {
        if const {
            matches!(
                <$element as op_registry::Element>::DTYPE,
                op_registry::DataType::F32
            )
        } {
            $crate::math::simd::dispatch(
                #[inline(always)]
                || $work,
            )
        } else {
            $work
        }
    };
}
pub(crate) use vectorised;

/// Enough independent accumulators to hide the latency of an addition.
const LANES: usize = 32;

/// Combines `term(x, y)` over two slices of one length, in an order that vectorises. `join` must
/// be associative and commutative, and `identity` its identity.
#[inline(always)]
pub(crate) fn fold_pairs<T: Copy>(
    (x, y): (&[T], &[T]),
    identity: T,
    term: impl Fn(T, T) -> T,
    join: impl Fn(T, T) -> T,
) -> T {
    let ((x_chunks, x_rest), (y_chunks, y_rest)) = (x.as_chunks::<LANES>(), y.as_chunks::<LANES>());
    let mut total = identity;
    if !x_chunks.is_empty() {
        let mut lanes = [identity; LANES];
        for (x, y) in x_chunks.iter().zip(y_chunks) {
            for lane in 0..LANES {
                lanes[lane] = join(lanes[lane], term(x[lane], y[lane]));
            }
        }
        // Where the compiler can see how the lanes are joined, it shuffles them in the loop above.
        let lanes = black_box(lanes);
        let join_four = |a, b, c, d| join(join(a, b), join(c, d));
        let eight: [T; 8] = black_box(from_fn(|at| {
            join_four(lanes[at], lanes[at + 8], lanes[at + 16], lanes[at + 24])
        }));
        let [a, b, c, d, e, f, g, h] = eight;
        total = join(join_four(a, b, c, d), join_four(e, f, g, h));
    }
    for (&x, &y) in x_rest.iter().zip(y_rest) {
        total = join(total, term(x, y));
    }
    total
}

#[inline(always)]
pub(crate) fn fold<T: Copy>(x: &[T], identity: T, join: impl Fn(T, T) -> T) -> T {
    fold_pairs((x, x), identity, |x, _| x, join)
}

#[inline(always)]
pub(crate) fn sum<T: Number>(x: &[T]) -> T {
    fold(x, T::zero(), T::plus)
}

#[inline(always)]
pub(crate) fn dot<T: Number>(x: &[T], y: &[T]) -> T {
    fold_pairs((x, y), T::zero(), T::times, T::plus)
}

/// Sets each `x` to `f(x)`.
#[inline(always)]
pub(crate) fn apply<T: Copy>(x: &mut [T], f: impl Fn(T) -> T) {
    for x in x {
        *x = f(*x);
    }
}

/// Sets each `x` to `f(x, y)`.
#[inline(always)]
pub(crate) fn combine<T: Copy>(x: &mut [T], y: &[T], f: impl Fn(T, T) -> T) {
    for (x, &y) in x.iter_mut().zip(y) {
        *x = f(*x, y);
    }
}

/// How many elements [`weighted_sum`] holds in registers. It is fastest for a multiple of this.
pub(crate) const SUM_LANES: usize = 64;

/// Sets `out` to the sum of the stretches of `data` from each of `starts`, each times its weight.
pub(crate) fn weighted_sum<T: Number>(
    data: &[T],
    starts: impl Iterator<Item = usize> + Clone,
    weights: &[T],
    out: &mut [T],
) {
    let (chunks, rest) = out.as_chunks_mut::<SUM_LANES>();
    vectorised!(T, {
        for (nth, out) in chunks.iter_mut().enumerate() {
            let (data, mut lanes) = (&data[nth * SUM_LANES..], [T::zero(); SUM_LANES]);
            for (start, &weight) in starts.clone().zip(weights) {
                let stretch = &data[start..][..SUM_LANES];
                for lane in 0..SUM_LANES {
                    lanes[lane] = lanes[lane].plus(weight.times(stretch[lane]));
                }
            }
            *out = lanes;
        }
        if !rest.is_empty() {
            rest.fill(T::zero());
            for (start, &weight) in starts.zip(weights) {
                combine(
                    rest,
                    &data[chunks.len() * SUM_LANES + start..],
                    move |sum, x| sum.plus(weight.times(x)),
                );
            }
        }
    });
}
