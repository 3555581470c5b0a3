//! Timing for the benchmarks.

use std::time::Instant;

/// The least time that one of `operations` in `work` takes, in nanoseconds. Many short samples make
/// the least one free of what else the machine does.
pub fn nanoseconds_each(operations: usize, mut work: impl FnMut()) -> f64 {
    let rounds = (100_000 / operations).max(1);
    let mut sample = || {
        let start = Instant::now();
        (0..rounds).for_each(|_| work());
        start.elapsed().as_nanos() as f64 / (rounds * operations) as f64
    };
    (0..100).map(|_| sample()).fold(f64::INFINITY, f64::min)
}
