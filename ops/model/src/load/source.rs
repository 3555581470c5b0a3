//! Bytes from a file that may claim more than it has.

use super::{ImportError, LoadError};
use bytes::Bytes;
use std::fs::File;
use std::io::{BufRead, BufReader, Cursor, Read};
use std::path::Path;

/// The contents of a file of weights.
pub trait Source: BufRead {
    /// The next `count` bytes, to keep.
    fn keep(&mut self, count: usize) -> Result<Bytes, ImportError>;
}

impl Source for &mut dyn BufRead {
    /// The count is only a claim, so memory grows with what is really there.
    fn keep(&mut self, count: usize) -> Result<Bytes, ImportError> {
        const FIRST_GUESS: usize = 1 << 20;
        let mut bytes = Vec::new();
        while bytes.len() < count {
            let more = (count - bytes.len()).min(FIRST_GUESS.max(bytes.len()));
            bytes
                .try_reserve_exact(more)
                .map_err(std::io::Error::from)?;
            if self.take(more as u64).read_to_end(&mut bytes)? < more {
                return Err(ImportError::CutShort {
                    needed: count,
                    left: bytes.len(),
                });
            }
        }
        Ok(bytes.into())
    }
}

/// Bytes that are in memory already are shared.
impl Source for Cursor<Bytes> {
    fn keep(&mut self, count: usize) -> Result<Bytes, ImportError> {
        let rest = self.get_ref().slice(self.position() as usize..);
        if rest.len() < count {
            return Err(ImportError::CutShort {
                needed: count,
                left: rest.len(),
            });
        }
        self.consume(count);
        Ok(rest.slice(..count))
    }
}

/// Gives the contents of a file without a copy, if it can.
pub type Share<'a> = &'a mut dyn FnMut(&File) -> Option<Bytes>;

/// Opens a file for `read`, whose error then names it.
pub fn read_file<T>(
    path: &Path,
    share: Share<'_>,
    read: impl FnOnce(&mut dyn Source) -> Result<T, ImportError>,
) -> Result<T, LoadError> {
    let file = File::open(path).map_err(|it| LoadError::at(path, it))?;
    let outcome = match share(&file) {
        Some(bytes) => read(&mut Cursor::new(bytes)),
        None => read(&mut (&mut BufReader::with_capacity(1 << 16, file) as &mut dyn BufRead)),
    };
    outcome.map_err(|it| LoadError::at(path, it))
}
