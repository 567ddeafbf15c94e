# Joins a module of src/capi/src/af into one file for cbindgen, with the types of arg.rs as C sees them.
/^\/\/!/d
/^(pub )?mod [a-z_0-9]+;/d
s/-> Enum<([^<>]*)>/-> \1/
/^ *(pub (unsafe )?extern "C" fn |pub [A-Za-z_]+: |(r#)?[A-Za-z_0-9]+: )/ {
    s/: Out<([^<>]*)>/: *mut \1/g
    s/: In<([^<>]*)>/: *const \1/g
    s/: Enum<([^<>]*)>/: \1/g
    s/: (Flag|Byte)([,)])/: bool\2/g
    s/: Text([,)])/: *const c_char\1/g
}
