//! The C interface: exports, handles and the device registry.
