//! The manifest of the crate that is being compiled.
//!
//! `proc-macro-crate` answers the same question, but its TOML editor is a ninth of a first build.

use proc_macro2::{Ident, Span, TokenStream};
use quote::quote;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::{env, fs};
use toml_span::Value;

pub(crate) fn folder() -> PathBuf {
    env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default().into()
}

/// The path of `op-registry` in this crate, which may have renamed it.
pub(crate) fn krate() -> TokenStream {
    /// The last manifest's text, and the answer for it.
    static LAST: Mutex<(String, Option<String>)> = Mutex::new((String::new(), None));
    let text = read(&folder());
    let mut last = LAST.lock().unwrap_or_else(PoisonError::into_inner);
    if last.0 != text {
        *last = (text.clone(), renamed(&text));
    }
    let name = Ident::new(
        &last.1.as_deref().unwrap_or("op-registry").replace('-', "_"),
        Span::call_site(),
    );
    quote!(::#name)
}

fn read(folder: &Path) -> String {
    fs::read_to_string(folder.join("Cargo.toml")).unwrap_or_default()
}

/// The key of the dependency whose `package` is ours, in the manifest or by way of its workspace.
fn renamed(manifest: &str) -> Option<String> {
    let root = folder()
        .ancestors()
        .map(read)
        .find(|text| text.contains("[workspace"))
        .unwrap_or_default();
    let (manifest, root) = (
        toml_span::parse(manifest).ok()?,
        toml_span::parse(&root).ok()?,
    );
    let is_ours = |entry: Option<&Value>| {
        entry.and_then(|entry| entry.pointer("/package")?.as_str()) == Some("op-registry")
    };
    let targets = manifest.pointer("/target").and_then(Value::as_table);
    for scope in [&manifest]
        .into_iter()
        .chain(targets.into_iter().flat_map(|targets| targets.values()))
    {
        for table in ["/dependencies", "/dev-dependencies", "/build-dependencies"] {
            for (key, entry) in scope
                .pointer(table)
                .and_then(Value::as_table)
                .into_iter()
                .flatten()
            {
                let inherited = entry
                    .pointer("/workspace")
                    .and(root.pointer(&format!("/workspace/dependencies/{}", key.name)));
                if is_ours(Some(entry)) || is_ours(inherited) {
                    return Some(key.name.to_string());
                }
            }
        }
    }
    None
}
