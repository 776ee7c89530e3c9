// What the tests of plans share.
#pragma once

#include "fuzz/plan/format/text.h"
#include "fuzz/testing/unit.h"

// It has every kind of line, as plan_text writes it.
static const char sample[] = "plan 2\n"
                             "jvm mode=c2 collector=g1 carriers=3 reserve=9 load=late\n"
                             "flags -Xbatch -Xmn2m\n"
                             "capabilities suspend frame_pop\n"
                             "late_capabilities tags\n"
                             "rounds 100\n"
                             "wild\n"
                             "exits\n"
                             "worker w0 platform does=tiny,throw laps=5 seed=7\n"
                             "worker w1 virtual does=park begins=reserved\n"
                             "setup\n"
                             "  enable FramePop all\n"
                             "controller\n"
                             "  suspend w0\n"
                             "  notify_frame_pop w1 2\n"
                             "  get_state c1\n"
                             "  await w1 1ms\n"
                             "on Breakpoint every=2\n"
                             "  suspend self\n"
                             "pause JvmtiExport::post_method_exit 100us one_in=2 role=target\n"
                             "pause JavaThread::exit 1ms nth=2 after=1 until=operation\n"
                             "warmup 100ms\n"
                             "expect frame-pop-delivered/top-frame/left-by-return with=returning\n";

static inline plan parsed(const char *text) {
    plan result;
    g_autoptr(GError) error = NULL;
    if (!plan_parse(text, &result, &error)) {
        fail_msg("%s in:\n%s", error->message, text);
    }
    return result;
}

static inline void assert_plan_is(const plan *actual, const char *expected) {
    g_autofree char *text = plan_text(actual);
    assert_string_equal(text, expected);
}
