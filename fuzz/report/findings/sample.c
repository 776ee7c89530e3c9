#include "fuzz/report/findings/sample.h"

#include "fuzz/report/findings/disk.h"
#include "fuzz/report/findings/values.h"
#include "fuzz/testing/unit.h"

char *sample_path(void) {
    g_autofree char *parent = g_mkdtemp(g_build_filename(g_getenv("TEST_TMPDIR"), "XXXXXX", NULL));
    return g_build_filename(parent, "out", NULL);
}

static const char story[] =
    "{'level': 'spec', 'first_s': 0.09, 'target': 'frame_pop', 'jdk_home': '/usr/lib/jvm/a jdk',"
    " 'flags': ['-Xint', '-XX:+UseSerialGC'], 'section': 'NotifyFramePop, FramePop',"
    " 'expected': 'A FramePop event for Tiny.first on w0, because NotifyFramePop accepted the"
    " request while the frame was on the stack.',"
    " 'actual': 'The frame returned, and no event came.',"
    " 'clause': 'An accepted request yields an event when its frame returns or unwinds.',"
    " 'interleaving': {'lanes': ['controller c0', 'w0 (platform)', 'controller c1'], 'steps': ["
    "  {'lane': 1, 'text': 'enters Tiny.first at height 5', 'begin_us': 1000},"
    "  {'lane': 0, 'text': 'SuspendThread(w0) = NONE', 'begin_us': 1000.4, 'end_us': 1012},"
    "  {'lane': 2, 'text': 'GetThreadState(w0) = ALIVE', 'begin_us': 1003, 'end_us': 1004},"
    "  {'lane': 0, 'text': 'NotifyFramePop(w0, depth 0) = NONE, on Tiny.first at height 5',"
    "   'begin_us': 1013.5, 'end_us': 1019, 'mark': 'cause'},"
    "  {'lane': 0, 'text': 'ResumeThread(w0) = NONE', 'begin_us': 1020, 'end_us': 1024},"
    "  {'lane': 1, 'text': 'is back at height 4, with no FramePop', 'begin_us': 1071.3,"
    "   'mark': 'violation'}],"
    "  'suspensions': [{'lane': 1, 'begin_us': 1012, 'end_us': 1020}]}}";

static json_t *parse(const char *text) {
    g_autofree char *quoted = g_strdelimit(g_strdup(text), "'", '"');
    return json_loads(quoted, 0, NULL);
}

finding *sample_example(const char *signature, const char *jdk, const char *known,
                        const char *seed) {
    json_auto_t *example = json_pack("{s:s#, s:s, s:s, s:s, s:s?, s:s}", "invariant", signature,
                                     (int)strcspn(signature, "/"), "signature", signature, "jdk",
                                     jdk, "build", jdk, "known", known, "seed", seed);
    json_object_update_new(example, parse(story));
    return finding_from_json(example);
}

json_t *sample_totals(const char *jdk, int trials, int reached, int functions) {
    g_autofree char *text = g_strdup_printf(
        "{'target': 'frame_pop', 'seed': '7', 'elapsed_s': 1.5, 'trials': %d, 'jvms': 2, 'novel': "
        "4,"
        " 'invariants': {'frame-pop-delivered': {'judged': %d, 'violated': 3},"
        "  'frame-pop-once': {'judged': 1200}, 'frame-pop-cleared': {'judged': 0}},"
        " 'operations': {'SuspendThread': 5000, 'ClearAllFramePops': 0},"
        " 'stop_results': {'virtual thread, parked': {'OPAQUE_FRAME': 5}},"
        " 'jdks': {'%s': {'home': '/usr/lib/jvm/a jdk', 'trials': %d, 'reached': [],"
        "  'unreached': [], 'skipped': ['ClearAllFramePops']}}, 'stale': ['JDK-1', 'JDK-2'],"
        " 'history': [{'t_s': 0.1, 'functions': %d, 'findings': 0},"
        "  {'t_s': 0.7, 'functions': %d, 'findings': 1}]}",
        trials, trials * 100, jdk, trials, reached / 2, reached);
    json_t *totals = parse(text);
    const json_t *lists = json_object_get(json_object_get(totals, "jdks"), jdk);
    for (int i = 0; i < functions; i++) {
        json_array_append_new(json_object_get(lists, i < reached ? "reached" : "unreached"),
                              json_sprintf("JvmtiEventControllerPrivate::function%d", i));
    }
    return totals;
}

finding *sample_store(store *into, const finding *example, uint64_t count, GError **error) {
    const char *seed = example->seed;
    const store_file files[] = {{"plan.txt", seed, strlen(seed)},
                                {"trace.txt", seed, strlen(seed)}};
    store_count(into, example->signature, example->build,
                finding_is_known(example) ? example->known : NULL, count);
    return store_add_example(into, example, files, G_N_ELEMENTS(files), error);
}

void sample_run(const char *folder, const char *signature, const char *jdk, const char *known,
                const char *seed) {
    store *run = store_open(folder, NULL);
    assert_non_null(run);
    g_autoptr(finding) example = sample_example(signature, jdk, known, seed);
    g_autoptr(finding) stored = sample_store(run, example, 3, NULL);
    json_auto_t *totals = sample_totals(jdk, 10, (int)strlen(seed), 20);
    assert_non_null(stored);
    assert_true(store_add_plan(run, "frame_pop", seed, NULL));
    assert_true(store_checkpoint(run, totals, NULL));
    store_close(run);
}

char *sample_read(const char *folder, const char *name) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    char *text = NULL;
    if (!g_file_get_contents(path, &text, NULL, NULL)) {
        fail_msg("%s is missing", path);
    }
    return text;
}

json_t *sample_read_json(const char *folder, const char *name) {
    g_autofree char *text = sample_read(folder, name);
    json_t *value = json_loads(text, 0, NULL);
    assert_non_null(value);
    return value;
}

static void assert_example_whole(const char *folder, const char *description) {
    json_auto_t *example = sample_read_json(folder, description);
    g_autofree char *plan = sample_read(folder, "plan.txt");
    g_autofree char *trace = sample_read(folder, "trace.txt");
    assert_string_equal(plan, field_text(example, "seed"));
    assert_string_equal(trace, field_text(example, "seed"));
}

size_t sample_assert_whole(const char *folder) {
    g_autoptr(GDir) top = g_dir_open(folder, 0, NULL);
    for (const char *name; (name = g_dir_read_name(top)) != NULL;) {
        assert_true(*name != '.' || g_str_equal(name, ".lock"));
    }
    json_auto_t *summary = sample_read_json(folder, "summary.json");
    const json_t *findings = json_object_get(summary, "findings");
    FOR_ITEMS(finding, findings) {
        g_autofree char *path =
            g_build_filename(folder, "findings", field_text(finding, "id"), NULL);
        g_autofree char *examples = g_build_filename(path, "examples", NULL);
        g_auto(GStrv) names = disk_list(examples);
        assert_true(field_integer(finding, "count") > 0);
        assert_example_whole(path, "finding.json");
        for (char **name = names; *name != NULL; name++) {
            g_autofree char *example = g_build_filename(examples, *name, NULL);
            assert_example_whole(example, "example.json");
        }
    }
    return json_array_size(findings);
}

static void append_tree(GString *text, const char *path, const char *name) {
    g_autofree char *entry = g_build_filename(path, name, NULL);
    g_autofree char *content = NULL;
    g_file_get_contents(entry, &content, NULL, NULL);
    g_string_append_printf(text, "%s: %s\n", name, content == NULL ? "" : content);
    g_auto(GStrv) names = disk_list(entry);
    for (char **inner = names; *inner != NULL; inner++) {
        append_tree(text, entry, *inner);
    }
}

char *sample_snapshot(const char *folder) {
    GString *text = g_string_new(NULL);
    append_tree(text, folder, ".");
    return g_string_free(text, false);
}
