#include "agents/standalone/pause_sites.h"

#include "agents/standalone/nm.h"
#include "agents/standalone/standalone.h"

#include <stdio.h>
#include <string.h>

static void add_site(void *context, nm_function function) {
    pause_table *table = context;
    if (strcmp(function.name, "VMError::report_and_die") == 0 &&
        table->crash_site_count < PAUSE_MAX_CRASH_SITES) {
        table->crash_sites[table->crash_site_count++] = (pause_site){.offset = function.offset};
    }
    for (uint16_t i = 0; i < the_plan.pause_count; i++) {
        if (strcmp(function.name, the_plan.pauses[i].symbol) == 0 &&
            table->rule_site_count < PAUSE_MAX_RULE_SITES) {
            table->rule_sites[table->rule_site_count++] =
                (pause_site){.offset = function.offset, .owner = i};
            table->counts[i].hits++;
        }
    }
}

static void read_sites(pause_table *table, const channel *shared) {
    nm_each(shared->libjvm, add_site, table);
    for (uint32_t i = 0; i < the_plan.pause_count; i++) {
        if (table->counts[i].hits == 0) {
            printf("Note: this JDK has no %s to pause at.\n", the_plan.pauses[i].symbol);
        }
    }
}

const char *pause_sites_fill(channel *shared) {
    static pause_table found;
    if (found.seed++ == 0) {
        read_sites(&found, shared);
    }
    if (found.crash_site_count == 0) {
        return "nm found no symbols of HotSpot's own in libjvm.so";
    }
    pause_table *table = &shared->pauses;
    table->seed = found.seed << 40;
    table->crash_site_count = found.crash_site_count;
    table->rule_site_count = found.rule_site_count;
    table->rule_count = shared->plan.pause_count;
    memcpy(table->crash_sites, found.crash_sites, sizeof found.crash_sites);
    memcpy(table->rule_sites, found.rule_sites, sizeof found.rule_sites);
    memcpy(table->rules, shared->plan.pauses, sizeof shared->plan.pauses);
    memset(table->counts, 0, sizeof table->counts);
    return shared->no_pauses[0] == '\0' ? NULL : shared->no_pauses;
}
