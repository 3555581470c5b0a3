//! Finds and loads OpenVINO's C library.

use std::{
    env::{self, consts},
    path::{Path, PathBuf},
    process::Command,
};

/// Names the library or its folder.
const VARIABLE: &str = "OPREG_OPENVINO";

/// Loads the library that the user names, else the system's, else the one that pip installed.
pub(super) fn load() -> Result<(), String> {
    let file = match env::var_os(VARIABLE).map(PathBuf::from) {
        Some(path) if path.is_file() => path,
        Some(path) => library_in(&path).ok_or_else(|| {
            format!(
                "`{VARIABLE}` is {}, which has no OpenVINO library",
                path.display()
            )
        })?,
        None => (openvino_sys::library::find())
            .or_else(|| library_in(&pip_folder()?))
            .ok_or_else(|| {
                format!(
                    "its library was not found; run `pip install openvino`, or set `{VARIABLE}` \
                     to the folder that holds `openvino_c`"
                )
            })?,
    };
    openvino_sys::library::load_from(file)
}

/// pip's file has a version in its name, which keeps the usual search from seeing it.
fn library_in(folder: &Path) -> Option<PathBuf> {
    let stem = format!("{}openvino_c.", consts::DLL_PREFIX);
    let is_library = |name: &str| name.starts_with(&stem) && name.contains(consts::DLL_SUFFIX);
    let entries = folder.read_dir().ok()?.flatten();
    let found = entries.filter(|entry| entry.file_name().to_str().is_some_and(is_library));
    found.map(|entry| entry.path()).min()
}

/// Where the Python on the `PATH` has the package's libraries.
fn pip_folder() -> Option<PathBuf> {
    // The empty entry is the current folder, from which nothing may be loaded.
    const SCRIPT: &str = "import sys; sys.path = [p for p in sys.path if p]; \
        import importlib.util; print(importlib.util.find_spec('openvino').origin)";
    let python = if cfg!(windows) { "python" } else { "python3" };
    let output = Command::new(python)
        .args(["-X", "utf8", "-c", SCRIPT])
        .output()
        .ok()?;
    let module = String::from_utf8(output.stdout).ok()?;
    Some(Path::new(module.trim_end()).parent()?.join("libs"))
}
