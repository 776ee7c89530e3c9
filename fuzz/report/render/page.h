// report.html: one page with no script, which loads nothing.
#pragma once

#include "fuzz/report/findings/folder.h"

void page_append(GString *html, const output_folder *folder, const run_summary *summary);
