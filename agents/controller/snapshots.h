// Lets the driver ask any thread for its native stack.
#pragma once

void snapshots_offer(void);
