// Events that come after they were switched off. A thread looks at the setting anew for each event,
// so one that follows a record of its own, made after the switch, was not already under way.
#include "fuzz/judge/check/judge.h"

// The switch that was off all the while, or NULL. One that was never on is env-isolated's affair.
static const model_switch *switched_off(const model *at, uint32_t since) {
    const record *event = at->now;
    const model_switch *own = &at->events[event->subject][event->code];
    const model_switch *all = &at->events[THREAD_ALL][event->code];
    bool is_watched =
        (event->code == EVENT_FIELD_ACCESS || event->code == EVENT_FIELD_MODIFICATION) &&
        !(event->marks & MARK_STRANGE);
    const model_switch *site = event->code == EVENT_BREAKPOINT ? &at->breakpoint
                               : is_watched                    ? &at->watches
                                                               : NULL;
    if ((own->ever_on || all->ever_on) && switch_off_since(own, since) &&
        switch_off_since(all, since)) {
        return own->since > all->since ? own : all;
    }
    return site != NULL && switch_off_since(site, since) ? site : NULL;
}

static void judge_event(const model *at, uint32_t since) {
    const record *event = at->now;
    const model_switch *off = switched_off(at, since);
    if (off != NULL) {
        bool is_cleared = off == &at->breakpoint || off == &at->watches;
        violate(
            at,
            (complaint){
                INVARIANT_EVENT_SILENCED,
                off->since,
                {event_rows[event->code].name, thread_kind(at, event->subject),
                 is_cleared ? "cleared" : "disabled"},
                "Once it is switched off, a thread sends at most the event that was under way."},
            "w%u sent %s, though it had run on since that was %s.", event->subject,
            event_rows[event->code].name, is_cleared ? "cleared" : "disabled");
    }
}

static bool switches_off(const record *entry) {
    return has_succeeded(entry, OP_DISABLE) || has_succeeded(entry, OP_CLEAR_BREAKPOINT) ||
           has_succeeded(entry, OP_CLEAR_WATCH);
}

void check_silence(const checked_trial *trial) {
    model at;
    for (model_start(&at, trial); trial->events != 0 && model_next(&at);) {
        const record *entry = at.now;
        if (switches_off(entry)) {
            count_judgement(&at, INVARIANT_EVENT_SILENCED, NULL);
        } else if (entry->kind == RECORD_EVENT && is_about_worker(entry) &&
                   is_own_event(entry, entry->code)) {
            judge_event(&at, at.threads[entry->subject].last_own_record);
        }
    }
}
