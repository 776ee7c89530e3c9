// report.html: one page with no script, which loads nothing.
#pragma once

#include "fuzz/findings/folder.h"

// `findings` are in full, the new ones first.
void page_append(GString *html, const output_folder *folder, const json_t *summary,
                 const json_t *findings);
