//! `opreg onnx` spares the model.

use crate::Folder;
use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;

#[test]
fn a_file_that_is_read_is_refused_under_every_name() {
    for (file, role) in [
        ("inference.json", "the model's program"),
        ("inference.pdiparams", "the model's weights"),
    ] {
        let (folder, path) = (Folder::with_model(1), format!("m/{file}"));
        folder.symlink("soft", &path);
        folder.hard_link("hard", &path);
        folder.symlink("alias", "m");
        let spellings = ["m/", "./m/../m//", "alias/"].map(|it| format!("{it}{file}"));
        for output in spellings.iter().map(String::as_str).chain(["soft", "hard"]) {
            for model in ["m", "alias/inference.json"] {
                let command = format!("onnx {model} -o {output}");
                folder.assert_refused(&command, &["the ONNX model", output, role]);
            }
        }
    }
}

#[test]
fn weights_are_spared_wherever_they_are_kept() {
    let folder = Folder::with_model(1);
    folder.rename("m/inference.pdiparams", "store/blob.data");
    folder.symlink("m/inference.pdiparams", "store/blob.data");
    folder.assert_refused("onnx m -o store/blob.data", &["the model's weights"]);
    folder.assert_refused(
        "onnx m -o store/blob",
        &["external weights in store/blob.data", "the model's weights"],
    );
    folder.rename("m/inference.pdiparams", "m/w");
    folder.assert_refused("onnx m -o m/w", &["one of the model's weights"]);
    folder.assert_refused("onnx m -o m/inference.pdiparams", &["a load looks for"]);
}

#[test]
fn the_rest_of_the_model_is_spared_whether_or_not_it_is_there() {
    for (name, words) in [
        ("inference.pdmodel", "program is kept"),
        ("inference.pdiparams.info", "weights are described"),
        ("inference.yml", "settings"),
        ("__params__", "a load looks for"),
    ] {
        let folder = Folder::with_model(1);
        let command = format!("onnx m/inference.json -o m/{name}");
        folder.assert_refused(&command, &[words]);
        folder.write(&format!("m/{name}"), "old");
        folder.assert_refused(&command, &[words]);
    }
    for name in ["other.pdmodel", "model.json", "__model__"] {
        Folder::with_model(1).assert_refused(&format!("onnx m -o m/{name}"), &["for programs"]);
    }
}

#[test]
fn any_other_file_is_replaced_behind_its_link_and_keeps_its_permissions() {
    let folder = Folder::with_model(1);
    folder.succeed("onnx m -o m/inference.onnx");
    folder.write("out/old.onnx", "old");
    fs::set_permissions(folder.path("out/old.onnx"), Permissions::from_mode(0o640)).unwrap();
    folder.symlink("link", "out/old.onnx");
    folder.succeed("onnx m -o link");
    assert_eq!(folder.read("out/old.onnx"), folder.read("m/inference.onnx"));
    assert_eq!(folder.names_in("out"), ["old.onnx"]);
    let mode = |name| {
        fs::metadata(folder.path(name))
            .unwrap()
            .permissions()
            .mode()
            & 0o777
    };
    assert_eq!(mode("out/old.onnx"), 0o640);
    assert_eq!(mode("m/inference.onnx"), mode("x.npy"));
}

#[test]
fn a_pipe_is_written_to_and_a_folder_is_not() {
    let folder = Folder::with_model(1);
    folder.succeed("onnx m -o out.onnx");
    assert_eq!(
        folder.succeed("onnx m -o /dev/stdout"),
        String::from_utf8_lossy(&folder.read("out.onnx"))
    );
    folder.assert_refused("onnx m -o m", &["cannot write m: it is a folder"]);
    folder.assert_refused(
        "onnx m -o absent/out.onnx",
        &["cannot write absent/out.onnx"],
    );
}

#[test]
#[ignore = "writes large files"]
fn a_model_and_its_external_weights_are_replaced_together() {
    let folder = Folder::new();
    folder.save_model(1 << 29, &[2]);
    folder.write("out/m.onnx", "old");
    fs::create_dir(folder.path("out/m.onnx.data")).unwrap();
    let refused = folder.command("onnx m -o out/m.onnx").output().unwrap();
    assert_eq!(refused.status.code(), Some(1));
    assert_eq!(folder.read("out/m.onnx"), b"old");

    fs::remove_dir(folder.path("out/m.onnx.data")).unwrap();
    folder.write("out/m.onnx.data", "old");
    folder.succeed("onnx m -o out/m.onnx");
    assert_eq!(folder.names_in("out"), ["m.onnx", "m.onnx.data"]);
    let (model, name) = (folder.read("out/m.onnx"), b"m.onnx.data");
    assert!(model.windows(name.len()).any(|bytes| bytes == name));
    let weights = fs::metadata(folder.path("out/m.onnx.data")).unwrap();
    assert_eq!(weights.len(), 1 << 31);
}
