//! Replaces files that belong together, all of them or none.

use super::draft::Draft;
use super::interrupt::{self, Interruptible};
use super::real_path;
use anyhow::{Context, Result, bail};
use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use tempfile::{NamedTempFile, TempPath};

/// An unnamed draft takes a file descriptor, and a process has few.
const MOST_OPEN_DRAFTS: usize = 64;

/// Writes a file whole or not at all.
pub(crate) fn replace_file(
    path: &Path,
    write: impl Fn(&mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    replace_files(&[path.to_owned()], &[], |_, out| write(out))
}

/// Writes each of `paths`, by its index, and removes the `obsolete` files. After an error or a
/// signal, either all of that is done or none of it.
pub(crate) fn replace_files(
    paths: &[PathBuf],
    obsolete: &[PathBuf],
    write: impl Fn(usize, &mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    let fill = |index: usize, out: &mut dyn Write| {
        let mut out = BufWriter::new(out);
        write(index, &mut out).and_then(|()| out.flush())
    };
    let (mut streams, mut files) = (Vec::new(), Vec::new());
    for (index, path) in paths.iter().enumerate() {
        match fs::metadata(path) {
            Ok(it) if it.is_dir() => bail!("{}: it is a folder", cannot_write(path)),
            // A device or a pipe must not be renamed over.
            Ok(it) if !it.is_file() => streams.push((index, path)),
            _ => files.push((index, Destination::of(path)?)),
        }
    }
    check_distinct(files.iter().map(|(_, file)| file), obsolete)?;
    // These may block, so signals are not yet put off.
    for (index, path) in streams {
        let written = File::create(path).and_then(|mut stream| fill(index, &mut stream));
        written.with_context(|| cannot_write(path))?;
    }
    interrupt::deferred(|| {
        let mut drafts = Vec::new();
        for (index, file) in &files {
            let may_stay_open = drafts.len() < MOST_OPEN_DRAFTS;
            let draft = Draft::write(&file.real, may_stay_open, |draft| {
                fill(*index, &mut Interruptible(draft))
            });
            drafts.push((file, draft.with_context(|| cannot_write(file.given))?));
        }
        let mut swap = Swap::default();
        swap.perform(drafts, obsolete).inspect_err(|_| swap.undo())
    })
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}

struct Destination<'a> {
    given: &'a Path,
    /// Through a link, it is the file behind it that is replaced.
    real: PathBuf,
}

impl<'a> Destination<'a> {
    fn of(given: &'a Path) -> Result<Self> {
        let real = fs::canonicalize(given).or_else(|_| std::path::absolute(given));
        let real = real.with_context(|| cannot_write(given))?;
        Ok(Self { given, real })
    }
}

/// Fails if links make one file stand for two, since one's contents would be lost.
fn check_distinct<'a>(
    files: impl Iterator<Item = &'a Destination<'a>>,
    obsolete: &'a [PathBuf],
) -> Result<()> {
    let removed = obsolete.iter().map(|path| (real_path(path), &**path));
    let mut seen: HashMap<_, _> = removed.collect();
    for file in files {
        if let Some(other) = seen.insert(file.real.clone(), file.given) {
            let (failure, other) = (cannot_write(file.given), other.display());
            bail!("{failure}: it is the same file as {other}");
        }
    }
    Ok(())
}

/// The steps taken in exchanging old files for new ones. Dropping it deletes the old ones.
#[derive(Default)]
struct Swap<'a> {
    set_aside: Vec<(TempPath, &'a Path)>,
    placed: Vec<&'a Path>,
}

impl<'a> Swap<'a> {
    /// All old files go before a new one comes, so that the two are never seen together.
    fn perform(
        &mut self,
        drafts: Vec<(&'a Destination, Draft)>,
        obsolete: &'a [PathBuf],
    ) -> Result<()> {
        for path in obsolete {
            (self.set_aside(path)).with_context(|| format!("cannot remove {}", path.display()))?;
        }
        // A file on its own is replaced in one step.
        if drafts.len() + obsolete.len() > 1 {
            for (file, _) in drafts.iter().filter(|(file, _)| file.real.exists()) {
                (self.set_aside(&file.real)).with_context(|| cannot_write(file.given))?;
            }
        }
        for (file, draft) in drafts {
            (draft.put_at(&file.real)).with_context(|| cannot_write(file.given))?;
            self.placed.push(&file.real);
        }
        Ok(())
    }

    fn set_aside(&mut self, path: &'a Path) -> io::Result<()> {
        let hidden = NamedTempFile::new_in(path.with_file_name(""))?.into_temp_path();
        fs::rename(path, &hidden)?;
        self.set_aside.push((hidden, path));
        Ok(())
    }

    fn undo(self) {
        for path in self.placed {
            let _ = fs::remove_file(path);
        }
        for (hidden, path) in self.set_aside {
            // Under a hidden name, it is at least not lost.
            if let Err(failure) = hidden.persist(path) {
                let _ = failure.path.keep();
            }
        }
    }
}
