//! What a program can learn from an error without reading its text.

use op_registry::__private::{Found, Rewrite, RunRewrite, inventory};
use op_registry::*;
use std::{error::Error as _, fmt, num::ParseIntError, rc::Rc};

use crate::nn;

#[derive(Clone, Debug)]
struct Word(&'static str);

impl AnyTensor for Word {
    fn describe(&self) -> String {
        self.0.into()
    }
}

/// An error that holds a reference, and so cannot be a `source`.
#[derive(Debug)]
struct Borrowed<'a>(&'a Word);

impl fmt::Display for Borrowed<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0.0)
    }
}

impl std::error::Error for Borrowed<'_> {}

fn not_a_number() -> ParseIntError {
    "x".parse::<i32>().unwrap_err()
}

/// Declares a backend whose one kernel fails, and gives the error of a call.
macro_rules! failure {
    ($name:literal, |$context:ident| -> $ty:ty { $error:expr }) => {{
        struct Failing;

        impl Backend for Failing {
            type Tensor = Word;
            type Context = Word;
            const NAME: &str = concat!("failing_", $name);
            const VERSION: &str = "1";
        }

        #[kernel(nn::Match, backend = Failing)]
        #[allow(clippy::needless_lifetimes)]
        fn fail<'a>(
            $context: &'a mut Word,
            _self: &Word,
            _type: i32,
            _view: i32,
            _self_count: i32,
        ) -> Result<Word, $ty> {
            Err($error)
        }

        let desc = SavedOp::new("match").with_input("self", ["x"]);
        let call = Registry::global().bind::<Failing>(&desc).unwrap();
        call.run(&mut Word("lent"), &[&Word("x")]).unwrap_err()
    }};
}

#[test]
fn a_kernels_own_error_is_the_source() {
    type Boxed = Box<dyn std::error::Error + Send + Sync>;
    let errors = [
        failure!("own", |_ctx| -> ParseIntError { not_a_number() }),
        failure!("boxed", |_ctx| -> Boxed { not_a_number().into() }),
    ];
    for error in errors {
        assert_eq!(
            error.source().unwrap().downcast_ref(),
            Some(&not_a_number())
        );
        assert_eq!(error.reason().to_string(), not_a_number().to_string());
        assert_eq!(
            (error.kind(), error.op(), error.kernel()),
            (ErrorKind::Other, Some("match"), Some("match"))
        );
    }

    let ours = failure!("ours", |_ctx| -> Error {
        Error::from_source(not_a_number())
    });
    let inner: &Error = ours.source().unwrap().downcast_ref().unwrap();
    assert_eq!(
        inner.source().unwrap().downcast_ref(),
        Some(&not_a_number())
    );
}

#[test]
fn an_error_that_cannot_be_kept_leaves_its_text() {
    let cases = [
        (
            failure!("text", |_ctx| -> Rc<str> { "plain".into() }),
            "plain",
        ),
        (
            failure!("local", |_ctx| -> Box<dyn std::error::Error> {
                "local".into()
            }),
            "local",
        ),
        (
            failure!("borrowed", |ctx| -> Borrowed<'a> { Borrowed(ctx) }),
            "lent",
        ),
    ];
    for (error, text) in cases {
        assert_eq!(error.to_string(), format!("op `match`: {text}"));
        assert!(error.source().is_none(), "{error}");
    }
}

struct Idle;

impl Backend for Idle {
    type Tensor = Word;
    type Context = ();
    const NAME: &str = "idle";
    const VERSION: &str = "1";
}

struct Words;

impl LoweringTarget for Words {
    type Tensor = Word;
    type Context = Self;
    const NAME: &str = "words";
}

#[rewrite(pass = "failing", nn::Match)]
fn fails(_: &mut Words) -> Result<Option<Word>, ParseIntError> {
    Err(not_a_number())
}

#[rewrite(pass = "failing", nn::Match)]
fn applies_and_fails(_: &mut Words) -> Option<Result<Word, ParseIntError>> {
    Some(Err(not_a_number()))
}

#[test]
fn a_rewrites_own_error_is_the_source() {
    let found = Found {
        ops: Vec::new(),
        tensors: Vec::new(),
    };
    let sources: Vec<_> = inventory::iter::<Rewrite>()
        .filter_map(|rule| rule.run.downcast_ref::<RunRewrite<Word, Words>>())
        .map(|run| {
            run(&found, &mut Words)
                .unwrap_err()
                .source()?
                .downcast_ref()
                .cloned()
        })
        .collect();
    assert_eq!(sources, [Some(not_a_number()), Some(not_a_number())]);
}

#[test]
fn a_fault_in_a_saved_op_has_its_particulars_in_fields() {
    let bare = SavedOp::new("match");
    let sound = bare
        .clone()
        .with_input("self", ["x"])
        .with_output("fn", ["y"]);
    let op = Registry::global().find("match").unwrap();
    let cases = [
        (
            bare,
            ErrorDetail::MissingInput {
                slot: "self".into(),
            },
        ),
        (
            sound.clone().with_input("self", ["a", "b"]),
            ErrorDetail::TooManyTensors {
                slot: "self".into(),
                count: 2,
            },
        ),
        (
            sound.clone().with_version(3),
            ErrorDetail::TooNew {
                version: 3,
                known: 0,
            },
        ),
        (
            sound.clone().with_attr("view", "wide"),
            ErrorDetail::BadAttr {
                attr: "view".into(),
                problem: AttrProblem::Mismatch(
                    Value::from("wide").coerce(AttrType::Int).unwrap_err(),
                ),
            },
        ),
    ];
    for (desc, detail) in cases {
        let error = op.check(&desc).remove(0);
        assert_eq!((error.op(), error.detail()), (Some("match"), &detail));
    }
    let miss = Registry::global().bind::<Idle>(&sound).unwrap_err();
    assert!(
        matches!(miss.detail(), ErrorDetail::NoKernelForKey { kernel, backend, .. } if kernel == "match" && backend == "idle"),
        "{miss}"
    );
}
