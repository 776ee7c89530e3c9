// The environment variables that tools/afl.sh sets for the job and for the mutator in afl-fuzz.
#pragma once

// A file in which the job lists pauses, one a line, that are aimed at the plan that ran last.
#define AIMS_FILE_VARIABLE "JVMTI_FUZZ_AFL_AIMS"

// The name of the target whose weights the mutator follows.
#define TARGET_VARIABLE "JVMTI_FUZZ_AFL_TARGET"
