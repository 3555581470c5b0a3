//! `opreg opt` spares the model, and what it writes is a model for every command.

use crate::Folder;

#[test]
fn a_file_that_is_read_or_foreign_is_refused() {
    let folder = Folder::with_model(1);
    folder.assert_refused("opt m -o m/inference.pdiparams", &["the model's weights"]);
    folder.assert_refused("opt m -o net.v2", &["must end in .mlir"]);
    folder.write("b.safetensors", "someone's");
    folder.assert_refused("opt m -o b.mlir", &["b.safetensors", "did not write"]);
    folder.succeed("opt m -o a.mlir");
    folder.assert_refused("opt a.mlir -o a.mlir", &["the model's program"]);
    folder.assert_refused("onnx a.mlir -o a.safetensors", &["the model's weights"]);
    folder.assert_refused("opt m -o a.mlir --pass flod", &["`flod`", "`fold`"]);
}

#[test]
fn the_text_reads_back_to_the_same_files_and_results() {
    let folder = Folder::with_model(1);
    folder.save_model(100, &[1, 2]);
    folder.succeed("opt m -o m/a.mlir");
    folder.succeed("opt m/a.mlir -o b.mlir --pass none");
    assert_eq!(folder.read("m/a.mlir"), folder.read("b.mlir"));
    assert_eq!(folder.read("m/a.safetensors"), folder.read("b.safetensors"));
    assert_eq!(
        folder.succeed("inspect b.mlir --mlir").as_bytes(),
        folder.read("b.mlir")
    );
    folder.succeed("run m --input x=x.npy --out before");
    folder.succeed("run b.mlir --input x=x.npy --out after");
    for name in ["output_0.npy", "output_1.npy"] {
        assert_eq!(
            folder.read(&format!("before/{name}")),
            folder.read(&format!("after/{name}"))
        );
    }
}
