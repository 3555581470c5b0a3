//! Sequences. The shape of one stands for its elements', of which only the rank is followed.

use super::*;
use op_registry::TensorKind;

fn of(element: Known) -> Known {
    Known {
        kind: TensorKind::TensorArray,
        ..element
    }
}

#[infer_meta(onnx::SequenceEmpty, over = Known)]
fn empty(dtype: DataType) -> Known {
    of(Known {
        dtype: Some(dtype),
        ..Known::default()
    })
}

#[infer_meta(onnx::SequenceLength, over = Known)]
fn length(_sequence: &Known) -> Known {
    longs(Some(Vec::new()))
}

#[infer_meta(onnx::SequenceAt, over = Known)]
fn element(sequence: &Known) -> Known {
    like(sequence, dims(sequence))
}

#[infer_meta(onnx::SequenceInsert, over = Known)]
fn insert(sequence: &Known, tensor: &Known) -> Known {
    of(like(
        sequence,
        dims(tensor).map(|dims| vec![None; dims.len()]),
    ))
}

#[infer_meta(onnx::SequenceErase, over = Known)]
fn erase(sequence: &Known) -> Known {
    sequence.type_only()
}

#[infer_meta(onnx::ConcatFromSequence, over = Known)]
fn joined(sequence: &Known, new_axis: bool) -> Known {
    like(
        sequence,
        dims(sequence).map(|dims| vec![None; dims.len() + usize::from(new_axis)]),
    )
}
