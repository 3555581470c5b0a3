//! One sort for the crates that every user compiles.

use std::cmp::Ordering;

/// Sorts stably. Each use of the standard sort is compiled anew, and a dozen of them weigh on a
/// user's first build; here the sort itself is compiled once.
pub fn sort_by<T>(items: &mut Vec<T>, compare: impl Fn(&T, &T) -> Ordering) {
    let order = order(items.len(), &|a, b| compare(&items[a], &items[b]));
    let mut unsorted = Vec::with_capacity(items.len());
    while let Some(item) = items.pop() {
        unsorted.push(Some(item));
    }
    let last = unsorted.len().wrapping_sub(1);
    for index in order {
        if let Some(item) = unsorted[last - index].take() {
            items.push(item);
        }
    }
}

/// The indices below `count`, in the order that `compare` gives them.
pub fn order(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut order: Vec<_> = (0..count).collect();
    order.sort_by(|&a, &b| compare(a, b));
    order
}
