//! `opreg onnx` and the OpenVINO backend, as a user calls them.

use std::fs;
use std::path::Path;
use std::process::Command;

/// The exit status, and all that was printed.
fn opreg(folder: &Path, arguments: &str) -> (i32, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_opreg"));
    command.current_dir(folder).env("OPREG_OPENVINO", folder);
    let output = command.args(arguments.split(' ')).output().unwrap();
    let text = String::from_utf8([output.stdout, output.stderr].concat());
    (output.status.code().unwrap(), text.unwrap())
}

/// A folder with the program `model.json`, which applies one op to `x`.
fn folder_with(op: &str) -> tempfile::TempDir {
    let tensor = serde_json::json!({
        "#": "0.t_dtensor",
        "D": [{"#": "0.t_f32"}, [-1, 3], "NCHW", [], 0],
    });
    let name = |name| serde_json::json!({"N": "name", "AT": {"#": "0.a_str", "D": name}});
    let column = serde_json::json!({"N": "col", "AT": {"#": "0.a_i32", "D": 0}});
    let ops = serde_json::json!([
        {"#": "1.data", "A": [name("x")], "I": [], "O": [{"%": 1, "TT": tensor}]},
        {"#": format!("1.{op}"), "A": [], "I": [{"%": 1}], "O": [{"%": 2, "TT": tensor}]},
        {"#": "1.fetch", "A": [name("y"), column], "I": [{"%": 2}], "O": [{"%": 3, "TT": tensor}]},
    ]);
    let program = serde_json::json!({
        "base_code": {"magic": "pir", "trainable": false, "version": 1},
        "program": {"regions": [{"#": "region_0", "blocks": [{"#": "block_0", "args": [], "ops": ops}]}]},
    });
    let folder = tempfile::Builder::new().prefix("mö del").tempdir().unwrap();
    fs::write(folder.path().join("model.json"), program.to_string()).unwrap();
    folder
}

#[test]
fn converting_twice_gives_the_same_bytes() {
    let folder = folder_with("relu");
    let convert = |flags: &str| {
        let arguments = format!("onnx model.json -o é.onnx{flags}");
        assert_eq!(opreg(folder.path(), &arguments), (0, String::new()));
        fs::read(folder.path().join("é.onnx")).unwrap()
    };
    let plain = convert("");
    assert!(plain.windows(4).any(|bytes| bytes == b"Relu"));
    assert_eq!(plain, convert(" --opset 17"));
    assert_ne!(plain, convert(" --opset 11"));
    assert_ne!(plain, convert(" --input-shape x=-1,5"));
}

#[test]
fn a_failure_leaves_the_old_file() {
    let folder = folder_with("mystery");
    let out = folder.path().join("out.onnx");
    fs::write(&out, "old").unwrap();
    for (flags, status, words) in [
        ("", 1, "there is no ONNX rule"),
        (" --input-shape y=1", 1, "no such input"),
        (" --input-shape x=1,3 --input-shape x=2,3", 1, "given twice"),
        (" --input-shape x", 2, "NAME=SIZE"),
        (" --input-shape x=1,-2", 2, "neither a size nor -1"),
        (" --opset 10", 2, "11..=21"),
    ] {
        let (code, text) = opreg(
            folder.path(),
            &format!("onnx model.json -o out.onnx{flags}"),
        );
        assert!(
            code == status && text.contains(words),
            "{flags}: {code} {text}"
        );
        assert_eq!(fs::read(&out).unwrap(), b"old");
    }
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
}

#[test]
#[ignore = "needs the reference data"]
fn mapped_weights_give_what_read_ones_do() {
    let (model, folder) = (
        op_tests::reference("models/ppocr_v2_cls"),
        tempfile::tempdir().unwrap(),
    );
    let at = |name| folder.path().join(name);
    let weights = fs::read(model.join("inference.pdiparams")).unwrap();
    fs::copy(model.join("inference.pdmodel"), at("inference.pdmodel")).unwrap();
    for length in [0, 3, 30, weights.len() - 1] {
        fs::write(at("inference.pdiparams"), &weights[..length]).unwrap();
        let (code, text) = opreg(folder.path(), "onnx . -o out.onnx");
        assert!(
            code == 1 && text.contains("cut short"),
            "{length}: {code} {text}"
        );
    }
    fs::write(at("inference.pdiparams"), &weights).unwrap();
    assert_eq!(opreg(folder.path(), "onnx . -o out.onnx").0, 0);
    let (graph, mut expected) = (op_model::Graph::load(model).unwrap(), Vec::new());
    let converted = op_onnx::lower(&graph, &op_onnx::Options::default()).unwrap();
    converted.encode().write(&mut expected).unwrap();
    assert!(fs::read(at("out.onnx")).unwrap() == expected);
}

#[test]
fn openvino_says_why_it_is_off() {
    let folder = folder_with("relu");
    let reason = match cfg!(feature = "openvino") {
        true => "has no OpenVINO library",
        false => "--features openvino",
    };
    for (arguments, status) in [
        ("backends", 0),
        ("run model.json --backend openvino --out out", 1),
    ] {
        let (code, text) = opreg(folder.path(), arguments);
        assert!(code == status && text.contains(reason), "{code} {text}");
    }
}

#[test]
#[ignore = "needs the reference data"]
fn the_reference_models_convert_at_every_opset() {
    let scratch = tempfile::tempdir().unwrap();
    let cases = fs::read_dir(op_tests::reference("cases")).unwrap();
    let published = ["models/ppocr_v2_cls", "models/ppocr_v3_det"].map(op_tests::reference);
    for model in cases.map(|entry| entry.unwrap().path()).chain(published) {
        for opset in op_onnx::OPSETS {
            let mut command = Command::new(env!("CARGO_BIN_EXE_opreg"));
            command
                .arg("onnx")
                .arg(&model)
                .args(["--opset", &opset.to_string(), "-o"]);
            let status = command.arg(scratch.path().join("out.onnx")).status();
            assert!(
                status.unwrap().success(),
                "{} at opset {opset}",
                model.display()
            );
        }
    }
}
