use crate::{assert_fails, seeded};
use op_registry::*;
use proptest::prelude::*;
use proptest::sample::select;

#[derive(Clone, Debug, PartialEq, DialectType)]
#[dialect_type("lab.record")]
struct Record {
    name: String,
    sizes: Vec<i64>,
    fields: Vec<Record>,
    element: infrt::Tensor,
    packed: bool,
}

register_dialect!(
    "lab",
    DialectRules {
        allows_unknown_ops: true,
        allows_unknown_types: true
    }
);

fn parse(text: &str) -> Result<String> {
    Registry::global().parse_type(text).map(|ty| ty.to_string())
}

#[test]
fn types_are_read_in_any_letter_case() {
    assert_eq!(
        parse(" !infrt.tensor< cuda,nhwc , Bf16> ").unwrap(),
        "!infrt.tensor<CUDA, NHWC, BF16>"
    );
    assert_eq!(
        parse("!infrt.tensor_map").unwrap(),
        infrt::TensorMap.to_string()
    );
    assert_eq!("!infrt.string".parse(), Ok(infrt::String));
}

#[test]
fn a_malformed_type_gives_the_column_and_the_word() {
    assert_fails(
        parse("!infrt.tensor<X86, NCWH, F32>"),
        &["column 20", "`NCWH`", "NCHW, NHWC"],
    );
    assert_fails(
        parse("!infrt.tensor<X86, NCHW, F31>"),
        &["column 26", "`F31`"],
    );
    assert_fails(
        parse("!infrt.tensor<X86, NCHW>"),
        &["column 24", "expected `,`"],
    );
    assert_fails(parse("!infrt.tensr"), &["column 8", "`tensr`"]);
    assert_fails(parse("!infr.string"), &["column 2", "did you mean `infrt`"]);
    assert_fails(parse("!infrt.string<>"), &["column 14", "expected the end"]);
    assert_fails(
        parse(&"!lab.record<\"\", [], [".repeat(10_000)),
        &["nested deeper"],
    );
}

#[test]
fn a_dialect_may_let_the_unknown_through() {
    assert_eq!(
        parse("!lab.other<a, <\">\">>").unwrap(),
        "!lab.other<a, <\">\">>"
    );
    assert_fails(parse("!lab.other<a"), &["expected `>`"]);
    assert!(
        Registry::global()
            .dialect("lab")
            .unwrap()
            .resolve("any")
            .unwrap()
            .is_none()
    );
}

fn tensor() -> impl Strategy<Value = infrt::Tensor> {
    let parts = (
        select(Target::ALL),
        select(Layout::ALL),
        select(DataType::ALL),
    );
    parts.prop_map(|(target, layout, dtype)| {
        infrt::Tensor(TensorType {
            target,
            layout,
            dtype,
        })
    })
}

fn record(depth: usize) -> BoxedStrategy<Record> {
    let fields = if depth == 0 {
        Just(Vec::new()).boxed()
    } else {
        prop::collection::vec(record(depth - 1), 0..3).boxed()
    };
    let parts = (
        any::<String>(),
        prop::collection::vec(any::<i64>(), 0..3),
        fields,
        tensor(),
        any::<bool>(),
    );
    parts
        .prop_map(|(name, sizes, fields, element, packed)| Record {
            name,
            sizes,
            fields,
            element,
            packed,
        })
        .boxed()
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn every_type_parses_back_to_itself(tensor in tensor(), record in record(2)) {
        let parse = |text: String| Registry::global().parse_type(&text).unwrap();
        prop_assert_eq!(parse(tensor.to_string()).downcast_ref().copied(), Some(tensor));
        prop_assert_eq!(parse(record.to_string()).downcast_ref().cloned(), Some(record));
    }

    #[test]
    fn a_damaged_type_is_a_type_or_an_error_with_a_column(record in record(1), edits in crate::fuzz::edits()) {
        match parse(&crate::fuzz::damage(&record.to_string(), &edits)) {
            Ok(text) => prop_assert_eq!(parse(&text).unwrap(), text),
            Err(error) => prop_assert!(error.to_string().starts_with("column ")),
        }
    }
}
