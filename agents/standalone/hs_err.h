// Compares the JVM's crash report with the signature of a crash.
#pragma once

#include <stdbool.h>

#define HS_ERR_FILE "hs_err.log"

// The report up to the end of its native frames, until the next call; "" where there is none.
const char *hs_err_head(void);

// Whether the head has the signature's signal or assertion, and all of its functions.
bool hs_err_shows_crash(const char *head, const char *signature);
