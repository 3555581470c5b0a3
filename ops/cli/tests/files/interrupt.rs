//! A signal leaves no unfinished file.

use crate::Folder;
use rustix::process::{Pid, Signal, kill_process};
use std::fs;
use std::os::unix::process::ExitStatusExt;
use std::process::Stdio;

/// Sends a signal while the command writes a large file in `out`, and checks that it ends it.
fn interrupt(folder: &Folder, arguments: &str, signal: Signal) {
    let out = folder.path("out").canonicalize().unwrap();
    let mut child = folder
        .command(arguments)
        .stdout(Stdio::null())
        .spawn()
        .unwrap();
    let descriptors = format!("/proc/{}/fd", child.id());
    let is_draft = |open: fs::DirEntry| {
        fs::read_link(open.path()).is_ok_and(|file| file.parent() == Some(&out))
            && fs::metadata(open.path()).is_ok_and(|file| file.len() > 1 << 20)
    };
    while !fs::read_dir(&descriptors).is_ok_and(|open| open.flatten().any(is_draft)) {
        assert_eq!(child.try_wait().unwrap(), None, "it ended too early");
    }
    kill_process(Pid::from_child(&child), signal).unwrap();
    assert_eq!(child.wait().unwrap().signal(), Some(signal.as_raw()));
}

#[test]
#[ignore = "writes large files"]
fn an_interrupted_conversion_leaves_the_old_file_alone() {
    // The second is past protobuf's limit, and takes two files.
    for weight_size in [1 << 28, 1 << 29] {
        let folder = Folder::new();
        folder.save_model(weight_size, &[2]);
        folder.write("out/m.onnx", "old");
        for signal in [Signal::INT, Signal::TERM, Signal::KILL] {
            interrupt(&folder, "onnx m -o out/m.onnx", signal);
            assert_eq!(folder.names_in("out"), ["m.onnx"], "{signal:?}");
            assert_eq!(folder.read("out/m.onnx"), b"old");
        }
    }
}

/// With this many outputs some drafts have names, as all do where the system has no unnamed files.
#[test]
#[ignore = "writes large files"]
fn an_interrupted_run_clears_away_its_hidden_files() {
    let folder = Folder::with_model(1);
    folder.save_model(1 << 22, &[&[1; 70][..], &[2; 20]].concat());
    folder.write("out/output_0.npy", "old");
    for signal in [Signal::INT, Signal::TERM] {
        interrupt(&folder, "run m --input x=x.npy --out out", signal);
        assert_eq!(folder.names_in("out"), ["output_0.npy"], "{signal:?}");
        assert_eq!(folder.read("out/output_0.npy"), b"old");
    }
}
