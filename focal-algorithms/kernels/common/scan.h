// Chooses the `scan_tile` and the `Workspace` of this path.
#pragma once

#include "shape.h"
#include "fold.h"
#include "sink.h"

#if FOCAL_PATH == SERIAL
#include "../serial/scan.h"
#else
#include "../group/scan.h"
#endif
