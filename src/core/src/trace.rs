//! A record of where time goes, in Chrome's trace format.
//!
//! Each event is one appended write, so the file is whole after a crash, and several libraries and processes can share
//! it. The format lets the closing bracket be left out for this purpose.

use std::fmt::{Display, Write as _};
use std::fs::File;
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::{Duration, SystemTime};

const VARIABLE: &str = "AF_TRACE_FILE";

/// True until the variable has been read.
static MAY_BE_ON: AtomicBool = AtomicBool::new(true);
static FILE: OnceLock<Option<File>> = OnceLock::new();

/// A stretch of time, which is recorded when it is dropped. Its texts are our own, and need no escaping.
pub struct Span {
    /// The event's text so far.
    event: String,
    start: Duration,
}

/// `None` unless tracing is on.
#[inline]
pub fn span(category: &str, name: &str) -> Option<Span> {
    if MAY_BE_ON.load(Relaxed) { Span::start(category, name) } else { None }
}

/// Whether spans may be recorded.
#[inline]
pub fn is_on() -> bool {
    MAY_BE_ON.load(Relaxed)
}

#[inline]
pub fn transfer(direction: &str, bytes: usize) -> Option<Span> {
    span("transfer", direction).map(|span| span.with("bytes", bytes))
}

impl Span {
    #[cold]
    fn start(category: &str, name: &str) -> Option<Self> {
        static THREADS: AtomicU64 = AtomicU64::new(0);
        thread_local!(static THREAD: u64 = THREADS.fetch_add(1, Relaxed) + 1);
        if FILE.get_or_init(|| open(path()?).inspect_err(give_up).ok()).is_none() {
            MAY_BE_ON.store(false, Relaxed);
            return None;
        }
        let (process, thread) = (std::process::id(), THREAD.with(|&number| number));
        let event = format!(
            ",\n{{\"ph\":\"X\",\"cat\":\"{category}\",\"name\":\"{name}\",\"pid\":{process},\"tid\":{thread},\"args\":{{"
        );
        Some(Self { event, start: now() })
    }

    pub fn with(mut self, key: &str, number: usize) -> Self {
        _ = write!(self.event, "\"{key}\":{number},");
        self
    }

    pub fn with_text(mut self, key: &str, text: impl Display) -> Self {
        _ = write!(self.event, "\"{key}\":\"{text}\",");
        self
    }
}

impl Drop for Span {
    fn drop(&mut self) {
        let micros = |time: Duration| format!("{}.{:03}", time.as_micros(), time.subsec_nanos() % 1000);
        let (start, length) = (micros(self.start), micros(now().saturating_sub(self.start)));
        let event = format!("{}}},\"ts\":{start},\"dur\":{length}}}", self.event.trim_end_matches(','));
        if let Some(Some(file)) = FILE.get() {
            _ = { file }.write_all(event.as_bytes()).inspect_err(give_up);
        }
    }
}

/// Since midnight on the clock that every process shares. Readers hold times as doubles, which a date would not fit.
fn now() -> Duration {
    static MIDNIGHT: OnceLock<Duration> = OnceLock::new();
    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
    now.saturating_sub(*MIDNIGHT.get_or_init(|| Duration::from_secs(now.as_secs() / 86_400 * 86_400)))
}

fn path() -> Option<PathBuf> {
    std::env::var_os(VARIABLE).filter(|name| !name.is_empty()).map(PathBuf::from)
}

/// Whoever finds nobody else writing starts the file anew.
fn open(path: PathBuf) -> io::Result<File> {
    let mut file = File::options().create(true).append(true).open(&path)?;
    if !matches!(file.try_lock(), Err(std::fs::TryLockError::WouldBlock)) {
        File::create(path)?;
        file.write_all(b"[{\"ph\":\"M\",\"name\":\"process_name\",\"pid\":0,\"args\":{\"name\":\"Ferrofire\"}}")?;
    }
    // On Windows, a shared lock forbids writing.
    _ = if cfg!(unix) { file.lock_shared() } else { file.unlock() };
    Ok(file)
}

fn give_up(cause: &io::Error) {
    if MAY_BE_ON.swap(false, Relaxed) {
        _ = writeln!(
            io::stderr(),
            "Ferrofire: {VARIABLE} is {:?}, which cannot be written: {cause}",
            path().unwrap_or_default()
        );
    }
}
