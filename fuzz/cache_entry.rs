//! However an entry is changed, it gives the image that was written, or none.
#![no_main]

#[allow(dead_code)]
#[path = "../src/gpu/src/kernel/disk.rs"]
mod disk;

libfuzzer_sys::fuzz_target!(|input: (Vec<u8>, Vec<u8>, usize)| {
    let ((image, patch, at), folder) = (input, tempfile::tempdir().unwrap());
    let entry = disk::Entry::new(folder.path().into(), "compiler", "text", "bin");
    entry.write(|| Some(image.clone())).unwrap();
    let path = folder.path().read_dir().unwrap().next().unwrap().unwrap().path();
    let whole = std::fs::read(&path).unwrap();
    let changed = [&whole[..at % (whole.len() + 1)], &patch].concat();
    std::fs::write(&path, &changed).unwrap();
    assert_eq!(entry.read(), (changed == whole).then_some(image));
});
