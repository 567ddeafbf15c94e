//! Arrays as text and as files.
