/* A library that lends a driver's name to the linker. It is never loaded. */
#ifdef _WIN32
__declspec(dllexport)
#endif
void DRIVER_FUNCTION(void) {}
