// An export for a finding that has no source form: the built harness and the plan.
#pragma once

#include "fuzz/diagnose/export/export.h"

bool bundle_add_files(GHashTable *files, const export_request *request, GError **error);
