//! Reads the YAML that a macro names, and turns its faults into compiler messages.

use crate::manifest;
use crate::options::Name;
use crate::tokens::all_of;
use op_spec::Schema;
use op_spec::naming::suggestion;
use op_spec::reader::{self, Diagnostic, Report, Severity};
use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};
use syn::{Error, LitStr, Result};

/// What a macro does about the warnings about a Paddle folder.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum OnWarning {
    Ignore,
    Warn,
    Deny,
}

/// An op set with no errors.
pub(crate) struct Spec {
    report: Arc<Report>,
    pub path: LitStr,
}

/// Many derives name one set, and an editor keeps one macro process for many builds.
static CACHE: Mutex<Vec<(PathBuf, Arc<Report>)>> = Mutex::new(Vec::new());

impl Spec {
    pub(crate) fn read(path: LitStr, on_warning: OnWarning) -> Result<Self> {
        let full = manifest::folder().join(path.value());
        let mut cache = CACHE.lock().unwrap_or_else(PoisonError::into_inner);
        let known = cache
            .iter()
            .position(|(path, _)| *path == full)
            .map(|index| cache.swap_remove(index).1);
        let current = known.filter(|report| report.is_current());
        let report = current.unwrap_or_else(|| reader::read(&full).into());
        let fatal = report
            .diagnostics
            .iter()
            .filter(|fault| fault.severity == Severity::Error || on_warning == OnWarning::Deny);
        all_of(fatal.map(|fault| Error::new(path.span(), message(fault))))?;
        cache.push((full, report.clone()));
        Ok(Self { report, path })
    }

    pub(crate) fn schemas(&self) -> &[Schema] {
        &self.report.schemas
    }

    /// The op with this definition name, which may go without its in-place mark.
    pub(crate) fn find(&self, name: &Name) -> Result<&Schema> {
        let (schemas, text) = (self.schemas(), &name.text);
        let index = |name: &str| {
            schemas
                .binary_search_by(|schema| schema.name.as_str().cmp(name))
                .ok()
        };
        let found = index(text).or_else(|| index(&format!("{text}_")));
        found.map(|index| &schemas[index]).ok_or_else(|| {
            let hint = match schemas.iter().find(|schema| schema.saved == *text) {
                Some(schema) => format!("; that is the saved name of `{}`", schema.name),
                None => suggestion(text, schemas.iter().map(|schema| schema.name.as_str())),
            };
            Error::new(
                name.span,
                format!("{} defines no op `{text}`{hint}", self.path.value()),
            )
        })
    }

    /// Items that make Cargo rebuild the crate when a file changes.
    pub(crate) fn watch(&self) -> TokenStream {
        let paths = self
            .report
            .files
            .iter()
            .map(|(path, _)| path.to_string_lossy());
        quote!(#(const _: &[u8] = ::core::include_bytes!(#paths);)*)
    }

    /// Items that raise each warning as a deprecation, the one warning that a macro can cause.
    pub(crate) fn warnings(&self) -> TokenStream {
        let notes = self.report.diagnostics.iter().map(message);
        quote_spanned! {self.path.span()=> #(
            const _: () = {
                #[deprecated(note = #notes)]
                const YAML: () = ();
                YAML
            };
        )*}
    }
}

/// The fault with its source lines, and with paths as the user would write them.
fn message(fault: &Diagnostic) -> String {
    let mut fault = fault.clone();
    let places = fault
        .location
        .iter_mut()
        .chain(fault.related.iter_mut().map(|(place, _)| place));
    for place in places {
        place.path = place
            .path
            .strip_prefix(manifest::folder())
            .unwrap_or(&place.path)
            .to_owned();
    }
    let text = fault.to_string();
    text.split_once(": ")
        .map_or(text.as_str(), |(_severity, rest)| rest)
        .to_owned()
}
