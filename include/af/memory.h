/* Memory managers of the caller's own. */
#pragma once

#include <af/defines.h>

#include <af/c/memory.h>
