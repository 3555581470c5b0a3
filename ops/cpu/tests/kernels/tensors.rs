//! The tensor types, and the memory that kernels reuse.

use op_cpu::{Cpu, DynTensor, MAX_ELEMENTS, MAX_RANK, Tensor};
use op_model::Transfer;
use op_registry::{DataType, Operand, Registry, SavedOp, Scalar};

#[test]
fn shapes_past_the_limits_are_refused() {
    assert!(Tensor::new(&[2, 2], vec![1.0f32]).is_err());
    for shape in [
        &[MAX_ELEMENTS + 1][..],
        &[usize::MAX, 2],
        &[0, usize::MAX],
        &[1; MAX_RANK + 1],
    ] {
        assert!(Tensor::full(shape, 0u8).is_err(), "{shape:?}");
    }
}

#[test]
fn every_dtype_travels_to_the_host_and_back() {
    use DataType::{Bool, F32, F64, I8, I32, I64, U8};
    for dtype in [Bool, U8, I8, I32, I64, F32, F64] {
        let x = DynTensor::full(dtype, &[2, 3], Scalar::Int(5)).unwrap();
        assert_eq!(DynTensor::from_host(&x.to_host().unwrap()).unwrap(), x);
    }
}

#[test]
fn only_an_unshared_input_is_overwritten() {
    let desc = SavedOp::new("relu")
        .with_input("X", [("x", DataType::F32)])
        .with_output("Out", ["y"]);
    let call = Registry::global().bind::<Cpu>(&desc).unwrap();
    let relu = |x: Tensor<f32>| {
        let mut results = [None];
        call.call(&mut (), &mut [Operand::Given(x.into())], &mut results)
            .unwrap();
        results[0].as_ref().unwrap().typed::<f32>().unwrap().clone()
    };
    let x = Tensor::new(&[2], vec![-1.0, 1.0]).unwrap();
    assert_eq!(relu(x.clone()).data(), [0.0, 1.0]);
    assert_eq!(x.data(), [-1.0, 1.0]);

    let memory = x.data().as_ptr();
    assert_eq!(relu(x).data().as_ptr(), memory);
}
