//! The commands that work on op definitions.

mod commands;
mod diff;
mod paddle;

use serde_json::Value;
use std::ffi::OsStr;
use std::io::{Seek, Write};
use std::path::Path;
use std::process::Command;

struct Outcome {
    status: i32,
    stdout: String,
    stderr: String,
}

impl Outcome {
    #[track_caller]
    fn expect(self, status: i32) -> Self {
        assert_eq!(self.status, status, "{}", self.stderr);
        self
    }

    fn json_lines(&self) -> Vec<Value> {
        self.stdout
            .lines()
            .map(|line| line.parse().unwrap())
            .collect()
    }
}

fn run(arguments: impl IntoIterator<Item: AsRef<OsStr>>, input: &str) -> Outcome {
    let mut stdin = tempfile::tempfile().unwrap();
    stdin
        .write_all(input.as_bytes())
        .and_then(|()| stdin.rewind())
        .unwrap();
    let output = Command::new(env!("CARGO_BIN_EXE_opreg"))
        .args(arguments)
        .stdin(stdin)
        .output()
        .unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Outcome {
        status: output.status.code().unwrap(),
        stdout: text(output.stdout),
        stderr: text(output.stderr),
    }
}

/// Runs `opreg WORDS --spec SPEC`.
fn with_spec(words: &str, spec: &Path, input: &str) -> Outcome {
    run(
        words.split(' ').chain(["--spec", spec.to_str().unwrap()]),
        input,
    )
}

/// Compiles the stubs of every op together. Gives the count of kernels, and why some ops have none.
fn compile_stubs(name: &str, spec: &Path) -> (usize, String) {
    let ops = with_spec("list --json", spec, "").json_lines();
    let names: Vec<_> = ops.iter().map(|op| op["op"].as_str().unwrap()).collect();
    let stubs = with_spec(
        &format!("stub {} --backend Cpu --tensor Any", names.join(" ")),
        spec,
        "",
    )
    .expect(0);
    let program = format!(
        "#![allow(unused_variables)] use op_registry::{{AnyTensor, Backend, Registry}}; #[op_registry::ops({spec:?})] mod ops {{}}
        #[derive(Clone)] struct Any; impl AnyTensor for Any {{ fn describe(&self) -> String {{ String::new() }} }}
        struct Cpu; impl Backend for Cpu {{ type Tensor = Any; type Context = (); const NAME: &str = \"cpu\"; const VERSION: &str = \"1\"; }}
        fn main() {{ print!(\"{{}}\", Registry::global().kernels().count()) }}\n{}",
        stubs.stdout
    );
    let outside = op_tests::Outside::new(name, &[("op-registry", "op-registry")]);
    let registered = outside
        .write("src/main.rs", program)
        .succeed("run")
        .parse()
        .unwrap();
    assert_eq!(registered, stubs.stdout.matches("todo!()").count());
    (registered, stubs.stderr)
}
