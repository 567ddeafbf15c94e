//! What every format of array needs: elements moved a piece at a time, and a file that is replaced whole or not at all.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use ferrofire_core::{Array, DType, DeviceRef, Error, Result, Shape, error};

pub struct Target<'a> {
    /// The client's name for the file.
    pub path: &'a Path,
    pub file: File,
}

impl<'a> Target<'a> {
    pub fn open(path: &'a Path) -> Result<Self> {
        let opened = File::options().read(true).write(true).create(true).truncate(false).open(path);
        let file = opened.map_err(|cause| error!(Argument, "filename is {path:?}, which cannot be opened: {cause}"))?;
        // Writers take turns, where the file system has locks.
        _ = file.lock();
        Ok(Self { path, file })
    }

    /// True of a pipe or a device.
    pub fn is_empty(&self) -> Result<bool> {
        self.attempt(|file| Ok(file.metadata()?.len() == 0))
    }

    /// Makes what `fill` writes the file's contents. Earlier ones last until a whole new file takes their name.
    pub fn save(self, fill: impl Fn(&Self) -> Result<()>) -> Result<()> {
        static DRAFTS: AtomicUsize = AtomicUsize::new(0);
        if self.is_empty()? {
            return fill(&self).inspect_err(|_| _ = self.file.set_len(0));
        }
        let real_path = self.attempt(|_| fs::canonicalize(self.path))?;
        let (draft_path, file) = loop {
            let path = real_path.with_file_name(format!(".af-{}-{}", std::process::id(), DRAFTS.fetch_add(1, Relaxed)));
            match File::create_new(&path) {
                Err(cause) if cause.kind() == io::ErrorKind::AlreadyExists => {}
                created => break (path, self.attempt(|_| created)?),
            }
        };
        let draft = Self { path: self.path, file };
        // Some file systems keep no permissions.
        _ = self.file.metadata().and_then(|metadata| draft.file.set_permissions(metadata.permissions()));
        let filled = fill(&draft).and_then(|()| draft.attempt(File::sync_data));
        if cfg!(windows) {
            // Few of its file systems replace a file that is open.
            drop(self);
        }
        let commit = |()| draft.attempt(|_| fs::rename(&draft_path, &real_path));
        filled.and_then(commit).inspect_err(|_| _ = fs::remove_file(&draft_path))
    }

    /// In column-major order.
    pub fn write_elements(&self, array: &Array) -> Result<()> {
        if array.is_empty() {
            return Ok(());
        }
        let view = array.contiguous()?;
        let (start, write) =
            (view.layout.offset * array.dtype().size(), |piece: &[u8]| self.attempt(|mut file| file.write_all(piece)));
        array.device().download_to(&view.buffer, start..start + array.bytes(), &write)
    }

    pub fn attempt<T>(&self, action: impl FnOnce(&File) -> io::Result<T>) -> Result<T> {
        action(&self.file)
            .map_err(|cause| error!(Runtime, "filename is {:?}, which cannot be written: {cause}", self.path))
    }
}

/// An array whose bytes `fill` gives, in pieces of whole elements.
pub fn read_elements(
    device: DeviceRef,
    dtype: DType,
    shape: Shape,
    mut fill: impl FnMut(&mut [u8]) -> Result<()>,
) -> Result<Array> {
    Array::generate(device, dtype, shape, |buffer| device.upload_from(buffer, shape.len() * dtype.size(), &mut fill))
}

pub fn unreadable(path: &Path, cause: &io::Error) -> Error {
    error!(Argument, "filename is {path:?}, which cannot be read: {cause}")
}
