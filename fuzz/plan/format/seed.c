#include "fuzz/plan/format/seed.h"

#include "fuzz/plan/format/text.h"

#include <string.h>
#include <zlib.h>

static const char prefix[] = "jf1-";

// Part of format 1: a change to it would break every released seed. Common text comes last.
static const char dictionary[] =
    "vm-crash/SIGSEGV/vm-hang/legal-result/stack-well-formed/suspend-no-new-step/monitor-progress/"
    "resume-progress/heap-sees-live-locals/heap-sees-virtual-locals/attach-failure-unmaps"
    "early-return-value/frame-pop-exception-flag/frame-pop-disabled-consumed"
    "\npause JvmtiEventControllerPrivate::JvmtiEnvBase::JvmtiVTMSTransitionDisabler::JavaThread::"
    "HandshakeState::JvmtiThreadState::JvmtiExport::post_ one_in= nth= role=controller"
    " role=target after=1 until=operation"
    "\nflags -Xbatch -XX:CompileThreshold=200 -XX:CompileThresholdScaling=0.05 -XX:-Inline"
    " -XX:-DoEscapeAnalysis -XX:-UseOnStackReplacement -XX:-UseCompressedOops -Xmn2m"
    " -XX:+StartAttachListener -Xcheck:jni\nlate_capabilities tags\nwild\nexits"
    "\n  attach_failing\n  attach_static\n  attach_thread\n  cycle_env \n  raw_monitor "
    "\n  follow_references\n  iterate_heap\n  tag_object\n  get_tagged\n  force_gc\n  upcall"
    "\n  stop w0\n  interrupt w1\n  pop_frame self\n  early_return self\n  get_local w0 0"
    "\n  set_local w1 0\n  set_breakpoint\n  clear_breakpoint\n  get_state w0\n  get_stack w1"
    "\n  get_frame_count \n  get_location \n  get_stack_list all\n  get_all_stacks\n  get_info "
    "\n  get_owned_monitors \n  get_contended \n  get_monitor_usage\n  set_storage "
    "\n  step_gate w0 \n  check_monitor\n  adopt w0 \n  start w1\n  suspend_list\n  resume_list"
    "\n  suspend_virtual 0\n  resume_virtual\n  clear_frame_pops w0\non Hook\n  suspend self"
    "\non Breakpoint every= ExceptionCatch FieldModification MonitorContendedEntered"
    " MonitorWaited SampledObjectAlloc ObjectFree VMDeath VirtualThreadStart VirtualThreadEnd"
    " VirtualThreadMount VirtualThreadUnmount\n  disable MethodEntry all\n  enable MethodExit w1"
    "\n  enable SingleStep w2\n  disable FramePop w1"
    " collector=shenandoah collector=parallel mode=tiered collector=g1 mode=c1 mode=c2 carriers="
    " reserve= load=late begins=parked begins=unstarted begins=reserved laps="
    " does=tiny,deep,throw,finally,native,allocate,hook,debuggee,scalar,monitor,wait,long_wait,"
    "notify,park,sleep,yield,pinned,lock,spawn,inspect,stack_trace,scenario"
    "\nworker w3 virtual does=\nworker w2 platform does=\nworker w1 virtual does= seed="
    "\ncapabilities suspend frame_pop single_step breakpoint method_entry method_exit exceptions"
    " monitor_events field_writes allocations signal pop_frame early_return locals owned_monitors"
    " contended_monitor monitor_usage tags object_free virtual_threads"
    "\ncontroller\n  suspend w1\n  notify_frame_pop w1 1\n  resume w1\n  await w1 100us\n  delay "
    "left-by-exception\n"
    "plan 1\njvm mode=interpreter collector=serial\ncapabilities suspend frame_pop\nrounds 100"
    "\nworker w0 platform does=tiny\nsetup\n  enable FramePop w0\ncontroller\n  suspend w0"
    "\n  notify_frame_pop w0 0\n  resume w0\n  await w0 1ms\nwarmup 100ms"
    "\nexpect frame-pop-delivered/top-frame/left-by-return\n";

enum {
    RAW_DEFLATE = -15, // no header: the seed has a shorter checksum of its own
    MEMORY_LEVEL = 8,
    CHECKSUM_SIZE = 3,
};

static guint32 checksum(const guint8 *bytes, size_t size) {
    return GUINT32_TO_LE((guint32)crc32(0, bytes, (uInt)size));
}

char *seed_encode(const plan *self) {
    g_autofree char *text = plan_text(self);
    z_stream stream = {.next_in = (Bytef *)text, .avail_in = (uInt)strlen(text)};
    deflateInit2(&stream, Z_BEST_COMPRESSION, Z_DEFLATED, RAW_DEFLATE, MEMORY_LEVEL,
                 Z_DEFAULT_STRATEGY);
    deflateSetDictionary(&stream, (const Bytef *)dictionary, sizeof dictionary - 1);
    stream.avail_out = (uInt)deflateBound(&stream, stream.avail_in);
    g_autofree guint8 *packed = g_malloc(stream.avail_out + CHECKSUM_SIZE);
    stream.next_out = packed;
    deflate(&stream, Z_FINISH);
    size_t size = stream.total_out;
    deflateEnd(&stream);

    guint32 sum = checksum(packed, size);
    memcpy(packed + size, &sum, CHECKSUM_SIZE);
    g_autofree char *encoded = g_base64_encode(packed, size + CHECKSUM_SIZE);
    g_strdelimit(g_strdelimit(g_strdelimit(encoded, "+", '-'), "/", '_'), "=", '\0');
    return g_strconcat(prefix, encoded, NULL);
}

bool seed_recognise(const char *word) {
    return g_regex_match_simple("^[^[:alnum:]/]*jf\\d+-[^/]*$", word, 0, 0);
}

// The plan's text, or NULL.
static char *unpack(guint8 *packed, size_t size) {
    if (size <= CHECKSUM_SIZE) {
        return NULL;
    }
    size -= CHECKSUM_SIZE;
    guint32 sum = checksum(packed, size);
    if (memcmp(packed + size, &sum, CHECKSUM_SIZE) != 0) {
        return NULL;
    }
    g_autofree char *text = g_malloc(MAX_PLAN_TEXT);
    z_stream stream = {.next_in = packed,
                       .avail_in = (uInt)size,
                       .next_out = (Bytef *)text,
                       .avail_out = MAX_PLAN_TEXT};
    inflateInit2(&stream, RAW_DEFLATE);
    inflateSetDictionary(&stream, (const Bytef *)dictionary, sizeof dictionary - 1);
    bool whole = inflate(&stream, Z_FINISH) == Z_STREAM_END;
    inflateEnd(&stream);
    return whole ? g_utf8_make_valid(text, (gssize)stream.total_out) : NULL;
}

bool seed_decode(const char *seed, plan *result, GError **error) {
    g_autoptr(GString) word = g_string_new(NULL);
    // Line breaks, quotes and a sentence's punctuation come with pasting. The checksum guards the
    // rest.
    for (const char *c = seed; *c != '\0'; c++) {
        if (g_ascii_isalnum(*c) || (word->len > 0 && (*c == '-' || *c == '_'))) {
            g_string_append_c(word, *c);
        }
    }
    if (!g_str_has_prefix(word->str, prefix)) {
        return fail_usage(
            error, "the seed '%.24s' does not begin with '%s'; it may need a newer jvmti-fuzz",
            word->str, prefix);
    }
    g_autofree char *padded =
        g_strconcat(word->str + strlen(prefix), &"==="[(word->len - strlen(prefix) + 3) % 4], NULL);
    gsize size = 0;
    g_autofree guint8 *packed =
        g_base64_decode(g_strdelimit(g_strdelimit(padded, "-", '+'), "_", '/'), &size);
    g_autofree char *text = unpack(packed, size);
    if (text == NULL) {
        return fail_usage(
            error, "the seed '%.24s...' is damaged or cut short; copy it again, whole", word->str);
    }
    if (!plan_parse(text, result, error)) {
        g_prefix_error(error, "the plan in the seed '%.24s...', ", word->str);
        return false;
    }
    return true;
}
