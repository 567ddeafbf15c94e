//! Reading array files, none of whose numbers is trusted before it is checked against the file's length.

use std::fs::File;
use std::io::{BufReader, Read};
use std::path::Path;

use ferrofire_core::{Array, DType, DeviceRef, Error, Result, Shape, ensure, error};

use super::{DESCRIPTION, VERSION};
use crate::file::{read_elements, unreadable};

/// Walks a file from its first array to its last.
pub struct Reader<'a> {
    path: &'a Path,
    file: BufReader<File>,
    position: u64,
    len: u64,
    pub(super) count: u32,
}

/// What stands before an array's elements.
struct Header {
    has_key: bool,
    dtype: DType,
    shape: Shape,
}

impl<'a> Reader<'a> {
    pub fn open(path: &'a Path) -> Result<Self> {
        Self::new(path, File::open(path).map_err(|cause| unreadable(path, &cause))?)
    }

    pub(super) fn new(path: &'a Path, file: File) -> Result<Self> {
        let len = file.metadata().map_err(|cause| unreadable(path, &cause))?.len();
        let mut reader = Self { path, file: BufReader::new(file), position: 0, len, count: 0 };
        let [version] = reader.bytes()?;
        ensure!(version == VERSION, Argument, "filename is {path:?}, whose version is {version}, not {VERSION}");
        reader.count = reader.length()?;
        Ok(reader)
    }

    pub fn read_index(mut self, index: u32, device: DeviceRef) -> Result<Array> {
        ensure!(index < self.count, Argument, "index is {index}, but {:?} holds {} arrays", self.path, self.count);
        self.skip_arrays(index)?;
        let header = self.header(None)?;
        self.elements(&header, device)
    }

    /// The first array with this key.
    pub fn read_key(mut self, key: &[u8], device: DeviceRef) -> Result<Array> {
        match self.search(key)? {
            Some((_, header)) => self.elements(&header, device),
            None => Err(error!(InvalidArray, "key is \"{}\", which is not in {:?}", key.escape_ascii(), self.path)),
        }
    }

    /// The index of the first array with this key.
    pub fn find(mut self, key: &[u8]) -> Result<Option<u32>> {
        Ok(self.search(key)?.map(|(index, _)| index))
    }

    /// How many arrays there are, and where the last one ends.
    pub(super) fn measure(mut self) -> Result<(u32, u64)> {
        self.skip_arrays(self.count)?;
        Ok((self.count, self.position))
    }

    fn search(&mut self, key: &[u8]) -> Result<Option<(u32, Header)>> {
        for index in 0..self.count {
            let header = self.header(Some(key))?;
            if header.has_key {
                return Ok(Some((index, header)));
            }
            self.skip(header.bytes())?;
        }
        Ok(None)
    }

    fn skip_arrays(&mut self, count: u32) -> Result<()> {
        (0..count).try_for_each(|_| self.header(None).and_then(|header| self.skip(header.bytes())))
    }

    fn header(&mut self, wanted: Option<&[u8]>) -> Result<Header> {
        let (path, key_len) = (self.path, self.length()? as usize);
        let has_key = if wanted.is_some_and(|wanted| wanted.len() == key_len) {
            let mut key = vec![0; key_len];
            self.fill(&mut key)?;
            wanted == Some(&key)
        } else {
            self.skip(key_len as u64)?;
            false
        };
        let (declared, [code]) = (u64::from_le_bytes(self.bytes()?), self.bytes()?);
        let mut extents = [0; 4];
        for extent in &mut extents {
            *extent = i64::from_le_bytes(self.bytes()?);
        }
        let dtype = *DType::ALL.get(usize::from(code)).ok_or_else(|| corrupt(path, &format!("the type {code}")))?;
        // A negative extent becomes too large a one.
        let shape = Shape::new(&extents.map(|extent| extent as usize));
        let shape = shape.map_err(|_| corrupt(path, &format!("the dimensions {extents:?}")))?;
        let header = Header { has_key, dtype, shape };
        if declared != DESCRIPTION + header.bytes() {
            return Err(corrupt(path, &format!("{declared} bytes for {shape} of {dtype}")));
        }
        self.expect(header.bytes())?;
        Ok(header)
    }

    fn elements(&mut self, header: &Header, device: DeviceRef) -> Result<Array> {
        read_elements(device, header.dtype, header.shape, |piece| self.fill(piece))
    }

    fn length(&mut self) -> Result<u32> {
        let length = i32::from_le_bytes(self.bytes()?);
        length.try_into().map_err(|_| corrupt(self.path, &format!("the length {length}")))
    }

    fn bytes<const N: usize>(&mut self) -> Result<[u8; N]> {
        let mut bytes = [0; N];
        self.fill(&mut bytes).map(|()| bytes)
    }

    fn fill(&mut self, target: &mut [u8]) -> Result<()> {
        self.position = self.expect(target.len() as u64)?;
        self.file.read_exact(target).map_err(|cause| unreadable(self.path, &cause))
    }

    fn skip(&mut self, bytes: u64) -> Result<()> {
        self.position = self.expect(bytes)?;
        self.file.seek_relative(bytes as i64).map_err(|cause| unreadable(self.path, &cause))
    }

    /// Where the next `bytes` end, if the file has them.
    fn expect(&self, bytes: u64) -> Result<u64> {
        let (path, len, end) = (self.path, self.len, self.position + bytes);
        ensure!(end <= len, Argument, "filename is {path:?}, which has {len} bytes, but needs at least {end}");
        Ok(end)
    }
}

impl Header {
    fn bytes(&self) -> u64 {
        (self.shape.len() * self.dtype.size()) as u64
    }
}

fn corrupt(path: &Path, what: &str) -> Error {
    error!(Argument, "filename is {path:?}, which is corrupt: it declares {what}")
}
