//! Describes the host.

use std::fs::File;
use std::io::{BufRead, BufReader};

use ferrofire_core::device::{Backend, DeviceInfo};

use crate::{parallel, platform};

pub fn describe() -> DeviceInfo {
    let vendor = match processor("vendor_id").as_deref() {
        Some("GenuineIntel") => "Intel",
        Some("AuthenticAMD") => "AMD",
        _ if cfg!(target_arch = "aarch64") => "ARM",
        _ => "Unknown",
    };
    let model = processor("model name").unwrap_or_else(|| std::env::consts::ARCH.into());
    let memory = platform::memory();
    DeviceInfo {
        backend: Backend::Cpu,
        name: vendor.into(),
        toolkit: "Rust".into(),
        compute: "0.0".into(),
        summary: format!("{vendor}: {model}, {} MB, Max threads({}) ", memory >> 20, parallel::threads_wanted()),
        preamble: None,
        memory,
        is_accelerator: false,
        has_f64: true,
    }
}

/// A field of the kernel's entry for the first processor.
fn processor(field: &str) -> Option<String> {
    let lines = BufReader::new(File::open("/proc/cpuinfo").ok()?).lines().map_while(Result::ok);
    lines.take_while(|line| !line.is_empty()).find_map(|line| {
        let (name, value) = line.split_once(':')?;
        (name.trim() == field).then(|| value.trim().into())
    })
}
