//! The guard around every export, and each thread's last error.

use std::backtrace::Backtrace;
use std::cell::RefCell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use ferrofire_core::{Array, Error, ErrorKind, Result, device, ensure, error, trace};

use crate::af::defines::{af_array, af_err};
use crate::af::exception;
use crate::arg::{self, Out};
use crate::handle::ARRAYS;
use crate::process::Passage;
use crate::registry;

const MAX_MESSAGE: usize = 1024;

thread_local! {
    /// Has no destructor, so that it still works while the thread exits.
    static LAST_ERROR: RefCell<([u8; MAX_MESSAGE], usize)> = const { RefCell::new(([0; MAX_MESSAGE], 0)) };
}

pub static TRACES_ERRORS: AtomicBool = AtomicBool::new(false);
static PRINTS_ERRORS: LazyLock<bool> = LazyLock::new(|| std::env::var_os("AF_PRINT_ERRORS").is_some_and(|v| v != "0"));

/// Runs the body of the export `name`. An error or a panic becomes a code and a message.
pub fn entry(name: &str, mut body: impl FnMut() -> Result<()>) -> af_err {
    guarded(name, &mut body)
}

/// An export that answers with one value.
pub fn answer<T>(name: &str, out: Out<T>, mut body: impl FnMut() -> Result<T>) -> af_err {
    entry(name, || {
        out.require("the output")?.set(body()?);
        Ok(())
    })
}

/// An export that makes one array.
pub fn produce(name: &str, out: Out<af_array>, mut body: impl FnMut() -> Result<Array>) -> af_err {
    answer(name, out, || body().and_then(|array| array.settle().map(|()| publish(array))))
}

/// An export that writes into the array that its output holds, and makes one if that is NULL.
pub fn produce_into(name: &str, out: Out<af_array>, mut body: impl FnMut(Option<Array>) -> Result<Array>) -> af_err {
    if out.get().is_null() {
        return produce(name, out, || body(None));
    }
    entry(name, || {
        let target = arg::held("the output", out.get())?;
        ensure!(device::same(target.device(), registry::device()?), WrongDevice, "the output is on another device");
        body(Some(target)).map(drop)
    })
}

/// An export that makes several arrays.
pub fn produce_all<const N: usize>(
    name: &str,
    outs: [(&str, Out<af_array>); N],
    mut body: impl FnMut() -> Result<[Array; N]>,
) -> af_err {
    deliver(name, &outs, &mut |arrays| body().map(|made| arrays.extend(made)))
}

type Arrays = smallvec::SmallVec<[Array; 3]>;

fn deliver(name: &str, outs: &[(&str, Out<af_array>)], body: &mut dyn FnMut(&mut Arrays) -> Result<()>) -> af_err {
    entry(name, || {
        outs.iter().try_for_each(|(name, out)| out.require(name).map(drop))?;
        let mut arrays = Arrays::new();
        body(&mut arrays)?;
        arrays.iter().try_for_each(Array::settle)?;
        outs.iter().zip(arrays).for_each(|((_, out), array)| out.set(publish(array)));
        Ok(())
    })
}

/// A new handle.
pub fn publish(array: Array) -> af_array {
    ARRAYS.insert(array.into_distinct())
}

fn guarded(name: &str, body: &mut dyn FnMut() -> Result<()>) -> af_err {
    let _passage = Passage::enter(registry::is_on_gpu());
    let _span = trace::span("call", name);
    let outcome = catch_unwind(AssertUnwindSafe(body)).unwrap_or_else(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        Err(error!(Internal, "internal error: {}", text.unwrap_or("a panic")))
    });
    registry::end_call();
    outcome.map_or_else(|error| report(name, &error), |()| af_err::AF_SUCCESS)
}

#[cold]
fn report(name: &str, error: &Error) -> af_err {
    let mut message = format!("{name}: {error}");
    if TRACES_ERRORS.load(Relaxed) {
        message += &format!("\n{}", Backtrace::force_capture());
    }
    if *PRINTS_ERRORS {
        _ = std::io::Write::write_all(&mut std::io::stderr(), format!("{message}\n").as_bytes());
    }
    LAST_ERROR.with_borrow_mut(|(text, len)| {
        *len = message.floor_char_boundary(MAX_MESSAGE);
        text[..*len].copy_from_slice(&message.as_bytes()[..*len]);
    });
    code(error.kind())
}

/// The thread's last message, which is then forgotten.
pub fn take_last_error() -> Vec<u8> {
    LAST_ERROR.with_borrow_mut(|(text, len)| text[..std::mem::take(len)].to_vec())
}

fn code(kind: ErrorKind) -> af_err {
    use af_err::*;
    match kind {
        ErrorKind::NoMemory => AF_ERR_NO_MEM,
        ErrorKind::Driver => AF_ERR_DRIVER,
        ErrorKind::Runtime => AF_ERR_RUNTIME,
        ErrorKind::InvalidArray => AF_ERR_INVALID_ARRAY,
        ErrorKind::Argument => AF_ERR_ARG,
        ErrorKind::Size => AF_ERR_SIZE,
        ErrorKind::Type => AF_ERR_TYPE,
        ErrorKind::DifferentTypes => AF_ERR_DIFF_TYPE,
        ErrorKind::Batch => AF_ERR_BATCH,
        ErrorKind::WrongDevice => AF_ERR_DEVICE,
        ErrorKind::NotSupported => AF_ERR_NOT_SUPPORTED,
        ErrorKind::NoDouble => AF_ERR_NO_DBL,
        ErrorKind::NoDisplay => AF_ERR_NO_GFX,
        ErrorKind::NoBackend => AF_ERR_LOAD_LIB,
        ErrorKind::WrongBackend => AF_ERR_ARR_BKND_MISMATCH,
        ErrorKind::Internal => AF_ERR_INTERNAL,
        ErrorKind::Callback(code) => exception::known(code).unwrap_or(AF_ERR_UNKNOWN),
    }
}
