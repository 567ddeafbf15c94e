//! Writing array files, so that a failure at any point leaves the earlier contents readable.

use std::fs::{self, File};
use std::io::{self, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::SystemTime;

use ferrofire_core::{Array, Error, Lock, Result, ensure, error, host};

use super::{DESCRIPTION, PIECE, Reader, VERSION};

/// The files that were last appended to, newest first. While one is as we left it, its last array ends where it does.
static RECENT: Lock<Vec<(PathBuf, Stamp, u32)>> = Lock::new(Vec::new());
const MAX_RECENT: usize = 256;

/// A file's length, and when it last changed.
type Stamp = (u64, SystemTime);

/// Makes the array the file's only one.
pub fn save(path: &Path, key: &[u8], array: &Array) -> Result<()> {
    let target = Target::open(path)?;
    if target.len()? == 0 { target.start(key, array) } else { target.replace(key, array) }
}

/// Adds the array after the file's last, and returns its index.
pub fn append(path: &Path, key: &[u8], array: &Array) -> Result<u32> {
    let target = Target::open(path)?;
    if target.len()? == 0 { target.start(key, array).map(|()| 0) } else { target.extend(key, array) }
}

struct Target<'a> {
    /// The client's name for the file.
    path: &'a Path,
    file: File,
}

impl<'a> Target<'a> {
    fn open(path: &'a Path) -> Result<Self> {
        let opened = File::options().read(true).write(true).create(true).truncate(false).open(path);
        let file = opened.map_err(|cause| error!(Argument, "filename is {path:?}, which cannot be opened: {cause}"))?;
        // Writers take turns, where the file system has locks.
        _ = file.lock();
        Ok(Self { path, file })
    }

    /// 0 for a pipe or a device.
    fn len(&self) -> Result<u64> {
        self.attempt(|file| Ok(file.metadata()?.len()))
    }

    /// Fills an empty file.
    fn start(&self, key: &[u8], array: &Array) -> Result<()> {
        let written = self.attempt(|mut file| file.write_all(&[VERSION, 1, 0, 0, 0]));
        written.and_then(|()| self.write(key, array)).inspect_err(|_| _ = self.file.set_len(0))
    }

    /// Writes a new file beside this one, and gives it the name once it is whole.
    fn replace(&self, key: &[u8], array: &Array) -> Result<()> {
        static DRAFTS: AtomicUsize = AtomicUsize::new(0);
        let real_path = self.attempt(|_| fs::canonicalize(self.path))?;
        let (draft_path, file) = loop {
            let path = real_path.with_file_name(format!(".af-{}-{}", std::process::id(), DRAFTS.fetch_add(1, Relaxed)));
            match File::create_new(&path) {
                Err(cause) if cause.kind() == io::ErrorKind::AlreadyExists => {}
                created => break (path, created.map_err(|cause| self.failure(&cause))?),
            }
        };
        let draft = Self { path: self.path, file };
        // Some file systems keep no permissions.
        _ = self.file.metadata().and_then(|metadata| draft.file.set_permissions(metadata.permissions()));
        let commit = |file: &File| file.sync_data().and_then(|()| fs::rename(&draft_path, &real_path));
        draft.start(key, array).and_then(|()| draft.attempt(commit)).inspect_err(|_| _ = fs::remove_file(&draft_path))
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
        if array.is_empty() {
            return Ok(());
        }
        let (view, mut staged) = (array.contiguous()?, host::zeroed(bytes.min(PIECE))?);
        (0..bytes).step_by(PIECE).try_for_each(|start| {
            let piece = &mut staged[..PIECE.min(bytes - start)];
            array.device().download(piece, &view.buffer, view.layout.offset * dtype.size() + start)?;
            self.attempt(|mut file| file.write_all(piece))
        })
    }

    fn attempt<T>(&self, action: impl FnOnce(&File) -> io::Result<T>) -> Result<T> {
        action(&self.file).map_err(|cause| self.failure(&cause))
    }

    fn failure(&self, cause: &io::Error) -> Error {
        error!(Runtime, "filename is {:?}, which cannot be written: {cause}", self.path)
    }
}
