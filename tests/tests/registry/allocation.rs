#![allow(unsafe_code, reason = "only an allocator can count allocations")]

use crate::dispatch::{Toy, floats, scale_op};
use op_registry::{DataType, Operand, Registry, SavedOp};
use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

thread_local!(static COUNT: Cell<usize> = const { Cell::new(0) });

struct Counting;

// SAFETY: every call goes to the system's allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        COUNT.set(COUNT.get() + 1);
        unsafe { System.alloc(layout) }
    }
    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

fn allocations(work: impl FnOnce()) -> usize {
    let before = COUNT.get();
    work();
    COUNT.get() - before
}

#[test]
fn looking_up_and_mapping_allocate_nothing() {
    let descs = [
        SavedOp::new("concat").with_input("x", ["a", "b"]),
        SavedOp::new("reshape2")
            .with_input("X", ["x"])
            .with_input("ShapeTensor", ["a"]),
        scale_op(DataType::F32),
        SavedOp::new("elementwise_add"),
        SavedOp::new("elementwise_add").with_attr("axis", 1i64),
    ];
    // An op is decoded when it is first looked up.
    assert!(
        descs
            .iter()
            .all(|desc| Registry::global().get(&desc.op_type).is_some())
    );
    assert_eq!(allocations(|| drop(std::hint::black_box(Box::new(0)))), 1);
    let mut names = 0;
    let count = allocations(|| {
        for desc in &descs {
            let signature = Registry::global()
                .get(&desc.op_type)
                .unwrap()
                .map(desc)
                .unwrap()
                .unwrap();
            names += signature
                .inputs()
                .chain(signature.attrs())
                .chain(signature.outputs())
                .count();
        }
    });
    assert_eq!((count, names), (0, 20));
}

#[test]
fn a_prepared_call_allocates_nothing() {
    let call = Registry::global()
        .bind::<Toy>(&scale_op(DataType::F32))
        .unwrap();
    let (mut context, mut operands, mut results) =
        (Vec::new(), [Operand::Given(floats(&[1.0]))], [None]);
    assert_eq!(
        allocations(|| call
            .call(&mut context, &mut operands, &mut results)
            .unwrap()),
        0
    );
    assert_eq!(results, [Some(floats(&[2.5]))]);
}
