//! Random numbers. A seed other than zero repeats them, though they are not Paddle's.

use fastrand::Rng;
use ops::DropoutMode;

use super::prelude::*;
use crate::math::map;

fn generator(seed: i32) -> Rng {
    if seed == 0 {
        Rng::new()
    } else {
        Rng::with_seed(seed as u64)
    }
}

fn draw(shape: &[i64], dtype: DataType, element: impl FnMut(usize) -> f64) -> Result<DynTensor> {
    DynTensor::F64(Tensor::from_fn(&shape::sizes("shape", shape)?, element)?).cast(dtype)
}

#[kernel(ops::Gaussian, backend = Cpu)]
fn gaussian(
    shape: &IntArray,
    mean: f32,
    std: f32,
    seed: i32,
    dtype: DataType,
) -> Result<DynTensor> {
    let mut random = generator(seed);
    draw(shape, dtype, |_| {
        // Box and Muller's transform.
        let (radius, angle) = (
            (-2.0 * (1.0 - random.f64()).ln()).sqrt(),
            std::f64::consts::TAU * random.f64(),
        );
        f64::from(mean) + f64::from(std) * radius * angle.cos()
    })
}

#[kernel(ops::Uniform, backend = Cpu)]
fn uniform(
    shape: &IntArray,
    dtype: DataType,
    min: Scalar,
    max: Scalar,
    seed: i32,
) -> Result<DynTensor> {
    uniform_raw(shape, dtype, min, max, seed, 0, 0, 1.0)
}

#[kernel(ops::Uniform, backend = Cpu)]
fn uniform_raw(
    shape: &IntArray,
    dtype: DataType,
    min: Scalar,
    max: Scalar,
    seed: i32,
    diag_num: i32,
    diag_step: i32,
    diag_val: f32,
) -> Result<DynTensor> {
    let (count, period) = (
        shape::size("diag_num", diag_num)?,
        shape::size("diag_step", diag_step)? + 1,
    );
    let (mut random, min, max) = (generator(seed), min.to_f64(), max.to_f64());
    draw(shape, dtype, |at| {
        if at % period == 0 && at / period < count {
            diag_val.into()
        } else {
            min + (max - min) * random.f64()
        }
    })
}

#[kernel(ops::Dropout, backend = Cpu, dtypes(f32, f64))]
fn dropout<T: Float>(
    x: InPlace<Tensor<T>>,
    seed_tensor: Option<&DynTensor>,
    p: Scalar,
    is_test: bool,
    mode: DropoutMode,
    seed: i32,
    fix_seed: bool,
) -> Result<(Tensor<T>, Option<Tensor<u8>>)> {
    let p = p.to_f64();
    ensure!((0.0..=1.0).contains(&p), "`p` must be from 0 to 1, not {p}");
    let (kept, upscales) = (T::of(1.0 - p), mode == DropoutMode::UpscaleInTrain);
    if is_test {
        return Ok((
            if upscales {
                x.0
            } else {
                map::unary(x.0, move |x| x * kept)?
            },
            None,
        ));
    }
    let mut random = generator(match seed_tensor {
        Some(seed) => seed.item("seed_tensor")?.to_i64() as i32,
        None if fix_seed => seed,
        None => 0,
    });
    let mask = Tensor::from_fn(x.0.shape(), |_| u8::from(random.f64() >= p))?;
    let gain = if upscales { kept.recip() } else { T::one() };
    let out = Tensor::from_fn(mask.shape(), |at| {
        if mask.data()[at] == 0 {
            T::zero()
        } else {
            x.0.data()[at] * gain
        }
    })?;
    Ok((out, Some(mask)))
}
