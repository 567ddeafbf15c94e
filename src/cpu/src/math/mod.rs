//! Elementary and special functions, written so that loops over them vectorize.
