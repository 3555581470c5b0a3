//! A file that is written out of sight, and then given its name.

use std::fs::{self, File};
use std::io;
use std::path::Path;
use tempfile::{Builder, TempPath};

/// The finished contents of a file. Dropping it leaves nothing behind.
pub(super) enum Draft {
    /// It has no name, so it goes with the process however that ends.
    Unnamed(File),
    /// It has a hidden name, and is closed.
    Hidden(TempPath),
}

impl Draft {
    /// Writes a draft in the folder of `target`, with the permissions of the file that is there.
    pub(super) fn write(
        target: &Path,
        may_stay_open: bool,
        fill: impl FnOnce(&File) -> io::Result<()>,
    ) -> io::Result<Self> {
        let complete = |file: &File| {
            if let Ok(existing) = fs::metadata(target) {
                file.set_permissions(existing.permissions())?;
            }
            fill(file)
        };
        let folder = target.with_file_name("");
        if may_stay_open && let Ok(file) = unnamed::create(&folder) {
            return complete(&file).map(|()| Self::Unnamed(file));
        }
        let hidden = Builder::new().make_in(folder, |path| File::create_new(path))?;
        complete(hidden.as_file())?;
        Ok(Self::Hidden(hidden.into_temp_path()))
    }

    /// Makes it the file at `target` in one step, whether or not there is one.
    pub(super) fn put_at(self, target: &Path) -> io::Result<()> {
        let hidden = match self {
            Self::Hidden(hidden) => hidden,
            Self::Unnamed(file) => match unnamed::link(&file, target) {
                // A link cannot replace a file, as renaming does.
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => Builder::new()
                    .make_in(target.with_file_name(""), |path| unnamed::link(&file, path))?
                    .into_temp_path(),
                outcome => return outcome,
            },
        };
        Ok(hidden.persist(target)?)
    }
}

#[cfg(target_os = "linux")]
mod unnamed {
    use rustix::fs::{AtFlags, CWD, Mode, OFlags};
    use std::os::fd::AsRawFd;
    use std::{fs, fs::File, io, path::Path};

    /// Fails if the file system has no such files, or if there is no `/proc` to link one through.
    pub(super) fn create(folder: &Path) -> io::Result<File> {
        let flags = OFlags::TMPFILE | OFlags::WRONLY | OFlags::CLOEXEC;
        let file = rustix::fs::open(folder, flags, Mode::from_raw_mode(0o666))?.into();
        fs::metadata(in_proc(&file)).map(|_| file)
    }

    pub(super) fn link(file: &File, path: &Path) -> io::Result<()> {
        let flags = AtFlags::SYMLINK_FOLLOW;
        Ok(rustix::fs::linkat(CWD, in_proc(file), CWD, path, flags)?)
    }

    fn in_proc(file: &File) -> String {
        format!("/proc/self/fd/{}", file.as_raw_fd())
    }
}

#[cfg(not(target_os = "linux"))]
mod unnamed {
    use std::{fs::File, io, path::Path};

    pub(super) fn create(_folder: &Path) -> io::Result<File> {
        Err(io::ErrorKind::Unsupported.into())
    }

    pub(super) fn link(_file: &File, _path: &Path) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }
}
