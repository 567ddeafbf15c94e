/* An empty library that lends a driver's SONAME to the linker. It is never loaded. */
typedef int nothing;
