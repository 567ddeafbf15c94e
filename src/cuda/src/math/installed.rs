//! Which of NVIDIA's libraries are installed, in versions that suit the driver and each other.

use std::ffi::c_int;
use std::sync::OnceLock;

use crate::library::{Library, folder_of};
use crate::nvrtc::MAJOR_VERSIONS;

/// A library, and the major version of the toolkit that it belongs to.
type Found = Option<(Library, c_int)>;

/// Each is sought when it is first asked for.
#[derive(Default)]
pub struct Installed {
    /// The toolkits to look in, best first. None if `AF_CUDA_MATH_LIBRARIES` is 0.
    majors: Vec<c_int>,
    found: [OnceLock<Found>; 4],
}

impl Installed {
    /// NVRTC's toolkit comes first, but pip may have brought that alone.
    pub fn new(nvrtc: c_int, driver: c_int) -> Self {
        let is_wanted = std::env::var_os("AF_CUDA_MATH_LIBRARIES").is_none_or(|value| value != "0");
        // An older NVRTC under a newer driver may mean a device that the newer toolkit has dropped, so it goes first.
        let others = MAJOR_VERSIONS.into_iter().filter(|&major| major != nvrtc && major <= driver);
        Self { majors: [nvrtc].into_iter().chain(others).filter(|_| is_wanted).collect(), ..Self::default() }
    }

    fn seek(&self, slot: usize, open: impl Fn(c_int) -> Option<Library>) -> Option<&(Library, c_int)> {
        self.found[slot].get_or_init(|| self.majors.iter().find_map(|&major| Some((open(major)?, major)))).as_ref()
    }

    pub fn cublas(&self) -> Option<&(Library, c_int)> {
        self.seek(0, blas)
    }

    /// Its version is one behind its toolkit's, as is cuSOLVER's.
    pub fn cufft(&self) -> Option<&(Library, c_int)> {
        self.seek(1, |major| {
            Library::find(&format!("libnvJitLink.so.{major}"));
            Library::find(&format!("libcufft.so.{}", major - 1))
        })
    }

    /// What it needs is opened first, since that may lie where the loader does not look.
    pub fn cusolver(&self) -> Option<&(Library, c_int)> {
        self.seek(2, |major| {
            blas(major)?;
            Library::find(&format!("libnvJitLink.so.{major}"));
            Library::find("libcusparse.so.12");
            Library::find(&format!("libcusolver.so.{}", major - 1))
        })
    }

    /// It has one name under every toolkit. It opens that one's cuBLAS and its own parts by name alone, and ends the
    /// process if it cannot. The parts must be of one release, though the program may have loaded another than we would.
    pub fn cudnn(&self) -> Option<&(Library, c_int)> {
        self.seek(3, |major| {
            let library = Library::find("libcudnn.so.9")?;
            cudnn_part(&library, "graph")?;
            // SAFETY: the type is that of cudnn_graph.h.
            let runtime = unsafe { library.function::<unsafe extern "C" fn() -> usize>("cudnnGetCudartVersion")?() };
            (runtime / 1000 == major as usize).then(|| blas(major))??;
            cudnn_part(&library, "ops").and_then(|_| cudnn_part(&library, "cnn")).map(|_| library)
        })
    }

    pub fn describe(&self) -> String {
        let all = [
            ("cuBLAS", self.cublas()),
            ("cuFFT", self.cufft()),
            ("cuSOLVER", self.cusolver()),
            ("cuDNN", self.cudnn()),
        ];
        let state =
            |found: Option<&(_, c_int)>| found.map_or("absent".into(), |(_, major)| format!("for CUDA {major}"));
        all.map(|(name, found)| format!("{name} {}", state(found))).join(", ")
    }
}

fn blas(major: c_int) -> Option<Library> {
    Library::find(&format!("libcublasLt.so.{major}"));
    Library::find(&format!("libcublas.so.{major}"))
}

pub fn cudnn_part(cudnn: &Library, name: &str) -> Option<Library> {
    // SAFETY: the address is not called.
    let folder = folder_of(unsafe { cudnn.function("cudnnGetVersion") }?)?;
    Library::open(&folder.join(format!("libcudnn_{name}.so.9")))
}
