//! No command loses a file.
#![cfg(unix)]

mod doc;
#[cfg(target_os = "linux")]
mod interrupt;
mod onnx;
mod opt;
mod run;

use serde_json::json;
use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

/// The folder that commands run in.
struct Folder(tempfile::TempDir);

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// It holds the model `m`, which gives its input `x` so many times, and an `x.npy`.
    fn with_model(outputs: usize) -> Self {
        let folder = Self::new();
        folder.save_model(1, &vec![1; outputs]);
        folder.save_input(1.0);
        folder
    }

    /// Saves `m`, which fetches these values: 1 is the input `x`, and 2 the weight `w` of zeros.
    fn save_model(&self, weight_size: u32, fetched: &[i32]) {
        let ty = |size| json!({"#": "0.t_dtensor", "D": [{"#": "0.t_f32"}, [size], "NCHW", [], 0]});
        let attr = |name, tag, value| json!([{"N": name, "AT": {"#": tag, "D": value}}]);
        let mut ops = vec![
            json!({"#": "1.data", "A": attr("name", "0.a_str", json!("x")), "I": [], "O": [{"%": 1, "TT": ty(1)}]}),
            json!({"#": "p", "A": [0, 1, 1, "w"], "O": {"%": 2, "TT": ty(weight_size)}}),
        ];
        ops.extend(fetched.iter().enumerate().map(|(column, id)| {
            json!({"#": "1.fetch", "A": attr("col", "0.a_i32", json!(column)), "I": [{"%": id}], "O": []})
        }));
        let program = json!({
            "base_code": {"magic": "pir", "version": 1},
            "program": {"regions": [{"blocks": [{"ops": ops}]}]},
        });
        self.write("m/inference.json", program.to_string());

        let size_as_varint =
            (0..5).map(|at| (weight_size >> (7 * at)) as u8 & 0x7f | u8::from(at < 4) << 7);
        let float32_of_size: Vec<_> = [0x08, 5, 0x10].into_iter().chain(size_as_varint).collect();
        let header = [&[0; 16][..], &8u32.to_le_bytes(), &float32_of_size].concat();
        self.write("m/inference.pdiparams", &header);
        let weights = File::options()
            .write(true)
            .open(self.path("m/inference.pdiparams"));
        let length = header.len() as u64 + 4 * u64::from(weight_size);
        weights.unwrap().set_len(length).unwrap();
    }

    fn save_input(&self, x: f32) {
        let tensor = op_model::HostTensor::from_elements(op_registry::DataType::F32, [1], &[x]);
        op_model::npy::write(&tensor.unwrap(), File::create(self.path("x.npy")).unwrap()).unwrap();
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// The path, once the folder that holds it is made.
    fn prepared(&self, name: &str) -> PathBuf {
        fs::create_dir_all(self.path(name).with_file_name("")).unwrap();
        self.path(name)
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.prepared(name), contents).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    fn rename(&self, from: &str, to: &str) {
        fs::rename(self.path(from), self.prepared(to)).unwrap();
    }

    fn symlink(&self, name: &str, original: &str) {
        std::os::unix::fs::symlink(self.path(original), self.prepared(name)).unwrap();
    }

    fn hard_link(&self, name: &str, original: &str) {
        fs::hard_link(self.path(original), self.prepared(name)).unwrap();
    }

    /// What a folder holds, hidden files too, in order.
    fn names_in(&self, name: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(name)).unwrap();
        let names = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap());
        let mut names: Vec<_> = names.collect();
        names.sort();
        names
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_opreg"));
        command
            .current_dir(self.0.path())
            .args(arguments.split(' '));
        command
    }

    /// What a command that must succeed prints.
    #[track_caller]
    fn succeed(&self, arguments: &str) -> String {
        let output = self.command(arguments).output().unwrap();
        assert!(output.status.success(), "{arguments}: {output:?}");
        String::from_utf8_lossy(&output.stdout).into_owned()
    }

    /// Asserts that a command fails with these words, and changes nothing.
    #[track_caller]
    fn assert_refused(&self, arguments: &str, words: &[&str]) {
        let before = snapshot(self.0.path());
        let output = self.command(arguments).output().unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        assert_eq!(output.status.code(), Some(1), "{arguments}: {message}");
        assert!(
            words.iter().all(|it| message.contains(it)),
            "{arguments}: {message:?} lacks one of {words:?}"
        );
        assert_eq!(snapshot(self.0.path()), before, "{arguments}");
    }
}

/// Everything under a folder, with the contents of each file.
fn snapshot(folder: &Path) -> BTreeMap<PathBuf, Option<Vec<u8>>> {
    let mut found = BTreeMap::new();
    for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let (path, kind) = (entry.path(), entry.file_type().unwrap());
        if kind.is_dir() {
            found.extend(snapshot(&path));
        }
        let contents = kind.is_file().then(|| fs::read(&path).unwrap());
        found.insert(path, contents);
    }
    found
}
