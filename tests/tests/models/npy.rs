//! `.npy` files.

use crate::bad_input::LFS_POINTER;
use crate::support::{assert_says, counting};
use op_model::{HostTensor, npy};
use op_registry::DataType;

fn file(descr: &str, fortran_order: &str, shape: &str, data: &[u8]) -> Vec<u8> {
    let header =
        format!("{{'descr': {descr}, 'fortran_order': {fortran_order}, 'shape': {shape}, }}\n");
    [
        b"\x93NUMPY\x01\0",
        &(header.len() as u16).to_le_bytes()[..],
        header.as_bytes(),
        data,
    ]
    .concat()
}

pub(crate) fn written(tensor: &HostTensor) -> Vec<u8> {
    let mut bytes = Vec::new();
    npy::write(tensor, &mut bytes).unwrap();
    bytes
}

#[test]
fn a_written_file_has_numpys_layout() {
    let bytes = written(&counting(&[2]));
    let header = "{'descr': '<f4', 'fortran_order': False, 'shape': (2,), }";
    assert_eq!(
        &bytes[..128],
        [b"\x93NUMPY\x01\0v\0", format!("{header:117}\n").as_bytes()].concat()
    );
    assert_eq!(&bytes[128..], [0, 0, 0, 0, 0, 0, 0x80, 0x3f]);
}

#[test]
fn every_dtype_and_rank_reads_back() {
    use DataType::*;
    for dtype in [
        Bool, I8, I16, I32, I64, U8, U16, U32, U64, F16, F32, F64, C64, C128,
    ] {
        for shape in [&[][..], &[0], &[3], &[2, 0, 2], &[1, 2, 3]] {
            let size = shape.iter().product::<usize>() * dtype.size().unwrap();
            let tensor = HostTensor::new(dtype, shape, Vec::from_iter(0..size as u8)).unwrap();
            assert_eq!(npy::read(&written(&tensor)[..]).unwrap(), tensor);
        }
    }
    let brain = HostTensor::new(BF16, [], vec![0, 0]).unwrap();
    assert_says(npy::write(&brain, Vec::new()), &["bfloat16"]);
}

#[test]
fn either_order_and_byte_order_give_the_same_tensor() {
    let by_column = (0..4).flat_map(|k| (0..3).flat_map(move |j| [j * 4 + k, 12 + j * 4 + k]));
    let orders = [
        ("False", Vec::from_iter(0..24)),
        ("True", by_column.collect()),
    ];
    for (fortran_order, numbers) in orders {
        for (descr, encode) in [
            ("'<f4'", f32::to_le_bytes as fn(_) -> _),
            ("'>f4'", f32::to_be_bytes),
        ] {
            let data: Vec<u8> = numbers.iter().flat_map(|&it| encode(it as f32)).collect();
            let bytes = file(descr, fortran_order, "(2L, 3L, 4L)", &data);
            assert_eq!(npy::read(&bytes[..]).unwrap(), counting(&[2, 3, 4]));
        }
    }
    let complex = file(
        "'>c8'",
        "False",
        "()",
        &[1f32, 2.0].map(f32::to_be_bytes).concat(),
    );
    assert_eq!(npy::read(&complex[..]).unwrap().to_vec::<f32>(), [1.0, 2.0]);
}

#[test]
fn a_broken_file_is_refused() {
    for (bytes, words) in [
        (b"1,2,3\n".to_vec(), "not a `.npy` file"),
        (LFS_POINTER.into(), "Git LFS pointer"),
        (b"PK\x03\x04".to_vec(), "archive"),
        (file("'|O'", "False", "(1,)", &[]), "`|O` is not supported"),
        (file("[('a', '<f4')]", "False", "(1,)", &[]), "records"),
        (file("'<f4'", "Maybe", "(1,)", &[0; 4]), "fortran_order"),
        (file("'<f4'", "False", "(-1,)", &[]), "shape"),
        (file("'<f4'", "False", "(1,)", &[0; 5]), "more bytes"),
        (
            file("'<f4'", "False", "(1000000000000,)", &[0; 4]),
            "cut short",
        ),
        (
            file("'<f4'", "True", "(0, 99999999999, 99999999999)", &[]),
            "no size",
        ),
        (b"\x93NUMPY\x02\0\xff\xff\xff\xff".to_vec(), "limit"),
    ] {
        assert_says(npy::read(&bytes[..]), &[words]);
    }
}
