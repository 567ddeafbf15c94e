/* All that differs between the libraries: the backends on offer, as a mask of af_backend values. */
const unsigned ferrofire_backends = FERROFIRE_BACKENDS;
