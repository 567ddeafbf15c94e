//! Arrays, memory, the lazy graph, and what a device must provide.
