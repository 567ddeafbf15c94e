//! Arguments as C passes them. Only C can make these types, so their contracts hold and exports can be safe.
//!
//! In the headers `Out<T>` is `T *`, `In<T>` is `const T *`, `Enum<T>` is `T`, `Flag` and `Byte` are `bool`, and `Text`
//! is `const char *`.

use std::ffi::{CStr, c_char, c_int};
use std::marker::PhantomData;
use std::path::PathBuf;

use ferrofire_core::{Array, Error, ErrorKind, Result, Shape, ensure, error};

use crate::af::defines::{af_array, dim_t};
use crate::handle::ARRAYS;
use crate::registry;

/// A pointer that is null or writable.
#[repr(transparent)]
pub struct Out<T>(*mut T);

impl<T> Clone for Out<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Out<T> {}

impl<T> Out<T> {
    pub fn is_null(self) -> bool {
        self.0.is_null()
    }

    pub fn require(self, name: &str) -> Result<Self> {
        non_null(name, self.0).map(Self)
    }

    /// Does nothing if the pointer is null.
    pub fn set(self, value: T) {
        if !self.is_null() {
            // SAFETY: the type's contract.
            unsafe { self.0.write_unaligned(value) }
        }
    }
}

impl Out<af_array> {
    /// The handle that the caller put there, for a function that may write into it. Null if the pointer is.
    pub fn get(self) -> af_array {
        // SAFETY: the type's contract. The value is only ever compared or looked up.
        if self.is_null() { std::ptr::null_mut() } else { unsafe { self.0.read_volatile() } }
    }
}

/// A pointer that is null or readable for the call.
#[repr(transparent)]
pub struct In<T>(*const T);

impl<T> In<T> {
    pub fn get(&self, name: &str) -> Result<&T> {
        // SAFETY: the type's contract.
        Ok(unsafe { &*non_null(name, self.0.cast_mut())? })
    }
}

/// A `bool`. Clients that declare no argument types pass an `int`, of which only the low byte counts.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct Flag(c_int);

impl Flag {
    pub fn get(self) -> bool {
        self.0 as u8 != 0
    }
}

/// A `bool` in a structure, which may hold any bits.
pub type Byte = u8;

/// Any integer, where a member of the C enumeration `T` is wanted.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct Enum<T>(pub c_int, PhantomData<T>);

/// A C enumeration, and what its members mean to us. [`meanings!`] implements it.
pub trait Meanings: Copy {
    type Meaning: Copy + 'static;
    const NAME: &str;
    const REFUSAL: ErrorKind;
    const MEANINGS: &[(c_int, Self::Meaning)];
}

impl<T: Meanings> Enum<T> {
    pub fn get(self, name: &str) -> Result<T::Meaning> {
        let found = T::MEANINGS.iter().find(|(code, _)| *code == self.0).map(|&(_, meaning)| meaning);
        found.ok_or_else(|| Error::new(T::REFUSAL, format!("{name} is {}, which is no valid {}", self.0, T::NAME)))
    }
}

/// `meanings!(af_source as bool, else Argument; afDevice => false, afHost => true)`
macro_rules! meanings {
    ($enum:ident as $meaning:ty, else $refusal:ident; $($member:ident => $value:expr),+ $(,)?) => {
        impl $crate::arg::Meanings for $enum {
            type Meaning = $meaning;
            const NAME: &str = stringify!($enum);
            const REFUSAL: ferrofire_core::ErrorKind = ferrofire_core::ErrorKind::$refusal;
            const MEANINGS: &[(std::ffi::c_int, $meaning)] = &[$(($enum::$member as std::ffi::c_int, $value)),+];
        }
    };
}
pub(crate) use meanings;

/// Null, or a string that ends in NUL and lasts for the call.
#[repr(transparent)]
pub struct Text(*const c_char);

impl Text {
    pub fn get(&self, name: &str) -> Result<&[u8]> {
        self.whole(name).map(CStr::to_bytes)
    }

    pub fn whole(&self, name: &str) -> Result<&CStr> {
        // SAFETY: the type's contract.
        Ok(unsafe { CStr::from_ptr(non_null(name, self.0.cast_mut())?) })
    }

    /// Text for people to read. Null is none.
    pub fn caption(&self) -> String {
        String::from_utf8_lossy(self.get("the text").unwrap_or_default()).into_owned()
    }

    pub fn path(&self, name: &str) -> Result<PathBuf> {
        self.get(name).map(crate::host::path_named)
    }
}

pub fn non_null<T>(name: &str, pointer: *mut T) -> Result<*mut T> {
    ensure!(!pointer.is_null(), Argument, "{name} is NULL");
    Ok(pointer)
}

/// # Safety
/// `pointer` is null or addresses `len` elements that outlive the result.
pub unsafe fn slice<'a, T>(name: &str, pointer: *const T, len: usize) -> Result<&'a [T]> {
    if len == 0 {
        return Ok(&[]);
    }
    // SAFETY: the caller's promise.
    Ok(unsafe { std::slice::from_raw_parts(non_null(name, pointer.cast_mut())?, len) })
}

/// # Safety
/// As for [`slice`], and the elements are writable.
pub unsafe fn slice_mut<'a, T>(name: &str, pointer: *mut T, len: usize) -> Result<&'a mut [T]> {
    if len == 0 {
        return Ok(&mut []);
    }
    // SAFETY: the caller's promise.
    Ok(unsafe { std::slice::from_raw_parts_mut(non_null(name, pointer)?, len) })
}

/// Up to four extents, each at least `least`. No extents make an empty shape.
///
/// # Safety
/// `dims` is null or addresses `ndims` elements.
pub unsafe fn shape(name: &str, ndims: u32, dims: *const dim_t, least: dim_t) -> Result<Shape> {
    ensure!(ndims <= 4, Argument, "{name} has {ndims} dimensions, but an array has at most 4");
    // SAFETY: the caller's promise.
    let dims = unsafe { slice(name, dims, ndims as usize)? };
    ensure!(dims.iter().all(|&extent| extent >= least), Size, "{name} is {dims:?}, but each must be at least {least}");
    let extents: smallvec::SmallVec<[usize; 4]> = dims.iter().map(|&extent| extent as usize).collect();
    if dims.is_empty() { Ok(Shape::EMPTY) } else { Shape::new(&extents) }
}

/// An array of the thread's backend, on whichever device it is: for a question about it, or a change to it.
pub fn held(name: &str, handle: af_array) -> Result<Array> {
    let array = ARRAYS.get(name, handle)?;
    check_backend(name, &array).map(|()| array)
}

pub fn check_backend(name: &str, array: &Array) -> Result<()> {
    let (own, active) = (array.device().info().backend, registry::backend());
    ensure!(own == active, WrongBackend, "{name} belongs to the {own} backend, but the active one is {active}");
    Ok(())
}

/// An input, on the thread's device.
pub fn array(name: &str, handle: af_array) -> Result<Array> {
    held(name, handle)?.on(registry::device()?)
}

/// An input for which ArrayFire counts NULL as a bad argument, not as a bad array.
pub fn required(name: &str, handle: af_array) -> Result<Array> {
    array(name, non_null(name, handle)?)
}

/// An input, on the device of the array that it will change.
pub fn array_beside(name: &str, handle: af_array, target: &Array) -> Result<Array> {
    held(name, handle)?.on(target.device())
}

/// A count, which C passes in a signed type.
pub fn count(name: &str, value: impl Into<i64>) -> Result<usize> {
    let value = value.into();
    usize::try_from(value).map_err(|_| error!(Argument, "{name} is {value}, but cannot be negative"))
}
