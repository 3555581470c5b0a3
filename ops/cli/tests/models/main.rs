//! `opreg inspect` and `opreg run`, as a user calls them.

mod commands;
mod reference;

use std::ffi::OsStr;
use std::process::{Command, Output};

fn opreg(arguments: &[&dyn AsRef<OsStr>]) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_opreg"));
    command.args(arguments).output().unwrap()
}

/// What a call that must succeed prints.
#[track_caller]
fn stdout(output: Output) -> String {
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    String::from_utf8(output.stdout).unwrap()
}

fn json_lines(text: &str) -> Vec<serde_json::Value> {
    text.lines().map(|line| line.parse().unwrap()).collect()
}
