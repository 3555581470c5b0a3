use crate::{SAMPLE, read, read_files, seeded};
use op_registry::spec::reader::Report;
use op_registry::spec::{contract, reference};
use op_registry::{Registry, SavedOp};
use proptest::prelude::*;
use proptest::sample::{Index, select};

const PIECES: &[&str] = &[
    "",
    "",
    "(",
    ")",
    "{",
    "}",
    "[",
    "]",
    ",",
    "=",
    "->",
    ">",
    "<",
    "\"",
    "'",
    "\\",
    ": ",
    "- ",
    "\n",
    "\r\n",
    "  ",
    "#",
    "&a ",
    "*a",
    "_",
    "_grad",
    "x",
    "out",
    "Tensor",
    "Tensor[]",
    "Scalar",
    "int",
    "0",
    "-",
    "1e999",
    "99999999999999999999",
    "<<",
    "/",
    ".",
    "::",
    "é",
    "名",
    "\u{feff}",
    "\t",
    "@",
    "!",
    "|",
    "scale",
    "true",
    "~",
];

type Edit = (Index, usize, &'static str);

pub(crate) fn edits() -> impl Strategy<Value = Vec<Edit>> {
    prop::collection::vec((any::<Index>(), 0..8usize, select(PIECES)), 1..4)
}

/// Replaces a few short runs of characters.
pub(crate) fn damage(text: &str, edits: &[Edit]) -> String {
    let mut chars: Vec<_> = text.chars().collect();
    for (at, length, piece) in edits {
        let start = at.index(chars.len() + 1);
        chars.splice(start..(start + length).min(chars.len()), piece.chars());
    }
    chars.into_iter().collect()
}

/// A report has placed errors or else a set on which every operation works.
fn exercise(report: Report) {
    for fault in &report.diagnostics {
        assert!(
            fault.location.is_some() && fault.render(false).contains(':'),
            "{fault}"
        );
    }
    let is_sound = report.errors().next().is_none();
    assert!(is_sound || report.schemas.is_empty());
    let registry = Registry::from_report(report);
    assert_eq!(registry.is_ok(), is_sound);
    for op in registry.iter().flat_map(Registry::ops) {
        let schema = op.schema();
        assert!(
            reference::markdown(schema).contains(&schema.name)
                && !contract::encode(schema).is_empty()
        );
        let desc = schema
            .saved_inputs()
            .iter()
            .fold(SavedOp::new(&schema.saved), |desc, slot| {
                desc.with_input(&slot.saved, ["x"])
            });
        let mut desc = schema
            .outputs
            .iter()
            .fold(desc, |desc, slot| desc.with_output(&slot.saved, ["y"]))
            .with_version(0);
        assert_eq!(op.map(&desc).is_ok(), op.is_mappable());
        let _ = (op.kernel_key(&desc), op.gradient(&desc, |_| false));
        op.upgrade(&mut desc).unwrap();
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn a_damaged_file_never_panics(edits in edits()) {
        exercise(read(damage(SAMPLE, &edits)));
    }

    #[test]
    fn a_damaged_folder_never_panics(file in any::<Index>(), edits in edits()) {
        let mut files = crate::files::FOLDER.map(|(name, text)| (name, text.to_owned()));
        let text = &mut files[file.index(files.len())].1;
        *text = damage(text, &edits);
        exercise(read_files(&files, ""));
    }

    #[test]
    fn a_damaged_signature_or_default_never_panics(edits in edits()) {
        let args = r#"(Tensor[] x, Scalar(int) a = (2 << 12) - 1, float[] b = std::vector<float>{1.0f/3, .5}, str c = "a\"", DataType d = DataType::INT8)"#;
        exercise(read(format!("- {{op: a, args: {:?}, output: Tensor}}", damage(args, &edits))));
    }
}
