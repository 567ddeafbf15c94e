/* Mathematical constants. */
#pragma once

#include <af/defines.h>

#ifdef __cplusplus
namespace af {

extern AFAPI const double NaN;
extern AFAPI const double Inf;
extern AFAPI const double Pi;

}  // namespace af
#endif
