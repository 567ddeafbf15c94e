#include <af/backend.h>

#include "call.hpp"

namespace af {

void setBackend(Backend bknd) { call(af_set_backend, bknd); }
Backend getActiveBackend() { return query(af_get_active_backend); }
unsigned getBackendCount() { return query(af_get_backend_count); }
int getAvailableBackends() { return query(af_get_available_backends); }
Backend getBackendId(const array &in) { return query(af_get_backend_id, in); }
int getDeviceId(const array &in) { return query(af_get_device_id, in); }

}  // namespace af
