#include "fuzz/report/describe/narrate.h"

#include "fuzz/judge/check/judge.h"
#include "fuzz/plan/format/names.h"

#include <inttypes.h>
#include <string.h>

static const struct {
    const char *text;
    bool has_value;
} notes[NOTE_COUNT] = {
#define AS_ROW(ID, text, has_value) {text, has_value},
    NOTES(AS_ROW)
#undef AS_ROW
};

void narrate_actor(GString *text, const plan *of, uint8_t actor) {
    if (actor < MAX_WORKERS) {
        g_string_append_printf(text, "w%u (%s)", actor, kind_names[of->workers[actor].is_virtual]);
    } else if (actor < FIRST_CONTROLLER) {
        g_string_append_printf(text, "%s (carrier)", thread_names[actor]);
    } else if (actor < ACTOR_COORDINATOR) {
        g_string_append_printf(text, "controller %d", actor - FIRST_CONTROLLER + 1);
    } else {
        g_string_append(text, actor == ACTOR_COORDINATOR ? "main" : "VM thread");
    }
}

static void append_frame(GString *text, const char *lead, const trial_evidence *evidence,
                         const record *entry) {
    const method_info *method = &evidence->methods->entries[entry->method];
    if (entry->method == 0) {
        return;
    }
    g_autofree char *name =
        g_utf8_make_valid(method->name, (gssize)strnlen(method->name, MAX_METHOD_NAME));
    g_string_append_printf(text, "%s%s", lead, *name == '\0' ? "?" : name);
    if (entry->kind != RECORD_EVENT || entry->code == EVENT_SINGLE_STEP ||
        entry->code == EVENT_BREAKPOINT) {
        g_string_append_printf(text, entry->location < 0 ? " (native)" : ":%d", entry->location);
    }
    if (entry->height != 0) {
        g_string_append_printf(text, " at height %u", entry->height);
    }
}

static void append_call(GString *text, const trial_evidence *evidence, const record *call) {
    const operation_row *row = &operation_rows[call->code];
    g_string_append(text, row->name);
    if (row->traits & TAKES_EVENT) {
        g_string_append_printf(text, " %s", event_names[call->value]);
    }
    if (call->subject != THREAD_NONE) {
        g_string_append_printf(text, " %s",
                               call->subject == call->actor ? "self" : thread_names[call->subject]);
    }
    if (call->code == OP_NOTIFY_FRAME_POP || call->code == OP_GET_LOCATION) {
        g_string_append_printf(text, " %" PRIu64, call->value);
    } else if (call->code == OP_STOP) {
        g_string_append_printf(text, " with stop %" PRIu64, call->value);
    }
    if (call->kind == RECORD_RETURN && call->code == OP_ADOPT) {
        g_string_append(text,
                        call->marks & MARK_YES ? ": it shows SUSPENDED" : ": not suspended yet");
    } else if (call->kind == RECORD_RETURN) {
        g_string_append_printf(text, " = %s", result_name(call->result));
    }
    if (call->kind == RECORD_RETURN && (call->code == OP_GET_STATE || call->code == OP_STOP)) {
        g_string_append_printf(text, ", state %s", state_name(call->state).text);
    }
    if (call->kind == RECORD_RETURN && call->code == OP_ATTACH_FAILING) {
        g_string_append_printf(text, ", agent gave %d, library %s", call->agent_result,
                               call->marks & MARK_YES ? "mapped" : "gone");
    }
    append_frame(text, call->code == OP_GET_STACK ? ", top " : ", on ", evidence, call);
}

static void append_event(GString *text, const trial_evidence *evidence, const record *event) {
    g_string_append(text, event_names[event->code]);
    append_frame(text, " ", evidence, event);
    g_string_append(text, event->marks & MARK_BY_EXCEPTION ? " by exception" : "");
    g_string_append(text, event->marks & MARK_GATE ? " in the gate's environment" : "");
    g_string_append(text, event->marks & MARK_CYCLED ? " in a short-lived environment" : "");
}

static void append_note(GString *text, const record *note) {
    if (note->subject < THREAD_COUNT && note->subject != note->actor) {
        g_string_append_printf(text, "%s ", thread_names[note->subject]);
    }
    g_string_append(text, notes[note->code].text);
    if (note->code == NOTE_ACTION_BEGINS) {
        g_string_append_printf(text, " %s", action_row_of(note->action).words);
    } else if (note->code == NOTE_ANSWER) {
        g_string_append_printf(text, " %s%s%s = %s, %u for %u", function_name(note->function),
                               note->aspect == ASPECT_WHOLE ? "" : " for ",
                               aspect_name(note->aspect), result_name(note->result),
                               (unsigned)note->value, note->right_answer);
    } else if (note->code == NOTE_STUCK) {
        g_string_append_printf(text, " %s", state_name(note->state).text);
    } else if (notes[note->code].has_value) {
        g_string_append_printf(text, note->value > UINT32_MAX ? " %#" PRIx64 : " %" PRIu64,
                               note->value);
    }
    if (note->code == NOTE_BOX_HELD) {
        g_string_append(text, note->marks & MARK_YES ? "; reported" : "; not reported");
    }
}

void narrate_record(GString *text, const trial_evidence *evidence, const record *entry) {
    if (entry->kind == RECORD_EVENT) {
        append_event(text, evidence, entry);
    } else if (entry->kind == RECORD_NOTE) {
        append_note(text, entry);
    } else {
        append_call(text, evidence, entry);
    }
    if (entry->lap != 0 && !is_record(entry, RECORD_NOTE, NOTE_LAP)) {
        g_string_append_printf(text, ", lap %u", entry->lap);
    }
}

char *narrate_trace(const trial_evidence *evidence, uint32_t record_count, const violation *found) {
    enum {
        HEAD = 200,
        AROUND = 600
    };
    GString *text = g_string_new(
        "# index, microseconds, thread, what happened; > begins a call and < ends it\n");
    const trace_slot *slots = evidence->trace->slots;
    bool skipping = false;
    for (uint32_t i = 0; i < record_count; i++) {
        bool shown = i < HEAD || ABS((int64_t)i - found->cause) < AROUND ||
                     ABS((int64_t)i - found->proof) < AROUND;
        g_string_append(text, !shown && !skipping ? "...\n" : "");
        skipping = !shown;
        if (shown) {
            const record *entry = &slots[i].entry;
            g_autoptr(GString) actor = g_string_new(NULL);
            narrate_actor(actor, evidence->plan, entry->actor);
            g_string_append_printf(text, "%6u %10.1f  %-14s %c ", i,
                                   (double)(int64_t)(entry->time - slots[0].entry.time) / 1e3,
                                   actor->str, "><  "[entry->kind]);
            narrate_record(text, evidence, entry);
            g_string_append(text, i == found->proof   ? "   <== violation\n"
                                  : i == found->cause ? "   <== cause\n"
                                                      : "\n");
        }
    }
    return g_string_free(text, false);
}
