//! Memory for tensors, recycled within a thread.
//!
//! A model frees and allocates a large tensor at almost every op. The system allocator returns
//! those to the kernel, and faulting the pages in again costs more than most ops do.

use std::ops::{Deref, DerefMut};

use crate::{
    Element,
    error::{Result, error},
};

/// Smaller blocks are cheap to get from the allocator.
const SMALLEST_KEPT_BYTES: usize = 16 << 10;
const MOST_KEPT_BYTES: usize = 256 << 20;
const MOST_KEPT_BLOCKS: usize = 24;

/// Elements that go back to their thread's spare blocks when dropped.
pub(crate) struct Buffer<T: Element> {
    /// Initialised beyond `len`, so that reuse clears nothing.
    block: Vec<T>,
    len: usize,
}

impl<T: Element> Buffer<T> {
    /// `len` elements of any value, for a caller that overwrites them all.
    pub(crate) fn scratch(len: usize) -> Result<Self> {
        if let Some(block) = Self::take_spare(len) {
            return Ok(Self { block, len });
        }
        let mut block = reserve(len)?;
        block.resize(len, T::default());
        Ok(Self { block, len })
    }

    pub(crate) fn filled(len: usize, value: T) -> Result<Self> {
        let mut buffer = Self::scratch(len)?;
        buffer.fill(value);
        Ok(buffer)
    }

    /// The most recently freed block that fits, since it is the likeliest to be in the cache.
    fn take_spare(len: usize) -> Option<Vec<T>> {
        if len < SMALLEST_KEPT_BYTES / size_of::<T>() {
            return None;
        }
        let take = |spares: &mut Vec<Vec<T>>| {
            let fits = |block: &Vec<T>| block.len() >= len && block.len() / 4 <= len;
            Some(spares.remove(spares.iter().rposition(fits)?))
        };
        T::spares()
            .try_with(|spares| take(&mut spares.borrow_mut()))
            .ok()?
    }
}

/// An empty vector with room for `len` items, or an error where `Vec` would abort.
pub(crate) fn reserve<T>(len: usize) -> Result<Vec<T>> {
    let mut items = Vec::new();
    items
        .try_reserve_exact(len)
        .map_err(|_| error!("there is no memory for {len} elements"))?;
    Ok(items)
}

/// Collects items whose number comes from the program.
pub(crate) fn collect<T>(items: impl ExactSizeIterator<Item = T>) -> Result<Vec<T>> {
    let mut all = reserve(items.len())?;
    all.extend(items);
    Ok(all)
}

/// As [`collect`], for items that may be errors.
pub(crate) fn try_collect<T>(items: impl ExactSizeIterator<Item = Result<T>>) -> Result<Vec<T>> {
    let mut all = reserve(items.len())?;
    for item in items {
        all.push(item?);
    }
    Ok(all)
}

impl<T: Element> From<Vec<T>> for Buffer<T> {
    fn from(block: Vec<T>) -> Self {
        let len = block.len();
        Self { block, len }
    }
}

impl<T: Element> Drop for Buffer<T> {
    fn drop(&mut self) {
        let bytes = |block: &Vec<T>| block.capacity() * size_of::<T>();
        if !(SMALLEST_KEPT_BYTES..=MOST_KEPT_BYTES).contains(&bytes(&self.block)) {
            return;
        }
        // While the thread shuts down there are no spares, and the block is simply freed.
        let _ = T::spares().try_with(|spares| {
            let mut spares = spares.borrow_mut();
            spares.push(std::mem::take(&mut self.block));
            while spares.len() > MOST_KEPT_BLOCKS
                || spares.iter().map(bytes).sum::<usize>() > MOST_KEPT_BYTES
            {
                spares.remove(0);
            }
        });
    }
}

impl<T: Element> Deref for Buffer<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.block[..self.len]
    }
}

impl<T: Element> DerefMut for Buffer<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.block[..self.len]
    }
}
