// The words of a plan. Each list is the one source of its enum, its names, `list` and the docs.
// Released names never change, because seeds carry them.
#pragma once

#include "fuzz/plan/format/behaviours.h"
#include "fuzz/plan/format/events.h"
#include "fuzz/plan/format/operations.h"
