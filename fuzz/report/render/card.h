// One finding on the page.
#pragma once

#include "fuzz/report/findings/finding.h"

// `folder` is the output folder, from which the JVM's output is quoted.
void card_append(GString *html, const char *folder, const finding *shown);

// A standing as wording_standing gives it; for "known", the bug's id.
void card_append_badge(GString *html, const char *standing, const char *bug);
