//! Facts about a device, known without starting it.

use std::fmt;

/// The discriminants are the bits of `af_backend`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Backend {
    Cpu = 1,
    Cuda = 2,
    OpenCl = 4,
    /// OpenCL on Intel's platforms, under the name that programs ask for.
    OneApi = 8,
}

impl fmt::Display for Backend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Cpu => "CPU",
            Self::Cuda => "CUDA",
            Self::OpenCl => "OpenCL",
            Self::OneApi => "oneAPI",
        })
    }
}

#[derive(Clone, Debug)]
pub struct DeviceInfo {
    pub backend: Backend,
    /// The name, toolkit and compute version that `af_device_info` reports.
    pub name: String,
    pub toolkit: String,
    pub compute: String,
    /// The device's line in `af_info`, after its number.
    pub summary: String,
    /// A line that `af_info` prints once before the backend's devices.
    pub preamble: Option<String>,
    /// Bytes of memory in all.
    pub memory: usize,
    /// Whether it is a GPU or an accelerator, and not the host's processor.
    pub is_accelerator: bool,
    pub has_f64: bool,
}
