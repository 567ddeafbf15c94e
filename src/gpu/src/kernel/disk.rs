//! Compiled kernels on disk, so that a program's next run compiles none. Whatever fails here costs only time.
//!
//! An entry is named by a hash of the compiler, the device and the text. It holds a checksum, then the driver's image.

use std::fs::{self, DirBuilder, File, Metadata};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::SystemTime;

use ferrofire_core::Lock;
use tempfile::NamedTempFile;
use xxhash_rust::xxh3::{xxh3_128, xxh3_128_with_seed};

const VARIABLE: &str = "AF_JIT_KERNEL_CACHE_DIRECTORY";
/// Other files in the folder are never touched.
const PREFIX: &str = "ferrofire-";
const MAX_BYTES: u64 = 256 << 20;
/// The folder is trimmed at a process's first write, and again whenever it has written so much.
const TRIM_INTERVAL: u64 = MAX_BYTES / 16;

static CHOSEN: Lock<Option<PathBuf>> = Lock::new(None);

pub fn cache_folder() -> PathBuf {
    let in_home = || variable("XDG_CACHE_HOME").or_else(std::env::home_dir).map(|home| home.join(".arrayfire"));
    let usual =
        || if cfg!(windows) { variable("LOCALAPPDATA").map(|local| local.join("ArrayFire")) } else { in_home() };
    let chosen = CHOSEN.lock().clone().or_else(|| variable(VARIABLE)).or_else(usual);
    chosen.unwrap_or_else(|| std::env::temp_dir().join("arrayfire"))
}

pub fn set_cache_folder(folder: &Path, overrides_variable: bool) {
    if overrides_variable || variable(VARIABLE).is_none() {
        CHOSEN.replace(Some(folder.into()));
    }
}

fn variable(name: &str) -> Option<PathBuf> {
    std::env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from)
}

pub struct Entry {
    folder: PathBuf,
    name: String,
    /// Seeds the checksum, so that an entry under another's name is not whole.
    seed: u64,
}

impl Entry {
    pub fn new(folder: PathBuf, compiler: &str, text: &str, extension: &str) -> Self {
        let key = xxh3_128(format!("{compiler}\0{text}").as_bytes());
        Self { folder, name: format!("{PREFIX}{key:032x}.{extension}"), seed: key as u64 }
    }

    /// The image, if it is whole and this user wrote it.
    pub fn read(&self) -> Option<Vec<u8>> {
        let path = self.folder.join(&self.name);
        let is_fit = |metadata: &Metadata| metadata.is_file() && metadata.len() <= MAX_BYTES && is_own(metadata);
        // Opening a pipe would wait for ever.
        fs::metadata(&path).ok().filter(is_fit)?;
        let (mut file, mut bytes) = (File::open(path).ok()?, Vec::new());
        file.metadata().ok().filter(is_fit)?;
        file.read_to_end(&mut bytes).ok()?;
        let (checksum, image) = bytes.split_first_chunk()?;
        // The entries that were used longest ago are the first to go.
        _ = file.set_modified(SystemTime::now());
        (*checksum == self.checksum(image)).then(|| image.to_vec())
    }

    /// `image` is called only if the folder takes files. The entry gets its name once it is whole.
    pub fn write(&self, image: impl FnOnce() -> Option<Vec<u8>>) -> io::Result<()> {
        static UNTRIMMED: AtomicU64 = AtomicU64::new(TRIM_INTERVAL);
        let mut builder = DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        builder.recursive(true).create(&self.folder)?;
        let mut draft = NamedTempFile::with_prefix_in(PREFIX, &self.folder)?;
        let Some(image) = image() else { return Ok(()) };
        if UNTRIMMED.fetch_add(image.len() as u64, Relaxed) >= TRIM_INTERVAL {
            UNTRIMMED.store(0, Relaxed);
            trim(&self.folder, MAX_BYTES - TRIM_INTERVAL)?;
        }
        draft.write_all(&[&self.checksum(&image), &image[..]].concat())?;
        draft.persist(self.folder.join(&self.name))?;
        Ok(())
    }

    fn checksum(&self, image: &[u8]) -> [u8; 16] {
        xxh3_128_with_seed(image, self.seed).to_le_bytes()
    }
}

/// Keeps the newest entries that fit, counting the drafts that killed processes left.
fn trim(folder: &Path, room: u64) -> io::Result<()> {
    let ours =
        folder.read_dir()?.flatten().filter(|file| file.file_name().as_encoded_bytes().starts_with(PREFIX.as_bytes()));
    let mut files: Vec<_> = ours.filter_map(|file| Some((file.metadata().ok()?, file.path()))).collect();
    files.sort_by_key(|(metadata, _)| std::cmp::Reverse(metadata.modified().ok()));
    let mut total = 0;
    for (metadata, path) in files {
        total += metadata.len();
        if total > room {
            _ = fs::remove_file(path);
        }
    }
    Ok(())
}

/// An entry is code, and the folder may be one that others can write to.
fn is_own(metadata: &Metadata) -> bool {
    #[cfg(unix)]
    return std::os::unix::fs::MetadataExt::uid(metadata) == rustix::process::geteuid().as_raw();
    #[cfg(not(unix))]
    return metadata.is_file();
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn any_damage_is_noticed() -> io::Result<()> {
        let folder = tempfile::tempdir()?;
        let entry = |compiler| Entry::new(folder.path().join("new"), compiler, "text", "bin");
        entry("old").write(|| Some(b"an image".to_vec()))?;
        assert_eq!(entry("old").read().unwrap(), b"an image");
        let path = |compiler| folder.path().join("new").join(entry(compiler).name);
        let whole = fs::read(path("old"))?;
        fs::write(path("new"), &whole)?;
        assert!(entry("new").read().is_none());
        for at in 0..whole.len() {
            for damaged in [whole[..at].to_vec(), [&whole[..at], &[!whole[at]], &whole[at + 1..]].concat()] {
                fs::write(path("old"), damaged)?;
                assert!(entry("old").read().is_none());
            }
        }
        Ok(())
    }

    #[test]
    fn trimming_takes_our_oldest_files() -> io::Result<()> {
        let (folder, names) = (tempfile::tempdir()?, ["theirs", "ferrofire-a", "ferrofire-b", "ferrofire-c"]);
        for (age, name) in (0..).zip(names) {
            let file = File::create(folder.path().join(name))?;
            file.set_len(100)?;
            file.set_modified(SystemTime::UNIX_EPOCH + Duration::from_secs(age))?;
        }
        trim(folder.path(), 250)?;
        assert_eq!(names.map(|name| folder.path().join(name).exists()), [true, false, true, true]);
        Ok(())
    }
}
