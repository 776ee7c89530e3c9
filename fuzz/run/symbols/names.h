// From a linker's symbol to the name that plans use.
#pragma once

// The qualified name without return type, template arguments, parameters, clone suffix or spaces:
// "JvmtiExport::post_single_step". Free it.
char *names_of_symbol(const char *symbol);
