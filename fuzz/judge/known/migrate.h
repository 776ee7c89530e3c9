// Reads the lines of format 1, which have no `needs=`. No other code knows of them.
#pragma once

#include "fuzz/judge/known/line.h"

// Gives the line the context that its signature implies. One that is too broad excuses nothing.
void migrate_known_line(known_line *line);
