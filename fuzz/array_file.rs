//! Whatever a file holds, reading it gives no more than it has, and an array that is appended can be read back.
#![no_main]

use ferrofire_io::archive::{Reader, append};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (file, device) = (tempfile::NamedTempFile::new().unwrap(), ferrofire_cpu::device());
    let open = || Reader::open(file.path());
    std::fs::write(&file, bytes).unwrap();
    _ = open().and_then(|reader| reader.read_key(b"a", device));
    let Ok(array) = open().and_then(|reader| reader.read_index(1, device)) else { return };
    assert!(array.bytes() < bytes.len());
    if let Ok(index) = append(file.path(), b"again", &array) {
        let again = open().unwrap().read_index(index, device).unwrap();
        assert_eq!(again.to_bytes().unwrap(), array.to_bytes().unwrap());
    }
});
