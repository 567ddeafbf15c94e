//! The default random engines: one for each thread and device.

use std::cell::RefCell;

use ferrofire_core::{DeviceRef, device};
use ferrofire_ops::random::Engine;

thread_local! {
    static DEFAULTS: RefCell<Vec<(DeviceRef, Engine)>> = const { RefCell::new(Vec::new()) };
}

pub fn default_for(device: DeviceRef) -> Engine {
    let found = DEFAULTS.try_with(|defaults| {
        let mut defaults = defaults.borrow_mut();
        let position = defaults.iter().position(|(known, _)| device::same(*known, device)).unwrap_or_else(|| {
            defaults.push((device, Engine::default()));
            defaults.len() - 1
        });
        defaults[position].1.clone()
    });
    // A thread that is exiting has lost its engines.
    found.unwrap_or_default()
}
