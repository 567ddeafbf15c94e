//! Writing array files, so that a failure at any point leaves the earlier contents readable.

use std::fs::File;
use std::io::{Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use ferrofire_core::{Array, Lock, Result, ensure, error};

use super::{DESCRIPTION, Reader, VERSION};
use crate::file::Target;

/// The files that were last appended to, newest first. While one is as we left it, its last array ends where it does.
static RECENT: Lock<Vec<(PathBuf, Stamp, u32)>> = Lock::new(Vec::new());
const MAX_RECENT: usize = 256;

/// A file's length, and when it last changed.
type Stamp = (u64, SystemTime);

/// Makes the array the file's only one.
pub fn save(path: &Path, key: &[u8], array: &Array) -> Result<()> {
    Target::open(path)?.save(|empty| empty.start(key, array))
}

/// Adds the array after the file's last, and returns its index.
pub fn append(path: &Path, key: &[u8], array: &Array) -> Result<u32> {
    let target = Target::open(path)?;
    if target.is_empty()? {
        target.save(|empty| empty.start(key, array)).map(|()| 0)
    } else {
        target.extend(key, array)
    }
}

impl Target<'_> {
    /// Fills an empty file.
    fn start(&self, key: &[u8], array: &Array) -> Result<()> {
        self.attempt(|mut file| file.write_all(&[VERSION, 1, 0, 0, 0])).and_then(|()| self.write(key, array))
    }

    /// The count rises last, and until then the new bytes mean nothing.
    fn extend(&self, key: &[u8], array: &Array) -> Result<u32> {
        let (reader, stamp) = (Reader::new(self.path, self.attempt(File::try_clone)?)?, self.stamp()?);
        let left = RECENT.lock().extract_if(.., |(path, ..)| path == self.path).next();
        let is_known = left.is_some_and(|(_, then, count)| (then, count) == (stamp, reader.count));
        let (count, end) = if is_known { (reader.count, stamp.0) } else { reader.measure()? };
        ensure!(count < i32::MAX as u32, Argument, "filename is {:?}, which already holds {count} arrays", self.path);
        self.attempt(|mut file| file.set_len(end).and_then(|()| file.seek(SeekFrom::Start(end))))?;
        let written = self.write(key, array).and_then(|()| self.attempt(File::sync_data));
        written.inspect_err(|_| _ = self.file.set_len(end))?;
        self.attempt(|mut file| {
            file.seek(SeekFrom::Start(1)).and_then(|_| file.write_all(&(count + 1).to_le_bytes()))
        })?;
        let (left, mut recent) = ((self.path.to_owned(), self.stamp()?, count + 1), RECENT.lock());
        recent.insert(0, left);
        recent.truncate(MAX_RECENT);
        Ok(count)
    }

    fn stamp(&self) -> Result<Stamp> {
        self.attempt(|file| file.metadata().and_then(|metadata| Ok((metadata.len(), metadata.modified()?))))
    }

    fn write(&self, key: &[u8], array: &Array) -> Result<()> {
        let key_len = i32::try_from(key.len()).map_err(|_| error!(Argument, "key has {} bytes", key.len()))?;
        let (bytes, dtype) = (array.bytes(), array.dtype());
        let mut header =
            [&key_len.to_le_bytes(), key, &(DESCRIPTION + bytes as u64).to_le_bytes(), &[dtype as u8]].concat();
        header.extend(array.shape()[..4].iter().flat_map(|&extent| (extent as u64).to_le_bytes()));
        self.attempt(|mut file| file.write_all(&header))?;
        self.write_elements(array)
    }
}
