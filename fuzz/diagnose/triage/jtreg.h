// The lines with which jtreg frames a test, in a .jtr file and on the console.
#pragma once

typedef enum {
    JTREG_OTHER,
    JTREG_FILE,           // a .jtr file starts
    JTREG_NAME,           // it names its test
    JTREG_TEST,           // a test starts on the console; the value is its name
    JTREG_STATUS,         // the verdict, ahead of the output: "Failed. ..."
    JTREG_VERDICT,        // the verdict, which ends the test
    JTREG_ACTION_STARTS,  // the value is the action's verdict
    JTREG_ACTION_PASSED,  // after the action's output
    JTREG_PASSED_BRIEFLY, // all that a summary says of a test; the value is its name
    JTREG_FAILED_BRIEFLY,
    JTREG_SOME_FAILED, // the totals
} jtreg_mark;

// What the line marks. `*value` is set to a part of it.
jtreg_mark jtreg_mark_of(const char *text, bool in_file, const char **value);

// Undoes the escapes of a .jtr file, in place.
void jtreg_unescape(char *text);
