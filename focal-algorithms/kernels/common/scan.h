// Chooses the `scan_tile` and the `Workspace` of this path.
#pragma once

#include "shape.h"
#include "source.h"
#include "sink.h"

#if FOCAL_PATH == SERIAL
#include "../serial/scan.h"
#else
#include "../group/scan.h"
#endif
