// The texts of the files in parts/.
#pragma once

extern const char agent_parts[];
extern const char java_parts[];
extern const char check_parts[];
extern const char pauses_header[];
extern const char script_arguments[];
extern const char script_of_source[];
extern const char script_of_bundle[];
