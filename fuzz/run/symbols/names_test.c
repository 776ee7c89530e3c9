#include "fuzz/run/symbols/names.h"

#include "fuzz/plan/format/random.h"
#include "fuzz/run/symbols/policy.h"
#include "fuzz/testing/unit.h"

static const char *const examples[][2] = {
    {"_ZN11JvmtiExport16post_single_stepEP10JavaThreadP6MethodPh", "JvmtiExport::post_single_step"},
    {"_ZN16JvmtiThreadStateC2EP10JavaThreadP7oopDesc", "JvmtiThreadState::JvmtiThreadState"},
    {"_ZN16JvmtiThreadStateD1Ev", "JvmtiThreadState::~JvmtiThreadState"},
    {"_ZNK5frame6senderEv.part.0", "frame::sender"},
    {"_ZN1AIN1B1CEE3runIiEEPKcT_.isra.0", "A::run"},
    {"_ZN12_GLOBAL__N_14Walk4stepEv", "Walk::step"},
    {"_ZZNK1A3runEvEN5Local4stepEv", "A::run::Local::step"},
    {"_ZN1AnwEm", "A::operator_new"},
    {"_ZN1AclEi", "A::operator()"},
    {"_ZN1AltEi", "A::operator<"},
    {"jvmti_SuspendThread", "jvmti_SuspendThread"},
    {"attach_current_thread.isra.0", "attach_current_thread"},
    {"pthread_cond_wait@@GLIBC_2.3.2", "pthread_cond_wait"},
};

TEST(names_are_qualified_and_bare) {
    for (size_t i = 0; i < G_N_ELEMENTS(examples); i++) {
        g_autofree char *name = names_of_symbol(examples[i][0]);
        assert_string_equal(name, examples[i][1]);
    }
}

TEST(a_damaged_symbol_gives_a_name_without_spaces) {
    static const char alphabet[] = "_ZNKIEPST0129vciLC";
    uint64_t seed = 1;
    for (int round = 0; round < 20000; round++) {
        g_autofree char *symbol = g_strdup(examples[round % G_N_ELEMENTS(examples)][0]);
        uint32_t length = (uint32_t)strlen(symbol);
        for (int edit = 0; edit < 2; edit++) {
            symbol[random_below(&seed, length)] = alphabet[random_below(&seed, sizeof alphabet)];
        }
        g_autofree char *name = names_of_symbol(symbol);
        assert_null(strchr(name, ' '));
        policy_may_be_candidate(symbol);
        assert_false(policy_is_candidate(name) && policy_safety(name) == FUNCTION_UNTOUCHABLE);
    }
}

TEST(parameter_types_make_no_candidate) {
    assert_true(policy_may_be_candidate("_ZN10JavaThread4exitEb"));
    assert_false(policy_may_be_candidate("_ZN6Method4linkEP10JavaThread"));
    assert_false(policy_may_be_candidate("_ZL4link10JavaThread"));
}

TEST(unsafe_places_are_known_by_name) {
    assert_int_equal(policy_safety("JvmtiExport::post_method_exit"), FUNCTION_PAUSABLE);
    assert_int_equal(policy_safety("JavaThread::send_async_exception"), FUNCTION_PAUSABLE);
    assert_int_equal(policy_safety("SetFramePopClosure::do_thread"), FUNCTION_WATCHABLE);
    assert_int_equal(policy_safety("VM_SetFramePop::doit"), FUNCTION_WATCHABLE);
    assert_int_equal(policy_safety("SafepointMechanism::process"), FUNCTION_WATCHABLE);
    assert_int_equal(policy_safety("JVM_handle_linux_signal"), FUNCTION_UNTOUCHABLE);
    assert_int_equal(policy_safety("ThawBase::finish_thaw"), FUNCTION_UNTOUCHABLE);
    assert_int_equal(policy_safety("SafeFetch32_impl"), FUNCTION_UNTOUCHABLE);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_are_qualified_and_bare),
        cmocka_unit_test(a_damaged_symbol_gives_a_name_without_spaces),
        cmocka_unit_test(parameter_types_make_no_candidate),
        cmocka_unit_test(unsafe_places_are_known_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
