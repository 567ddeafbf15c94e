//! Random engines as handles, and the default ones: one for each thread and device.

use std::cell::RefCell;

use ferrofire_core::{DeviceRef, Result, device};
use ferrofire_ops::random::Engine;

use crate::handle::{Handle, Table};
use crate::registry;

pub static ENGINES: Table<Engine> = Table::new(2, "a random engine");

struct DefaultEngine {
    device: DeviceRef,
    engine: Engine,
    /// The handle that clients have borrowed, or null.
    lent: Handle,
}

impl Drop for DefaultEngine {
    fn drop(&mut self) {
        _ = ENGINES.remove("the default engine", self.lent);
    }
}

thread_local! {
    static DEFAULTS: RefCell<Vec<DefaultEngine>> = const { RefCell::new(Vec::new()) };
}

/// The engine of the thread's device.
pub fn default() -> Result<Engine> {
    with_default(|default| default.engine.clone())
}

/// The same handle each time, unless a client has released it.
pub fn lend_default() -> Result<Handle> {
    with_default(|default| {
        if ENGINES.get("the default engine", default.lent).is_err() {
            default.lent = ENGINES.insert(default.engine.clone());
        }
        default.lent
    })
}

fn with_default<R>(action: impl Fn(&mut DefaultEngine) -> R) -> Result<R> {
    let device = registry::described_device()?;
    let fresh = || DefaultEngine { device, engine: Engine::default(), lent: std::ptr::null_mut() };
    let found = DEFAULTS.try_with(|defaults| {
        let mut defaults = defaults.borrow_mut();
        let position = defaults.iter().position(|known| device::same(known.device, device)).unwrap_or_else(|| {
            defaults.push(fresh());
            defaults.len() - 1
        });
        action(&mut defaults[position])
    });
    // A thread that is exiting has lost its engines, and keeps one more for good.
    Ok(found.unwrap_or_else(|_| {
        thread_local!(static LAST: RefCell<Option<&'static mut DefaultEngine>> = const { RefCell::new(None) });
        LAST.with_borrow_mut(|last| action(last.get_or_insert_with(|| Box::leak(Box::new(fresh())))))
    }))
}
