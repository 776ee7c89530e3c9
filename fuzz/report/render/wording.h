// The phrases that the terminal, the page and the XML share. Free each `char *`.
#pragma once

#include "fuzz/report/findings/finding.h"

// Valid UTF-8 in which control characters, but for newlines and tabs, are spelled out as \x1B.
char *wording_printable(const char *text);

// Short phrases come by value, so that they need no freeing: wording_count(1234).text is "1,234".
typedef struct {
    char text[64];
} phrase;

phrase wording_count(int64_t count);
phrase wording_counted(int64_t count, const char *noun); // "1 trial", "2 trials"
phrase wording_seconds(double seconds);                  // "0.09 s", "12 min 5 s"
phrase wording_microseconds(double time);                // "12.5 us", "3.20 ms"

// "violates the specification", or what stands for it at level `expected`.
const char *wording_level(const finding *shown);

// The rule that was broken with its section, and its label, which at level `expected` is no
// "Clause".
char *wording_clause(const finding *shown);
const char *wording_clause_label(const finding *shown);

// The bug's id and description; "" for a new finding.
char *wording_known_bug(const finding *shown);

// "platform, compiled, suspend"
char *wording_context(const finding *shown);

// "21.0.10 with -Xint"
char *wording_jvm(const finding *shown);

// What a finding that did not come back in a fresh JVM says of itself; NULL for any other.
const char *wording_unconfirmed(const finding *shown);

// "21.0.10 (JDK-8340698), 25.0.2 (new)"; the labels are left out where all are the same.
char *wording_jdks(const finding *shown);

char *wording_replay_command(const finding *shown);

phrase wording_date(const char *iso); // "2027-01-04 13:18 UTC"

// "new", "known", or what a comparison has said.
const char *wording_standing(const finding *shown);

// "12 of 300, 4.0% (2.3% to 6.9%)" on one side; "" without a comparison.
char *wording_rate(const finding *shown, build_side side);

// "" unless only earlier runs of its folder have seen the finding.
char *wording_earlier_run(const finding *shown);

// "21.0.10+7-LTS, Eclipse Adoptium, release, libjvm 9ae0daaf"
char *wording_build(const json_t *build);

// "120 NONE, 3 OPAQUE_FRAME"
char *wording_results(const json_t *counts);
