// The callbacks of the controller's own environment.
#pragma once

void callbacks_install(void);
