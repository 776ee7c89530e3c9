#include "fuzz/diagnose/export/parts.h"

const char agent_parts[] = {
#embed "parts/agent.txt" suffix(, 0)
};

const char java_parts[] = {
#embed "parts/java.txt" suffix(, 0)
};

const char check_parts[] = {
#embed "parts/checks.txt" suffix(, 0)
};

const char pauses_header[] = {
#embed "parts/pauses.h" suffix(, 0)
};

const char script_arguments[] = {
#embed "parts/arguments.sh" suffix(, 0)
};

const char script_of_source[] = {
#embed "parts/source.sh" suffix(, 0)
};

const char script_of_bundle[] = {
#embed "parts/bundle.sh" suffix(, 0)
};
