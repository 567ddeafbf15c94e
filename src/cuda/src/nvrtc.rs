//! NVIDIA's run-time compiler.
//!
//! It is called through our own handle, because cudarc takes the newest version even when the driver or the device
//! needs an older one.

use std::ffi::{CStr, CString, c_char, c_int, c_void};
use std::ptr::{null, null_mut};
use std::sync::OnceLock;

use ferrofire_core::{Result, ensure, error};

use crate::library::{Library, folder_of};

/// Newest first.
pub const MAJOR_VERSIONS: [c_int; 2] = [13, 12];

const OPTIONS: [&CStr; 3] = [c"--fmad=false", c"--std=c++17", c"-w"];

type Program = *mut c_void;
type Strings = *const *const c_char;

/// A product of a compilation: the call that gives its size, and the one that copies it.
struct Product {
    name: &'static str,
    size: unsafe extern "C" fn(Program, *mut usize) -> c_int,
    copy: unsafe extern "C" fn(Program, *mut u8) -> c_int,
}

pub struct Nvrtc {
    pub version: [c_int; 2],
    /// Compute capabilities, as 90 for 9.0.
    architectures: Vec<c_int>,
    create: unsafe extern "C" fn(*mut Program, *const c_char, *const c_char, c_int, Strings, Strings) -> c_int,
    compile: unsafe extern "C" fn(Program, c_int, Strings) -> c_int,
    destroy: unsafe extern "C" fn(*mut Program) -> c_int,
    describe: unsafe extern "C" fn(c_int) -> *const c_char,
    log: Product,
    cubin: Product,
    ptx: Product,
}

/// NVRTC, set up for one kind of device.
#[derive(Clone, Copy)]
pub struct Compiler {
    pub nvrtc: &'static Nvrtc,
    architecture: c_int,
    /// Whether it makes machine code. For a device newer than itself it makes PTX, which the driver finishes.
    native: bool,
}

impl Compiler {
    /// The newest whose code a driver for CUDA `driver_major` can run on a device of `architecture`.
    pub fn find(driver_major: c_int, architecture: c_int) -> Option<Self> {
        static LOADED: [OnceLock<Option<Nvrtc>>; 2] = [const { OnceLock::new() }; 2];
        let mut usable = MAJOR_VERSIONS.into_iter().zip(&LOADED).filter(|&(major, _)| major <= driver_major);
        usable.find_map(|(major, loaded)| {
            let nvrtc = loaded.get_or_init(|| Nvrtc::load(major)).as_ref()?;
            let nearest = nvrtc.architectures.iter().copied().filter(|&known| known <= architecture).max()?;
            Some(Self { nvrtc, architecture: nearest, native: nearest == architecture })
        })
    }

    pub fn description(&self) -> String {
        format!("NVRTC {:?} {} {} {OPTIONS:?}", self.nvrtc.version, self.architecture, self.native)
    }

    /// An image for `cuModuleLoadData`.
    pub fn compile(&self, text: &str) -> Result<Vec<u8>> {
        let Self { nvrtc, architecture, native } = *self;
        let (kind, product) = if native { ("sm", &nvrtc.cubin) } else { ("compute", &nvrtc.ptx) };
        let target = c_string(&format!("--gpu-architecture={kind}_{architecture}"))?;
        let options: Vec<_> = OPTIONS.into_iter().chain([&*target]).map(CStr::as_ptr).collect();
        let (text, mut program) = (c_string(text)?, null_mut());
        // SAFETY: the strings outlive the calls, and the program is used only between its creation and destruction.
        unsafe {
            nvrtc
                .check("nvrtcCreateProgram", (nvrtc.create)(&mut program, text.as_ptr(), null(), 0, null(), null()))?;
            let status = (nvrtc.compile)(program, options.len() as c_int, options.as_ptr());
            let image = match nvrtc.check("nvrtcCompileProgram", status) {
                Ok(()) => nvrtc.read(program, product),
                Err(failure) => nvrtc.read(program, &nvrtc.log).and_then(|log| {
                    let log = String::from_utf8_lossy(&log);
                    Err(error!(Runtime, "{failure}:\n{}", log.trim_end_matches('\0')))
                }),
            };
            (nvrtc.destroy)(&mut program);
            image
        }
    }
}

impl Nvrtc {
    fn load(major: c_int) -> Option<Self> {
        type Query = unsafe extern "C" fn(*mut c_int) -> c_int;
        let library = Library::find(&format!("libnvrtc.so.{major}"))?;
        // SAFETY: the types are those of nvrtc.h, and each pointer has room for what the call writes.
        unsafe {
            let get_version: unsafe extern "C" fn(*mut c_int, *mut c_int) -> c_int =
                library.function("nvrtcVersion")?;
            let (mut major, mut minor, mut count) = (0, 0, 0);
            get_version(&mut major, &mut minor);
            library.function::<Query>("nvrtcGetNumSupportedArchs")?(&mut count);
            let mut architectures = vec![0; count as usize];
            library.function::<Query>("nvrtcGetSupportedArchs")?(architectures.as_mut_ptr());
            // NVRTC opens this by its bare name, which fails outside the loader's path unless it is loaded already.
            Library::open(
                &folder_of(get_version as *const c_void)?.join(format!("libnvrtc-builtins.so.{major}.{minor}")),
            );
            let product =
                |name, size, copy| Some(Product { name, size: library.function(size)?, copy: library.function(copy)? });
            Some(Self {
                version: [major, minor],
                architectures,
                create: library.function("nvrtcCreateProgram")?,
                compile: library.function("nvrtcCompileProgram")?,
                destroy: library.function("nvrtcDestroyProgram")?,
                describe: library.function("nvrtcGetErrorString")?,
                log: product("nvrtcGetProgramLog", "nvrtcGetProgramLogSize", "nvrtcGetProgramLog")?,
                cubin: product("nvrtcGetCUBIN", "nvrtcGetCUBINSize", "nvrtcGetCUBIN")?,
                ptx: product("nvrtcGetPTX", "nvrtcGetPTXSize", "nvrtcGetPTX")?,
            })
        }
    }

    fn check(&self, call: &str, status: c_int) -> Result<()> {
        // SAFETY: NVRTC has a static string for every number.
        let description = unsafe { CStr::from_ptr((self.describe)(status)) };
        ensure!(status == 0, Runtime, "{call} failed with {}", description.to_string_lossy());
        Ok(())
    }

    /// # Safety
    /// `program` is live.
    unsafe fn read(&self, program: Program, product: &Product) -> Result<Vec<u8>> {
        let mut size = 0;
        // SAFETY: the bytes are as many as NVRTC asks for.
        unsafe {
            self.check(product.name, (product.size)(program, &mut size))?;
            let mut bytes = vec![0; size];
            self.check(product.name, (product.copy)(program, bytes.as_mut_ptr()))?;
            Ok(bytes)
        }
    }
}

pub fn c_string(text: &str) -> Result<CString> {
    CString::new(text).map_err(|_| error!(Internal, "a kernel's text holds a NUL"))
}
