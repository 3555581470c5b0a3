//! Published models, and Paddle's answers for them.

use crate::{json_lines, opreg, stdout};
use op_model::npy;
use op_tests::reference;
use std::collections::HashMap;
use std::fs;
use std::path::PathBuf;
use std::process::Command;

/// The folders of `models` and `cases`.
fn models() -> Vec<PathBuf> {
    let folders = ["models", "cases"]
        .into_iter()
        .flat_map(|it| reference(it).read_dir().unwrap());
    let models: Vec<_> = folders.map(|entry| entry.unwrap().path()).collect();
    assert!(models.len() >= 23);
    models
}

#[test]
#[ignore = "needs the reference data"]
fn every_op_maps_as_in_paddle() {
    let mut compared = 0;
    for model in models() {
        let lines = json_lines(&stdout(opreg(&[&"inspect", &model, &"--json"])));
        let by_place: HashMap<_, _> = lines
            .iter()
            .map(|it| ((&it["block"], &it["index"]), it))
            .collect();
        // Only the `.pdmodel` files in `models` come with answers.
        let answers = fs::read_to_string(model.join("signatures.jsonl")).unwrap_or_default();
        for expected in json_lines(&answers) {
            let found = by_place[&(&expected["block"], &expected["index"])];
            assert_eq!(
                found["op"],
                expected["request"]["op"],
                "{}",
                model.display()
            );
            assert_eq!(
                found["answer"],
                expected["answer"],
                "{}: {found}",
                model.display()
            );
            compared += 1;
        }
    }
    assert!(compared >= 1928);
}

#[test]
#[ignore = "needs the reference data"]
fn every_output_is_paddles() {
    let cases: Vec<_> = models()
        .into_iter()
        .filter(|it| it.join("x.npy").exists())
        .collect();
    assert!(cases.len() >= 15);
    for case in cases {
        let (out, input) = (
            tempfile::tempdir().unwrap(),
            format!("x={}", case.join("x.npy").display()),
        );
        stdout(opreg(&[
            &"run",
            &case,
            &"--input",
            &input,
            &"--out",
            &out.path(),
        ]));
        let found = npy::load(out.path().join("output_0.npy")).unwrap();
        let expected = npy::load(case.join("expected_0.npy")).unwrap();
        assert_eq!(
            found.to_string(),
            expected.to_string(),
            "{}",
            case.display()
        );
        let [found, expected] = [found, expected].map(|it| it.scalars().unwrap());
        let largest = expected
            .iter()
            .map(|it| it.to_f64().abs())
            .fold(0.0, f64::max);
        for (a, b) in found.iter().zip(expected) {
            assert!(
                (a.to_f64() - b.to_f64()).abs() <= 2e-4 * largest,
                "{}: {a}, not {b}",
                case.display()
            );
        }
    }
}

fn assert_accepted(form: &str, tool: &str, option: &str) {
    let file = tempfile::NamedTempFile::new().unwrap();
    for model in models() {
        fs::write(&file, stdout(opreg(&[&"inspect", &model, &form]))).unwrap();
        let output = Command::new(tool).arg(option).arg(file.path()).output();
        let output = output.unwrap_or_else(|error| panic!("cannot start {tool}: {error}"));
        let complaint = String::from_utf8_lossy(&output.stderr);
        assert!(
            output.status.success() && complaint.is_empty(),
            "{}: {complaint}",
            model.display()
        );
    }
}

#[test]
#[ignore = "needs the reference data"]
fn mlir_opt_accepts_every_model() {
    assert_accepted("--mlir", "mlir-opt-19", "--allow-unregistered-dialect");
}

#[test]
#[ignore = "needs the reference data"]
fn dot_lays_out_every_model() {
    assert_accepted("--dot", "dot", "-Tplain");
}
