use crate::{apply, bytes, graph, lower, zeros};
use op_model::{HostTensor, Op};
use op_registry::DataType;
use std::io;

/// The payloads of a protobuf message's fields with this number. A varint's is its bytes.
fn fields(mut message: &[u8], number: u64) -> Vec<&[u8]> {
    fn varint<'a>(bytes: &mut &'a [u8]) -> (u64, &'a [u8]) {
        let end = bytes.iter().position(|byte| *byte < 0x80).unwrap();
        let digits = bytes.split_off(..=end).unwrap();
        let value = (digits.iter().rev()).fold(0, |all, byte| all << 7 | u64::from(byte & 0x7f));
        (value, digits)
    }
    let mut found = Vec::new();
    while !message.is_empty() {
        let (key, _) = varint(&mut message);
        let payload = match key & 7 {
            0 => varint(&mut message).1,
            5 => message.split_off(..4).unwrap(),
            _ => {
                let (length, _) = varint(&mut message);
                message.split_off(..length as usize).unwrap()
            }
        };
        found.extend((key >> 3 == number).then_some(payload));
    }
    found
}

fn adding(weights: &[HostTensor]) -> op_onnx::Model {
    let graph = graph(&[-1], |b, x| {
        let add = |weight: &HostTensor| {
            let weight = b.constant(weight.clone());
            apply(b, Op::new("elementwise_add").with_input("Y", [weight]), x)
        };
        weights.iter().map(add).collect()
    });
    lower(&graph, 13).unwrap()
}

#[test]
fn a_model_has_onnx_s_fields() {
    let weight = HostTensor::from_elements(DataType::F32, [2], &[1f32, -2.0]).unwrap();
    let model = bytes(&adding(std::slice::from_ref(&weight)));
    assert_eq!(fields(&model, 1), [[7]], "the IR version");
    assert_eq!(fields(fields(&model, 8)[0], 2), [[13]], "the opset");
    let graph = fields(&model, 7)[0];
    let (node, tensor) = (fields(graph, 1)[0], fields(graph, 5)[0]);
    assert_eq!(fields(node, 4), [b"Add"]);
    assert_eq!(fields(node, 1), [b"x", fields(tensor, 8)[0]]);
    assert_eq!(fields(node, 2), fields(fields(graph, 12)[0], 1));
    assert_eq!(fields(tensor, 9), [&weight.bytes()[..]]);
}

#[test]
fn external_weights_lie_where_the_model_says() {
    let ones = HostTensor::from_elements(DataType::F32, [300], &[1f32; 300]).unwrap();
    let encoded = adding(&[zeros(&[300]), zeros(&[1]), ones.clone()]).encode_external("w.data");
    let (mut model, mut data) = (Vec::new(), Vec::new());
    encoded.write(&mut model).unwrap();
    encoded.write_weights(&mut data).unwrap();
    let tensors = fields(fields(&model, 7)[0], 5);
    assert_eq!(
        fields(tensors[1], 9),
        [[0; 4]],
        "a small tensor stays inside"
    );
    let entries = fields(tensors[2], 13).into_iter();
    let values: Vec<_> = entries.map(|entry| fields(entry, 2)[0]).collect();
    assert_eq!(values, [&b"w.data"[..], b"4096", b"1200"]);
    assert_eq!(data[4096..], ones.bytes()[..]);
}

#[test]
fn a_model_past_two_gib_fits_only_with_external_weights() {
    // The weights share their bytes, which are never touched.
    let model = adding(&vec![zeros(&[1 << 24]); 32]);
    let mut written = Vec::new();
    let error = model.encode().write(&mut written).unwrap_err();
    assert_eq!(
        (error.kind(), written.len()),
        (io::ErrorKind::FileTooLarge, 0)
    );
    assert!(model.encode_external("w.data").fits());
}
