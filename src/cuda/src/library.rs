//! Finds NVIDIA's libraries, which toolkits and Python wheels install where the loader does not look.

use std::env;
use std::ffi::c_void;
use std::mem::ManuallyDrop;
use std::path::{Path, PathBuf};

/// A shared library that stays loaded. Once it is, the loader finds it by its SONAME too.
pub struct Library(ManuallyDrop<libloading::Library>);

impl Library {
    /// Opens `file`, such as `libnvrtc.so.13`, from the first of these that has it: the folder of our own library,
    /// the loader's search path, a CUDA toolkit or conda environment, NVIDIA's Python wheels.
    pub fn find(file: &str) -> Option<Self> {
        let open_in = |folder: PathBuf| folder.is_absolute().then(|| Self::open(&folder.join(file))).flatten();
        let own = folder_of(Self::find as *const c_void);
        (own.clone().and_then(open_in))
            .or_else(|| Self::open(Path::new(file)))
            .or_else(|| toolkit_folders().find_map(open_in))
            .or_else(|| wheel_folders(own.as_deref()).find_map(open_in))
    }

    /// The file is named as on Linux.
    pub fn open(path: &Path) -> Option<Self> {
        let dll = dll_name(path.file_name()?.to_str()?).filter(|_| cfg!(windows));
        let path = dll.map_or(path.into(), |name| path.with_file_name(name));
        load(&path).ok().map(|library| Self(ManuallyDrop::new(library)))
    }

    /// # Safety
    /// `F` is the type of a pointer to the function called `name`.
    pub unsafe fn function<F: Copy>(&self, name: &str) -> Option<F> {
        // SAFETY: the library is never closed, and the caller vouches for the type.
        unsafe { self.0.get(name) }.ok().map(|symbol| *symbol)
    }
}

#[cfg(unix)]
fn load(path: &Path) -> Result<libloading::Library, libloading::Error> {
    // SAFETY: NVIDIA's libraries may be loaded at any time.
    unsafe { libloading::Library::new(path) }
}

/// What a DLL in a given folder needs is looked for there.
#[cfg(windows)]
fn load(path: &Path) -> Result<libloading::Library, libloading::Error> {
    use libloading::os::windows::{LOAD_WITH_ALTERED_SEARCH_PATH, Library};
    // SAFETY: NVIDIA's libraries may be loaded at any time.
    unsafe { Library::load_with_flags(path, if path.is_absolute() { LOAD_WITH_ALTERED_SEARCH_PATH } else { 0 }) }
        .map(Into::into)
}

/// `libcublas.so.13` is `cublas64_13.dll`.
fn dll_name(file: &str) -> Option<String> {
    let (name, version) = file.strip_prefix("lib")?.split_once(".so.")?;
    Some(format!("{name}64_{}{}.dll", version.replace('.', ""), if name == "nvrtc" { "0_0" } else { "" }))
}

/// The folder of the loaded file that holds `code`.
#[cfg(unix)]
pub fn folder_of(code: *const c_void) -> Option<PathBuf> {
    use std::os::unix::ffi::OsStrExt;
    let mut info = std::mem::MaybeUninit::<libc::Dl_info>::uninit();
    // SAFETY: `dladdr` takes any address. On success it fills `info`, whose name lasts while the file is loaded.
    let file = unsafe {
        (libc::dladdr(code, info.as_mut_ptr()) != 0).then(|| std::ffi::CStr::from_ptr(info.assume_init().dli_fname))?
    };
    Path::new(std::ffi::OsStr::from_bytes(file.to_bytes())).parent().map(Path::to_owned)
}

#[cfg(windows)]
pub fn folder_of(code: *const c_void) -> Option<PathBuf> {
    use std::os::windows::ffi::OsStringExt;

    use windows_sys::Win32::System::LibraryLoader::*;
    let (mut module, mut name) = (std::ptr::null_mut(), [0; 1024]);
    let flags = GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT;
    // SAFETY: with these flags any address will do, and the name has room for as much as is asked for.
    let len = unsafe {
        (GetModuleHandleExW(flags, code.cast(), &mut module) != 0)
            .then(|| GetModuleFileNameW(module, name.as_mut_ptr(), name.len() as u32))?
    };
    Path::new(&std::ffi::OsString::from_wide(&name[..len as usize])).parent().map(Path::to_owned)
}

fn toolkit_folders() -> impl Iterator<Item = PathBuf> {
    let named = ["CUDA_PATH", "CUDA_HOME", "CONDA_PREFIX"].into_iter().filter_map(env::var_os).map(PathBuf::from);
    let roots = named.chain(entries(Path::new("/usr/local"), "cuda"));
    roots.flat_map(|root| ["lib64", "lib", "bin/x64", "bin", "Library/bin"].map(|folder| within(&root, folder)))
}

/// The wheels beside our own, then those of the running Python, the active environment, the user and the `PATH`.
fn wheel_folders(own: Option<&Path>) -> impl Iterator<Item = PathBuf> {
    const PACKAGES: [&str; 2] = ["site-packages", "dist-packages"];
    let variable = |name| env::var_os(name).map(PathBuf::from);
    let running = env::args_os().next().and_then(|program| Some(Path::new(&program).parent()?.parent()?.to_owned()));
    let user = variable("HOME").map(|home| home.join(".local"));
    let path = env::var_os("PATH").unwrap_or_default();
    let on_path: Vec<_> = env::split_paths(&path).filter_map(|bin| bin.parent().map(Path::to_owned)).collect();
    let prefixes = [running, variable("VIRTUAL_ENV"), variable("CONDA_PREFIX"), user].into_iter().flatten();

    let holding_ours = own.and_then(|own| own.ancestors().find(|up| PACKAGES.iter().any(|name| up.ends_with(name))));
    let pythons = prefixes.chain(on_path).flat_map(|prefix| match cfg!(windows) {
        true => vec![prefix.join("Lib")],
        false => entries(&prefix.join("lib"), "python3"),
    });
    let sites = holding_ours.map(Path::to_owned).into_iter();
    sites
        .chain(pythons.flat_map(|python| PACKAGES.map(|name| python.join(name))))
        .flat_map(|site| entries(&site.join("nvidia"), ""))
        .flat_map(|wheel| ["lib", "bin/x86_64", "bin"].map(|folder| within(&wheel, folder)))
}

/// Windows' loader takes only its own separator.
fn within(root: &Path, folder: &str) -> PathBuf {
    root.iter().chain(Path::new(folder)).collect()
}

fn entries(folder: &Path, prefix: &str) -> Vec<PathBuf> {
    let all = folder.read_dir().into_iter().flatten().flatten();
    let mut paths: Vec<_> = all
        .filter(|entry| entry.file_name().as_encoded_bytes().starts_with(prefix.as_bytes()))
        .map(|entry| entry.path())
        .collect();
    paths.sort();
    paths
}
