use crate::{assert_fails, nn};
use op_registry::DataType::{F32, F64, I64};
use op_registry::*;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Any {
    F32(Dense<f32>),
    F64(Dense<f64>),
    Rows(Rows),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Dense<T>(pub Vec<T>);

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Rows(usize);

impl AnyTensor for Any {
    fn describe(&self) -> String {
        format!("{self:?}")
    }
    fn for_each_scalar(&self, each: &mut dyn FnMut(Scalar)) -> Result<(), String> {
        let Self::F64(tensor) = self else {
            return Err("it is no float64".into());
        };
        tensor.0.iter().for_each(|&element| each(element.into()));
        Ok(())
    }
}

macro_rules! tensors {
    ($($variant:ident: $ty:ty, $kind:ident;)*) => {$(
        impl Tensor for $ty {
            type Any = Any;
            const KIND: Option<TensorKind> = Some(TensorKind::$kind);
            fn downcast(any: &Any) -> Option<&Self> {
                if let Any::$variant(tensor) = any { Some(tensor) } else { None }
            }
            fn from_any(any: Any) -> Option<Self> {
                if let Any::$variant(tensor) = any { Some(tensor) } else { None }
            }
            fn into_any(self) -> Any {
                Any::$variant(self)
            }
        }
    )*};
}
tensors! { F32: Dense<f32>, Dense; F64: Dense<f64>, Dense; Rows: Rows, SelectedRows; }

pub(crate) struct Toy;

impl Backend for Toy {
    type Tensor = Any;
    type Context = Vec<&'static str>;
    const NAME: &str = "toy";
    const VERSION: &str = "1";
}

#[kernel(nn::Scale, backend = Toy, dtypes(f32, f64))]
fn scale<T>(
    mut x: InPlace<Dense<T>>,
    scale: Scalar,
    bias: f32,
    gain: f32,
    _bias_after_scale: bool,
) -> Dense<T>
where
    T: Copy + From<f32> + std::ops::Mul<Output = T> + std::ops::Add<Output = T>,
{
    x.0.0
        .iter_mut()
        .for_each(|x| *x = *x * T::from(scale.to_f64() as f32 * gain) + T::from(bias));
    x.0
}

#[kernel(nn::Scale, backend = Toy)]
fn scale_sr(x: &Rows, _scale: Scalar, _bias: f32, _gain: f32, _bias_after_scale: bool) -> Rows {
    Rows(x.0 + 1)
}

#[kernel(nn::Reshape, backend = Toy)]
fn reshape(_x: &Any, shape: &IntArray) -> Result<Dense<f64>, String> {
    let negative = shape.iter().find(|&&size| size < 0);
    negative.map_or_else(
        || Ok(Dense(shape.iter().map(|&size| size as f64).collect())),
        |size| Err(format!("{size} is negative")),
    )
}

#[kernel(nn::Conv, backend = Toy)]
fn conv_any<'a>(
    ctx: &mut Vec<&'static str>,
    input: &'a Any,
    bias: Option<&'a Any>,
    _strides: &[i32],
    padding: nn::Padding,
    _groups: i32,
) -> Any {
    ctx.extend(["any", padding.as_str()]);
    bias.unwrap_or(input).clone()
}

#[kernel(nn::Conv, backend = Toy, layout = NHWC)]
fn conv_nhwc(
    ctx: &mut Vec<&'static str>,
    input: &Any,
    _bias: Option<&Any>,
    _strides: &[i32],
    _padding: &str,
    _groups: i32,
) -> Any {
    ctx.push("nhwc");
    input.clone()
}

#[kernel(nn::Concat, backend = Toy, dtypes(f32))]
fn concat(x: &[&Dense<f32>], _axis: i32) -> Dense<f32> {
    Dense(x.iter().flat_map(|part| part.0.clone()).collect())
}

#[kernel(nn::ConcatGrad, backend = Toy, dtypes(f32))]
fn concat_grad(_x: &[&Any], out_grad: &Dense<f32>, _axis: i32) -> Vec<Dense<f32>> {
    out_grad
        .0
        .iter()
        .map(|&element| Dense(vec![element]))
        .collect()
}

#[kernel(nn::Full, backend = Toy, dtypes(f32, f64))]
fn full<T: From<f32> + Clone>(shape: &IntArray, value: Scalar) -> Dense<T> {
    Dense(vec![T::from(value.to_f64() as f32); shape[0] as usize])
}

#[kernel(nn::Add, backend = Toy)]
fn add_raw(_x: &Any, _y: &Any, axis: i32) -> Rows {
    Rows(axis as usize)
}

#[kernel(nn::Match, backend = Toy)]
fn r#match(_self_: &Any, r#type: i32, view: i32, self_count: i32) -> Rows {
    Rows((100 * r#type + 10 * view + self_count) as usize)
}

#[infer_meta(nn::Reshape)]
fn reshaped(x: &TensorMeta, shape: OrTensor<'_, &IntArray, TensorMeta>) -> TensorMeta {
    let shape = match shape {
        OrTensor::Value(sizes) => sizes.iter().map(|&size| size.try_into().ok()).collect(),
        OrTensor::Tensor(tensor) => vec![None; tensor.shape[0].unwrap_or(0)],
        OrTensor::Tensors(each) => vec![None; each.len()],
    };
    TensorMeta {
        dtype: x.dtype,
        shape,
    }
}

pub(crate) fn floats(values: &[f32]) -> Any {
    Any::F32(Dense(values.into()))
}

fn doubles(values: &[f64]) -> Any {
    Any::F64(Dense(values.into()))
}

fn run(desc: &SavedOp, operands: &[&Any]) -> Result<Vec<Any>> {
    let results = Registry::global()
        .bind::<Toy>(desc)?
        .run(&mut Vec::new(), operands)?;
    Ok(results.into_iter().flatten().collect())
}

pub(crate) fn scale_op(dtype: DataType) -> SavedOp {
    SavedOp::new("scale")
        .with_input("X", [("x", dtype)])
        .with_attr("scale", 2)
        .with_attr("bias", 0.5f32)
}

#[test]
fn the_dtype_and_kind_pick_the_kernel() {
    assert_eq!(
        run(&scale_op(F32), &[&floats(&[1.0])]),
        Ok(vec![floats(&[2.5])])
    );
    assert_eq!(
        run(&scale_op(F64), &[&doubles(&[2.0])]),
        Ok(vec![doubles(&[4.5])])
    );
    let rows = SavedOp::new("scale").with_input("X", [("x", TensorKind::SelectedRows)]);
    assert_eq!(
        run(&rows, &[&Any::Rows(Rows(1))]),
        Ok(vec![Any::Rows(Rows(2))])
    );
    assert_eq!(
        scale(InPlace(Dense(vec![1.0f32])), 3.into(), 0.0, 1.0, true),
        Dense(vec![3.0])
    );
}

#[test]
fn attributes_decide_the_key_where_the_op_says_so() {
    let full = SavedOp::new("fill_constant")
        .with_attr("shape", 2)
        .with_attr("value", "1.5");
    assert_eq!(run(&full, &[]), Ok(vec![floats(&[1.5, 1.5])]));
    assert_eq!(
        run(&full.clone().with_attr("dtype", F64), &[]),
        Ok(vec![doubles(&[1.5, 1.5])])
    );
    assert_fails(
        run(&full.with_attr("place", Place::GPU.0), &[]),
        &["toy<CUDA, NCHW, float32>", "toy<X86, any layout, float32>"],
    );

    let dtype = |desc: &SavedOp| {
        Registry::global()
            .get("cast")
            .unwrap()
            .kernel_key(desc)
            .unwrap()
            .dtype
    };
    let cast = SavedOp::new("cast").with_input("x", [("x", F32)]);
    assert_eq!(
        [dtype(&cast), dtype(&cast.clone().with_attr("dtype", I64))],
        [Some(F32), Some(I64)]
    );
}

#[test]
fn a_layout_falls_back_to_any() {
    let mut log = Vec::new();
    for layout in [Layout::Nhwc, Layout::Nchw] {
        let input = Variable {
            ty: Some(TensorType {
                layout,
                ..TensorType::host(F32)
            }),
            .."x".into()
        };
        let desc = SavedOp::new("conv")
            .with_input("input", [input])
            .with_attr("padding", "VALID");
        Registry::global()
            .bind::<Toy>(&desc)
            .unwrap()
            .run(&mut log, &[&floats(&[])])
            .unwrap();
    }
    assert_eq!(log, ["nhwc", "any", "VALID"]);
}

#[test]
fn optional_inputs_lists_and_written_mappings_reach_the_kernel() {
    let (a, b) = (floats(&[1.0]), floats(&[2.0]));
    let conv = SavedOp::new("conv")
        .with_input("input", ["x"])
        .with_input("bias", ["b"]);
    assert_eq!(run(&conv, &[&a, &b]), Ok(vec![b.clone()]));
    let concat = SavedOp::new("concat").with_input("x", [("a", F32), ("b", F32)]);
    assert_eq!(run(&concat, &[&a, &b]), Ok(vec![floats(&[1.0, 2.0])]));
    let add = SavedOp::new("elementwise_add")
        .with_input("X", ["x"])
        .with_input("Y", ["y"])
        .with_attr("axis", 3);
    assert_eq!(run(&add, &[&a, &b]), Ok(vec![Any::Rows(Rows(3))]));
    assert_eq!(
        run(&SavedOp::new("match").with_input("self", ["x"]), &[&a]),
        Ok(vec![Any::Rows(Rows(123))])
    );

    let grad = SavedOp::new("concat_grad")
        .with_input("x", ["a"])
        .with_input("out@GRAD", [("g", F32)])
        .with_attr("axis", 0);
    let grad = grad.with_output("x@GRAD", ["da", "db"]);
    assert_eq!(
        run(&grad, &[&a, &floats(&[1.0, 2.0])]),
        Ok(vec![a.clone(), b])
    );
    assert_fails(run(&grad, &[&a, &a]), &["gives 1 tensors", "has 2"]);
}

#[test]
fn attributes_come_from_tensor_operands() {
    let x = floats(&[1.0]);
    assert_eq!(
        run(
            &scale_op(F32).with_input("ScaleTensor", ["s"]),
            &[&x, &doubles(&[10.0])]
        ),
        Ok(vec![floats(&[10.5])])
    );
    let reshape = SavedOp::new("reshape2").with_input("X", ["x"]);
    let (two, three) = (doubles(&[2.0]), doubles(&[3.0]));
    let both = doubles(&[2.0, 3.0]);
    assert_eq!(
        run(
            &reshape.clone().with_input("ShapeTensor", ["a", "b"]),
            &[&x, &two, &three]
        ),
        Ok(vec![both.clone()])
    );
    assert_eq!(
        run(&reshape.clone().with_input("Shape", ["s"]), &[&x, &both]),
        Ok(vec![both.clone()])
    );
    assert_fails(
        run(
            &reshape.clone().with_input("ShapeTensor", ["a"]),
            &[&x, &both],
        ),
        &["`shape`", "exactly one element"],
    );

    let named = reshape.with_attr("shape", Value::Var("v".into()));
    let call = Registry::global().bind::<Toy>(&named).unwrap();
    assert_eq!(
        call.operands(),
        [
            Position::Slot {
                name: "X".into(),
                index: 0
            },
            Position::Variable("v".into())
        ]
    );
}

#[test]
fn a_given_tensor_is_reused_and_a_lent_one_is_kept() {
    let call = Registry::global().bind::<Toy>(&scale_op(F32)).unwrap();
    let address = |any: &Any| Dense::<f32>::downcast(any).unwrap().0.as_ptr();
    let (x, mut results) = (floats(&[1.0]), [None]);
    call.call(&mut Vec::new(), &mut [Operand::Lent(&x)], &mut results)
        .unwrap();
    assert_eq!((&x, &results[0]), (&floats(&[1.0]), &Some(floats(&[2.5]))));

    let before = address(&x);
    let mut operands = [Operand::Given(x)];
    call.call(&mut Vec::new(), &mut operands, &mut results)
        .unwrap();
    assert_eq!(results[0].as_ref().map(address), Some(before));
    assert_fails(
        call.call(&mut Vec::new(), &mut operands, &mut results),
        &["`x` has been taken"],
    );
}

#[test]
fn wrong_calls_are_errors() {
    let x = floats(&[1.0]);
    assert_fails(
        run(&scale_op(F32), &[]),
        &["takes 1 tensors", "called with 0"],
    );
    assert_fails(
        run(&scale_op(F32), &[&doubles(&[1.0])]),
        &["`x` is F64", "Dense<f32>"],
    );
    assert_fails(
        run(&scale_op(I64), &[&x]),
        &[
            "toy<X86, NCHW, int64>",
            "there is toy<X86, any layout, float32>, toy<X86, any layout, float64>",
        ],
    );
    assert_fails(
        run(&scale_op(F32).with_input("X", ["x"]), &[&x]),
        &["no `input_type`"],
    );
    assert_fails(
        run(&scale_op(F32).with_input("X", ["a", "b"]), &[&x]),
        &["2 tensors in `X`"],
    );
    assert_fails(
        run(
            &scale_op(F32).with_input("X", [("x", TensorKind::SparseCoo)]),
            &[&x],
        ),
        &["sparse_coo `X`"],
    );
    assert_fails(run(&SavedOp::new("scale"), &[]), &["lacks the input `X`"]);
    assert_fails(
        run(&SavedOp::new("clip").with_input("x", ["x"]), &[&x]),
        &["no kernel `clip`", "may not be linked"],
    );
    let reshape = SavedOp::new("reshape2")
        .with_input("X", ["x"])
        .with_attr("shape", -3);
    assert_fails(
        run(&reshape, &[&x]),
        &["op `reshape2` (kernel `reshape`): -3 is negative"],
    );
}

#[test]
fn a_loaded_op_whose_arguments_moved_is_refused() {
    let swapped = crate::SAMPLE.replace(
        "float bias = 0.0, float gain = 1.0",
        "float gain = 1.0, float bias = 0.0",
    );
    let registry = Registry::from_report(crate::read(swapped)).unwrap();
    assert_fails(
        registry.bind::<Toy>(&scale_op(F32)),
        &["`gain` at another position"],
    );
    assert!(
        registry
            .bind::<Toy>(&SavedOp::new("concat").with_input("x", [("a", F32)]))
            .is_ok()
    );
}

#[test]
fn a_shape_function_copes_with_unknown_sizes() {
    let meta = |shape: &[Option<usize>]| TensorMeta {
        dtype: F32,
        shape: shape.into(),
    };
    let infer = |desc: &SavedOp, operands: &[&TensorMeta]| {
        Registry::global()
            .bind_infer_meta(desc)?
            .run(&mut (), operands)
    };
    let reshape = SavedOp::new("reshape2")
        .with_input("X", ["x"])
        .with_attr("shape", [-1, 4]);
    let x = meta(&[None]);
    assert_eq!(
        infer(&reshape, &[&x]),
        Ok(vec![Some(meta(&[None, Some(4)]))])
    );
    assert_eq!(
        infer(
            &reshape.with_input("Shape", ["s"]),
            &[&x, &meta(&[Some(3)])]
        ),
        Ok(vec![Some(meta(&[None; 3]))])
    );
    assert_fails(
        infer(&scale_op(F32), &[&x]),
        &["`Unchanged`", "may not be linked"],
    );
}

#[test]
fn a_layout_attribute_decides_the_key_under_any_of_its_names() {
    use Layout::{Nchw, Nhwc};
    let yaml = r#"
- {op: plain, args: '(Tensor x, str data_format)', kernel: {func: a}}
- {op: renamed, args: '(Tensor x, str order)', attrs: {order: data_layout}, kernel: {func: b}}
- {op: defaulted, args: '(Tensor x, str data_layout = "NLC")', kernel: {func: c}}
- {op: like_x, args: '(Tensor x, str data_format)', kernel: {func: d, layout: x}}
- {op: told, args: '(Tensor x, str order, str data_format = "NHWC")', kernel: {func: e, layout: order}}
- {op: extra, args: (Tensor x), extra: {attrs: [str data_format = "NCHW"]}, kernel: {func: f}}
"#;
    let registry = Registry::from_report(crate::read(yaml)).unwrap();
    for (op, attr, format, layout) in [
        ("plain", "data_format", "NDHWC", Nhwc),
        ("plain", "data_format", "nhwc", Nhwc),
        ("plain", "data_format", "NCDHW", Nchw),
        ("plain", "unknown", "NHWC", Nchw),
        ("renamed", "data_layout", "NHWC", Nhwc),
        ("defaulted", "unknown", "NCHW", Nhwc),
        ("like_x", "data_format", "NHWC", Nhwc),
        ("told", "order", "NDHWC", Nhwc),
        ("told", "order", "NCL", Nchw),
        ("extra", "data_format", "NHWC", Nchw),
    ] {
        let desc = SavedOp::new(op)
            .with_input("x", [("x", F32)])
            .with_attr(attr, format);
        let key = registry.find(op).unwrap().kernel_key(&desc).unwrap();
        assert_eq!(key.layout, Some(layout), "{op} with {attr} = {format}");
    }
}

#[test]
#[ignore = "needs the reference data"]
fn paddles_own_definitions_follow_their_data_format() {
    for release in ["2022-12", "2.6.2", "2025-02"] {
        let folder = op_tests::reference(&format!("paddle/{release}/yaml"));
        let registry = Registry::load(folder).unwrap();
        for name in ["conv2d", "conv3d", "pool2d", "batch_norm", "temporal_shift"] {
            let op = registry.definition(name).unwrap();
            let mut attrs = op.schema().attrs.iter();
            let attr = attrs.find(|attr| attr.name.starts_with("data_")).unwrap();
            let desc = SavedOp::new(&op.schema().saved).with_attr(&attr.saved, "NHWC");
            let layout = op.kernel_key(&desc).unwrap().layout;
            assert_eq!(layout, Some(Layout::Nhwc), "{name} of {release}");
        }
    }
}
