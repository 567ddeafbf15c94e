//! Places in a device's queue, for the host or another device to wait for.
#![allow(non_snake_case)]

use std::ffi::c_void;
use std::sync::Arc;

use ferrofire_core::device::Event;
use ferrofire_core::{Lock, Result, catch_up};

use super::defines::af_err;
use crate::arg::Out;
use crate::call::{answer, entry};
use crate::handle::Table;
use crate::registry;

/// A handle to an event.
pub type af_event = *mut c_void;

/// `None` when there is nothing to wait for.
type Mark = Option<Arc<dyn Event>>;

static EVENTS: Table<Arc<Lock<Mark>>> = Table::new(5, "an event");

fn mark_of(handle: af_event) -> Result<Mark> {
    Ok(EVENTS.get("eventHandle", handle)?.lock().clone())
}

/// An event that is not marked, and so makes nobody wait.
#[unsafe(no_mangle)]
pub extern "C" fn af_create_event(eventHandle: Out<af_event>) -> af_err {
    answer("af_create_event", eventHandle, || Ok(EVENTS.insert(Arc::default())))
}

/// Ends an event's handle.
#[unsafe(no_mangle)]
pub extern "C" fn af_delete_event(eventHandle: af_event) -> af_err {
    entry("af_delete_event", || EVENTS.remove("eventHandle", eventHandle).map(drop))
}

/// Moves the event to the present end of the active device's queue.
#[unsafe(no_mangle)]
pub extern "C" fn af_mark_event(eventHandle: af_event) -> af_err {
    entry("af_mark_event", || {
        let (event, device) = (EVENTS.get("eventHandle", eventHandle)?, registry::device()?);
        catch_up(device)?;
        event.replace(device.mark()?);
        Ok(())
    })
}

/// Holds back the active device's later work until the event has come.
#[unsafe(no_mangle)]
pub extern "C" fn af_enqueue_wait_event(eventHandle: af_event) -> af_err {
    entry("af_enqueue_wait_event", || mark_of(eventHandle)?.map_or(Ok(()), |mark| registry::device()?.wait_for(&*mark)))
}

/// Waits until the event has come.
#[unsafe(no_mangle)]
pub extern "C" fn af_block_event(eventHandle: af_event) -> af_err {
    entry("af_block_event", || mark_of(eventHandle)?.map_or(Ok(()), |mark| mark.block()))
}
