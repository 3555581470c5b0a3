use crate::{assert_fails, nn};
use op_registry::{
    DataType, Dimension, IntArray, Op, SavedOp, Scalar, Shape, Sourced, TensorSource, Value, View,
};

fn with<'a>(name: &str, value: impl Into<Value<'a>>) -> SavedOp {
    SavedOp::new("attributes").with_attr(name, value)
}

/// Reads one attribute that is stored as `$value`.
macro_rules! read {
    ($name:ident = $value:expr) => {
        nn::Attributes::view(&with(stringify!($name), $value))
            .unwrap()
            .$name()
    };
}

#[test]
fn an_absent_attribute_has_its_default() {
    let desc = SavedOp::new("conv").with_attr("op_role", 0);
    let conv = nn::Conv::view(&desc).unwrap();
    assert_eq!(conv.groups(), Ok(1));
    assert_eq!(*conv.strides().unwrap(), [1, 1]);
    assert_eq!(conv.padding(), Ok(nn::Padding::Explicit));
    assert_eq!(conv.use_cudnn(), Ok(true));
    assert_eq!(
        nn::Attributes::view(&SavedOp::new("attributes"))
            .unwrap()
            .rarely(),
        Ok(None)
    );
    assert_fails(
        nn::Clip::view(&SavedOp::new("clip")).unwrap().min(),
        &["`clip`", "`min`", "no default"],
    );
}

#[test]
fn one_value_is_a_list_of_one() {
    assert_eq!(*read!(counts = 3).unwrap(), [3]);
    assert_eq!(*read!(ratios = 0.5f64).unwrap(), [0.5]);
    assert_eq!(*read!(names = "a").unwrap(), ["a"]);
    assert_eq!(*read!(flags = true).unwrap(), [true]);
    assert_eq!(read!(dims = 4), Ok(Sourced::Value(IntArray(vec![4]))));
}

#[test]
fn integers_become_booleans_and_change_width() {
    assert_eq!(
        [read!(flag = 0), read!(flag = -2), read!(flag = 1i64 << 40)],
        [Ok(false), Ok(true), Ok(true)]
    );
    assert_eq!(read!(size = -7), Ok(-7));
    assert_eq!(*read!(sizes = [1, 2]).unwrap(), [1, 2]);
    assert_eq!(read!(count = 9i64), Ok(9));
    assert_eq!(*read!(counts = [1i64, -1]).unwrap(), [1, -1]);
    assert_fails(read!(count = 1i64 << 31), &["2147483648", "does not fit"]);
    assert_fails(read!(counts = [0, i64::MIN]), &["`counts`", "does not fit"]);
}

#[test]
fn reals_convert_unless_they_overflow() {
    assert_eq!(
        [
            read!(ratio = 0.25f64),
            read!(ratio = 3),
            read!(ratio = Scalar::Float(1.5))
        ],
        [Ok(0.25), Ok(3.0), Ok(1.5)]
    );
    assert_eq!(read!(exact = 0.1f32), Ok(0.1f32.into()));
    assert_eq!(*read!(exacts = [0.5f32]).unwrap(), [0.5]);
    assert_eq!(*read!(ratios = [Scalar::Int(2)]).unwrap(), [2.0]);
    assert_eq!(read!(ratio = f64::NEG_INFINITY), Ok(f32::NEG_INFINITY));
    assert_fails(read!(ratio = 1e39f64), &["too large"]);
    assert_fails(read!(ratios = [1.0, -1e300f64]), &["too large"]);
}

#[test]
fn only_an_empty_list_changes_its_kind() {
    let empty = Vec::<bool>::new;
    assert!(
        read!(counts = empty()).unwrap().is_empty() && read!(names = empty()).unwrap().is_empty()
    );
    assert!(read!(flags = Vec::<f32>::new()).unwrap().is_empty());
    assert_fails(read!(counts = [true]), &["BOOLEANS", "int[]"]);
    assert_fails(read!(count = empty()), &["BOOLEANS", "`int`"]);
}

#[test]
fn a_dtype_number_has_a_name() {
    assert_eq!(
        read!(dtype = 5).unwrap().map(DataType::name),
        Some("float32")
    );
    assert_eq!(read!(dtype = -1), Ok(None));
    assert_fails(read!(dtype = 7), &["7", "dtype"]);
    assert!(
        DataType::ALL
            .iter()
            .all(|&dtype| DataType::from_number(dtype.number()) == Some(dtype))
    );
}

#[test]
fn a_spelled_number_loses_no_digit() {
    let spelled = [
        ("9007199254740993", Scalar::Int(9007199254740993)),
        ("9007199254740993.0", Scalar::Int(9007199254740993)),
        ("18446744073709551615", Scalar::Uint(u64::MAX)),
        ("1e-8", Scalar::Float(1e-8)),
        ("2.0", Scalar::Float(2.0)),
        ("-inf", Scalar::Float(f64::NEG_INFINITY)),
    ];
    for (text, number) in spelled {
        assert_eq!(read!(number = text), Ok(Sourced::Value(number)));
    }
    assert_fails(read!(number = "many"), &["\"many\" is not a number"]);
}

#[test]
fn the_single_tensor_wins_then_the_list_then_the_attribute() {
    let shape = |desc: &SavedOp| nn::Reshape::view(desc).unwrap().shape().unwrap();
    let desc = SavedOp::new("reshape2")
        .with_attr("shape", [2])
        .with_input("Shape", [""; 0]);
    assert_eq!(shape(&desc), Sourced::Value([2].into()));
    let desc = desc.with_input("ShapeTensor", ["a", "b"]);
    assert_eq!(
        shape(&desc),
        Sourced::Tensor(TensorSource::SlotList("ShapeTensor".into()))
    );
    assert_eq!(
        shape(&desc.with_input("Shape", ["s"])),
        Sourced::Tensor(TensorSource::Slot("Shape".into()))
    );
    assert_eq!(
        read!(number = Value::Var("v".into())),
        Ok(Sourced::Tensor(TensorSource::Variable("v".into())))
    );
}

#[test]
fn anything_else_names_the_op_the_attribute_and_both_types() {
    assert_fails(
        read!(count = "three"),
        &["`attributes`", "`count`", "STRING", "`int`"],
    );
    assert_fails(read!(count = 1.5f32), &["FLOAT", "`int`"]);
    assert_fails(read!(name = 1), &["INT", "`str`"]);
    assert_fails(read!(count = [1]), &["INTS", "`int`"]);
    assert_fails(read!(count = Value::Var("v".into())), &["VAR"]);
    let desc = SavedOp::new("conv").with_attr("padding", "FULL");
    assert_fails(
        nn::Conv::view(&desc).unwrap().padding(),
        &["\"FULL\"", "EXPLICIT, SAME, VALID"],
    );
    assert_fails(nn::Reshape::view(&desc), &["`reshape2`", "`conv`"]);
}

#[test]
fn integers_read_as_shapes_and_dimensions() {
    let desc = with("sizes", [-1i64, 3])
        .with_attr("count", -1)
        .with_attr("counts", [-2]);
    let view = View::of::<nn::Attributes>(&desc).unwrap();
    assert_eq!(view.get("sizes"), Ok(Shape(vec![None, Some(3)])));
    assert_eq!(view.get("count"), Ok(Dimension(None)));
    assert_fails(view.get::<Shape>("counts"), &["-2", "dimension"]);
    assert_fails(view.get::<i32>("cuont"), &["did you mean `count`"]);
}

#[test]
fn keywords_are_names_like_any_other() {
    let desc = SavedOp::new("match").with_attr("type", 5);
    let op = nn::Match::view(&desc).unwrap();
    assert_eq!(
        [op.r#type(), op.view_(), op.self_count()],
        [Ok(5), Ok(2), Ok(3)]
    );
}

type Count = i32;

#[derive(Debug, PartialEq, Op)]
#[op(name = "conv", spec = "yaml/sample.yaml")]
struct OwnConv {
    groups: Count,
    strides: Vec<i32>,
    padding: nn::Padding,
    tuned: bool,
    use_cudnn: bool,
}

#[derive(Debug, PartialEq, Op)]
#[op(name = "clip", spec = "yaml/sample.yaml")]
struct OwnClip {
    min: Scalar,
    max: Sourced<Scalar>,
}

#[test]
fn a_derived_struct_reads_as_the_accessors_do() {
    let desc = SavedOp::new("conv")
        .with_attr("strides", 2i64)
        .with_attr("padding", "SAME")
        .with_attr("tuned", 1);
    let expected = OwnConv {
        groups: 1,
        strides: vec![2],
        padding: nn::Padding::Same,
        tuned: true,
        use_cudnn: true,
    };
    assert_eq!(OwnConv::read(&desc), Ok(expected));

    let desc = SavedOp::new("clip").with_attr("min", 0.5f32);
    assert_eq!(
        OwnClip::read(&desc),
        Ok(OwnClip {
            min: Scalar::Float(0.5),
            max: Sourced::Value(Scalar::Float(6.0))
        })
    );
    assert_fails(
        OwnClip::read(&desc.with_input("Min", ["m"])),
        &["`Min`", "Sourced"],
    );
}
