// An attached thread that enters and leaves the shared monitor on request.
#pragma once

#include <stdint.h>

// False where a suspended thread owns the monitor, or the bystander takes longer than this.
bool bystander_passes(uint64_t time);

// HotSpot delays its exit by 300 ms for an attached thread that stays in native code.
void bystander_dismiss(void);
