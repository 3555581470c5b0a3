//! Output, exit status and messages, on a model of two ops.

use crate::{json_lines, opreg, stdout};
use op_model::{HostTensor, npy};
use op_registry::DataType;
use serde_json::json;
use std::fs::{self, File};
use std::path::PathBuf;
use std::process::Output;
use tempfile::TempDir;

struct Model(TempDir);

impl Model {
    /// A model that gives `op(x)` and `x`, beside an `x.npy` of `[-1, 2]`.
    fn new(op: &str) -> Self {
        let ty = json!({"#": "0.t_dtensor", "D": [{"#": "0.t_f32"}, [2], "NCHW", [], 0]});
        let attr = |name, tag, value| json!([{"N": name, "AT": {"#": tag, "D": value}}]);
        let fetch = |id, column| json!({"#": "1.fetch", "A": attr("col", "0.a_i32", column), "I": [{"%": id}], "O": []});
        let ops = json!([
            {"#": "1.data", "A": attr("name", "0.a_str", json!("x")), "I": [], "O": [{"%": 1, "TT": ty}]},
            {"#": op, "A": [], "I": [{"%": 1}], "O": [{"%": 2, "TT": ty}]},
            fetch(2, json!(0)),
            fetch(1, json!(1)),
        ]);
        let regions = json!([{"blocks": [{"ops": ops}]}]);
        let program =
            json!({"base_code": {"magic": "pir", "version": 1}, "program": {"regions": regions}});
        let model = Self(TempDir::with_prefix("modèle = 模型 ").unwrap());
        fs::write(model.path("inference.json"), program.to_string()).unwrap();
        model.save("x.npy", &floats(&[-1.0, 2.0]));
        model
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn save(&self, name: &str, tensor: &HostTensor) {
        npy::write(tensor, File::create(self.path(name)).unwrap()).unwrap();
    }

    fn run(&self, name: &str, file: &str, backend: &str) -> Output {
        let (input, out) = (
            format!("{name}={}", self.path(file).display()),
            self.path("out/new"),
        );
        opreg(&[
            &"run",
            &self.0.path(),
            &"--input",
            &input,
            &"--out",
            &out,
            &"--backend",
            &backend,
        ])
    }
}

fn floats(elements: &[f32]) -> HostTensor {
    HostTensor::from_elements(DataType::F32, [elements.len()], elements).unwrap()
}

#[track_caller]
fn assert_refused(output: &Output, words: &str) {
    let message = String::from_utf8_lossy(&output.stderr);
    assert_eq!(output.status.code(), Some(1), "{message}");
    assert!(message.contains(words), "{message:?} lacks {words:?}");
}

#[test]
fn run_writes_the_outputs_in_fetch_order() {
    let model = Model::new("1.relu");
    let output = model.run("x", "x.npy", "cpu");
    assert_eq!(output.stderr, b"", "no progress bar without a terminal");
    assert!(stdout(output).ends_with("output_1.npy: x, float32[2]\n"));
    let load = |name| npy::load(model.path(name)).unwrap();
    assert_eq!(load("out/new/output_0.npy"), floats(&[0.0, 2.0]));
    assert_eq!(load("out/new/output_1.npy"), floats(&[-1.0, 2.0]));
}

#[test]
fn a_refused_run_leaves_earlier_outputs_alone() {
    let model = Model::new("1.relu");
    stdout(model.run("x", "x.npy", "cpu"));
    model.save("long.npy", &floats(&[0.0; 3]));
    model.save(
        "f64.npy",
        &HostTensor::from_elements(DataType::F64, [2], &[0f64; 2]).unwrap(),
    );
    for (name, file, backend, words) in [
        ("y", "x.npy", "cpu", "no input `y`"),
        ("x", "long.npy", "cpu", "wrong shape"),
        ("x", "f64.npy", "cpu", "wrong dtype"),
        ("x", "absent.npy", "cpu", "absent.npy"),
        ("x", "inference.json", "cpu", "not a `.npy` file"),
        ("x", "x.npy", "abacus", "abacus"),
    ] {
        assert_refused(&model.run(name, file, backend), words);
    }
    assert_eq!(
        npy::load(model.path("out/new/output_0.npy")),
        Ok(floats(&[0.0, 2.0]))
    );
}

#[test]
fn inspect_prints_a_line_of_json_for_each_op() {
    let model = Model::new("1.relu");
    let lines = json_lines(&stdout(opreg(&[
        &"inspect",
        &model.path("inference.json"),
        &"--json",
    ])));
    let answer = json!({"kernel": "relu", "inputs": ["X"], "attrs": [], "outputs": ["Out"]});
    assert_eq!(lines.len(), 4);
    assert_eq!(
        lines[1],
        json!({"block": 0, "index": 1, "op": "relu", "answer": answer})
    );
}

#[test]
fn an_unknown_op_is_shown_and_is_a_fault() {
    let model = Model::new("1.frobnicate");
    let place = "block 0, op 1 (`pd_op.frobnicate`)";
    for form in ["--", "--json", "--mlir", "--dot"] {
        let output = opreg(&[&"inspect", &form, &model.0.path()]);
        assert_refused(&output, place);
        assert!(
            String::from_utf8(output.stdout)
                .unwrap()
                .contains("frobnicate")
        );
    }
    assert_refused(&model.run("x", "x.npy", "cpu"), place);
    assert!(!model.path("out").exists());
}

#[test]
fn a_broken_file_is_named_with_its_cause() {
    let pointer = "version https://git-lfs.github.com/spec/v1\n";
    for (file, contents, words) in [
        (
            "inference.json",
            pointer,
            "inference.json: it is a Git LFS pointer",
        ),
        (
            "inference.json",
            "{\"base_code\"",
            "inference.json: its JSON is cut short",
        ),
        (
            "inference.pdiparams",
            "\0\0\0\0",
            "inference.pdiparams: it holds more",
        ),
    ] {
        let model = Model::new("1.relu");
        fs::write(model.path(file), contents).unwrap();
        assert_refused(&opreg(&[&"inspect", &model.0.path()]), words);
        assert_refused(&model.run("x", "x.npy", "cpu"), words);
    }
}

#[test]
fn wrong_usage_has_status_2() {
    let two_forms = opreg(&[&"inspect", &"model", &"--json", &"--dot"]);
    let no_name = opreg(&[&"run", &"model", &"--input", &"x.npy", &"--out", &"out"]);
    assert_eq!(
        [two_forms, no_name].map(|output| output.status.code()),
        [Some(2); 2]
    );
}
