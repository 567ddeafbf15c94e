#include <af/gfor.h>

#include "call.hpp"

namespace af {

static thread_local bool insideGfor = false;

bool gforGet() { return insideGfor; }
void gforSet(bool val) { insideGfor = val; }
bool gforToggle() { return insideGfor = !insideGfor; }

array batchFunc(const array &lhs, const array &rhs, batchFunc_t func) {
    if (insideGfor) refuse(AF_ERR_ARG, "batchFunc cannot be used inside gfor");
    if (!func) refuse(AF_ERR_ARG, "batchFunc: func is null");
    struct Batching {
        Batching() { insideGfor = true; }
        ~Batching() { insideGfor = false; }
    } batching;
    return func(lhs, rhs);
}

}  // namespace af
