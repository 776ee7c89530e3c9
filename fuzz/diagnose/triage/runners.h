// The lines with which Maven, Gradle and JUnit's own runner announce a test that failed.
#pragma once

// "some.Class.method" if the line is one of those, and otherwise NULL. Free it.
char *runners_failed_test(const char *text);
