//! Builds crates outside the workspace, as a user of ours would.

use crate::workspace;
use serde_json::Value;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

/// A package with a workspace of its own. All of them share one target folder.
pub struct Outside {
    root: PathBuf,
}

impl Outside {
    /// A fresh package that depends on our crates in these folders, and has no source yet.
    pub fn new(name: &str, folders: &[(&str, &str)]) -> Self {
        let lines = folders.iter().map(|(package, folder)| {
            format!("{package} = {{ path = {:?} }}\n", workspace().join(folder))
        });
        Self::with_dependencies(name, &lines.collect::<String>())
    }

    /// A fresh package whose manifest ends with `[dependencies]` and this text.
    pub fn with_dependencies(name: &str, dependencies: &str) -> Self {
        let this = Self::at(workspace().join("target/outside").join(name));
        let _ = fs::remove_dir_all(&this.root);
        let package = format!("[workspace]\n[package]\nname = {name:?}\nedition = \"2024\"\n");
        this.write(
            "Cargo.toml",
            format!("{package}[profile.dev]\ndebug = false\n[dependencies]\n{dependencies}"),
        );
        // The versions that the workspace has fetched already.
        this.copy(&workspace().join("Cargo.lock"), "Cargo.lock");
        this
    }

    /// The package in this folder, as it is.
    pub fn at(root: PathBuf) -> Self {
        Self { root }
    }

    /// A path inside the package.
    pub fn path(&self, path: &str) -> PathBuf {
        self.root.join(path)
    }

    /// Writes a file of the package.
    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) -> &Self {
        let path = self.path(path);
        fs::create_dir_all(path.with_file_name(""))
            .and_then(|()| fs::write(&path, content))
            .expect("the target folder is writable");
        self
    }

    /// Copies a file or folder into the package.
    pub fn copy(&self, from: &Path, to: &str) -> &Self {
        let Ok(entries) = fs::read_dir(from) else {
            return self.write(to, fs::read(from).expect("the file exists"));
        };
        for entry in entries.flatten() {
            self.copy(
                &entry.path(),
                &format!("{to}/{}", entry.file_name().display()),
            );
        }
        self
    }

    /// Replaces text in a file of the package, which must have it.
    pub fn edit(&self, path: &str, old: &str, new: &str) -> &Self {
        let text = fs::read_to_string(self.path(path)).expect("the file exists");
        assert!(text.contains(old), "{path} lacks {old}");
        self.write(path, text.replace(old, new))
    }

    /// Runs Cargo with these words as its arguments.
    pub fn cargo(&self, arguments: &str) -> Output {
        let mut cargo = Command::new(env!("CARGO"));
        cargo
            .args(["--offline", "--quiet"])
            .args(arguments.split(' '))
            .current_dir(&self.root);
        cargo
            .env("CARGO_TARGET_DIR", self.root.with_file_name("target"))
            .output()
            .expect("cargo runs")
    }

    /// Like [`Self::cargo`] for a command that must succeed. Gives its standard output.
    pub fn succeed(&self, arguments: &str) -> String {
        let Output {
            status,
            stdout,
            stderr,
        } = self.cargo(arguments);
        assert!(
            status.success(),
            "cargo {arguments}:\n{}",
            String::from_utf8_lossy(&stderr)
        );
        String::from_utf8_lossy(&stdout).into()
    }

    /// What the compiler says when it checks every target, in order.
    pub fn messages(&self) -> Vec<Message> {
        let output = self.cargo("check --all --keep-going --message-format=json");
        let lines = serde_json::Deserializer::from_slice(&output.stdout)
            .into_iter::<Value>()
            .flatten();
        let messages: Vec<_> = lines.filter_map(|line| Message::from_json(&line)).collect();
        assert!(
            output.status.success() || !messages.is_empty(),
            "{}",
            String::from_utf8_lossy(&output.stderr)
        );
        messages
    }
}

/// An error or warning of the compiler.
#[derive(Debug)]
pub struct Message {
    /// The library or binary that it is about.
    pub target: String,
    /// `error` or `warning`.
    pub level: String,
    /// What it says.
    pub text: String,
    /// The file of its place.
    pub file: String,
    /// The line of its place, with the place underlined on the next.
    pub excerpt: String,
}

impl Message {
    fn from_json(line: &Value) -> Option<Self> {
        let message = &line["message"];
        let span = message["spans"]
            .as_array()?
            .iter()
            .find(|span| span["is_primary"] == true)?;
        let source = &span["text"][0];
        let (start, end) = (
            source["highlight_start"].as_u64()? as usize,
            source["highlight_end"].as_u64()? as usize,
        );
        let label = span["label"]
            .as_str()
            .filter(|label| !label.starts_with("evaluation of"))
            .unwrap_or_default();
        Some(Self {
            target: line["target"]["name"].as_str()?.into(),
            level: message["level"].as_str()?.into(),
            text: message["message"]
                .as_str()?
                .trim_start_matches("evaluation panicked: ")
                .into(),
            file: span["file_name"].as_str()?.into(),
            excerpt: format!(
                "{}\n{}{} {label}",
                source["text"].as_str()?,
                " ".repeat(start - 1),
                "^".repeat(end - start)
            )
            .trim_end()
            .into(),
        })
    }
}
