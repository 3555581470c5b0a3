//! `opreg run` leaves the outputs of one run, and touches nothing else.

use crate::Folder;
use std::fs;

const RUN: &str = "run m --input x=x.npy --out out";

#[test]
fn older_outputs_go_and_nothing_else_does() {
    let folder = Folder::with_model(3);
    folder.succeed(RUN);
    let others = [
        "output_01.npy",
        "output_1.npy.bak",
        "output_x.npy",
        "xoutput_4.npy",
    ];
    for name in others.iter().chain(&["output_9.npy/inner"]) {
        folder.write(&format!("out/{name}"), "mine");
    }
    folder.write("elsewhere", "mine");
    folder.symlink("out/output_12.npy", "elsewhere");
    folder.save_model(1, &[1]);
    folder.save_input(2.0);
    folder.succeed(RUN);

    let mut expected = [&others[..], &["output_0.npy", "output_9.npy"]].concat();
    expected.sort();
    assert_eq!(folder.names_in("out"), expected);
    assert_eq!(folder.read("out/output_0.npy"), folder.read("x.npy"));
    assert_eq!(folder.read("elsewhere"), b"mine");
}

#[test]
fn an_input_is_neither_replaced_nor_removed() {
    for (name, deed) in [
        ("out/output_0.npy", "write output 0"),
        ("out/output_3.npy", "remove the older output"),
    ] {
        for link in [Folder::symlink, Folder::hard_link] {
            let folder = Folder::with_model(1);
            link(&folder, name, "x.npy");
            folder.assert_refused(RUN, &[deed, name, "the input `x`, x.npy"]);
        }
        let folder = Folder::with_model(1);
        folder.rename("x.npy", name);
        for out in ["out", "./out/", "absent/../out"] {
            let command = format!("run m --input x={name} --out {out}");
            folder.assert_refused(&command, &[deed, "the input `x`"]);
        }
    }
}

#[test]
fn the_model_is_not_replaced() {
    let folder = Folder::with_model(2);
    folder.symlink("out/output_1.npy", "m/inference.pdiparams");
    folder.assert_refused(RUN, &["write output 1", "the model's weights"]);
}

#[test]
fn an_output_that_cannot_be_written_leaves_all_as_they_were() {
    let folder = Folder::with_model(3);
    folder.succeed(RUN);
    folder.save_model(1, &[1, 1]);
    folder.save_input(2.0);
    let second = folder.path("out/output_1.npy");
    for other in ["out/output_0.npy", "out/output_2.npy"] {
        fs::remove_file(&second).unwrap();
        folder.symlink("out/output_1.npy", other);
        folder.assert_refused(RUN, &["output_1.npy: it is the same file as", other]);
    }
    fs::remove_file(&second).unwrap();
    fs::create_dir(&second).unwrap();
    folder.assert_refused(RUN, &["output_1.npy: it is a folder"]);
}

#[test]
fn a_write_that_fails_midway_leaves_all_as_they_were() {
    let folder = Folder::with_model(3);
    folder.succeed(RUN);
    folder.save_model(1 << 16, &[1, 2]);
    folder.save_input(2.0);
    let before = crate::snapshot(&folder.path("out"));
    let message = run_limited(&folder, "trap '' XFSZ; ulimit -f 8");
    assert!(
        message.contains("cannot write out/output_1.npy"),
        "{message}"
    );
    assert_eq!(crate::snapshot(&folder.path("out")), before);
}

#[test]
fn there_may_be_more_outputs_than_open_files() {
    let folder = Folder::with_model(150);
    for x in [1.0, 2.0] {
        folder.save_input(x);
        assert_eq!(run_limited(&folder, "ulimit -n 100"), "");
        assert_eq!(folder.names_in("out").len(), 150);
        assert_eq!(folder.read("out/output_149.npy"), folder.read("x.npy"));
    }
}

/// The messages of a run in a shell that has set these limits.
fn run_limited(folder: &Folder, limits: &str) -> String {
    let script = format!("{limits}; exec \"$0\" {RUN}");
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", &script, env!("CARGO_BIN_EXE_opreg")]);
    let output = shell.current_dir(folder.path("")).output().unwrap();
    String::from_utf8(output.stderr).unwrap()
}
