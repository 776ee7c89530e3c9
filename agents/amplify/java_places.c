#include "agents/amplify/java_places.h"

#include "agents/pause/pause.h"

#include <classfile_constants.h>
#include <jvmti.h>
#include <pthread.h>
#include <string.h>
#include <unistd.h>

enum {
    SLOTS = 1 << 16,
    MOST_BREAKPOINTS = 20000, // HotSpot searches them one by one
    MOST_WITHIN_A_LINE = 4,
};

typedef struct {
    _Atomic(jmethodID) method;
    jlocation location;
    _Atomic uint64_t rules;
    _Atomic(java_place *) place;
    atomic_bool is_expanded; // of a method's entry in a survey: its other places are planted
} breakpoint;

typedef struct {
    jmethodID id;
    char name[2 * sizeof(plan_pause){}.symbol]; // "some.Class.method"
    const char *short_name;
} java_method;

static jvmtiEnv *jvmti;
static amplify_table *table;
static breakpoint breakpoints[SLOTS];
static unsigned breakpoint_count;
static pthread_mutex_t planting = PTHREAD_MUTEX_INITIALIZER;

// The breakpoint's slot, or the free one that it would get.
static breakpoint *slot_of(jmethodID method, jlocation location) {
    size_t index = (((uintptr_t)method >> 3) * 97) + (size_t)location;
    for (;; index++) {
        breakpoint *slot = &breakpoints[index % SLOTS];
        if (slot->method == NULL || (slot->method == method && slot->location == location)) {
            return slot;
        }
    }
}

static void plant(jmethodID method, jlocation location, uint64_t rules, java_place *place) {
    pthread_mutex_lock(&planting);
    breakpoint *slot = slot_of(method, location);
    bool is_new = slot->method == NULL && breakpoint_count < MOST_BREAKPOINTS;
    if (is_new) {
        breakpoint_count++;
        slot->location = location;
        slot->method = method;
    }
    if (slot->method != NULL) {
        slot->rules |= rules;
        slot->place = place;
    }
    pthread_mutex_unlock(&planting);
    if (is_new) {
        (*jvmti)->SetBreakpoint(jvmti, method, location);
    }
}

static bool name_method(jmethodID id, java_method *method) {
    jclass holder = NULL;
    char *class = NULL;
    char *name = NULL;
    (*jvmti)->GetMethodDeclaringClass(jvmti, id, &holder);
    (*jvmti)->GetClassSignature(jvmti, holder, &class, NULL);
    (*jvmti)->GetMethodName(jvmti, id, &name, NULL, NULL);
    bool is_named = class != NULL && name != NULL &&
                    snprintf(method->name, sizeof method->name, "%.*s.%s", (int)strlen(class) - 2,
                             class + 1, name) < (int)sizeof method->name;
    method->id = id;
    method->short_name = method->name;
    for (char *slash = method->name; is_named && (slash = strchr(slash, '/')) != NULL;) {
        *slash++ = '.';
        method->short_name = slash;
    }
    (*jvmti)->Deallocate(jvmti, (unsigned char *)class);
    (*jvmti)->Deallocate(jvmti, (unsigned char *)name);
    return is_named;
}

static uint64_t rules_naming(const java_method *method, const char *suffix) {
    uint64_t rules = 0;
    for (unsigned i = 0; i < table->pauses.rule_count; i++) {
        const char *wanted = table->pauses.rules[i].symbol;
        size_t length = strcspn(wanted, ":");
        const char *name = length == strlen(method->name) ? method->name : method->short_name;
        rules |= (uint64_t)(length == strlen(name) && strncmp(wanted, name, length) == 0 &&
                            (suffix == NULL || strcmp(wanted + length, suffix) == 0))
                 << i;
    }
    return rules & table->java_rules;
}

static void offer(const java_method *method, jlocation location, const char *suffix, int before) {
    uint64_t rules = rules_naming(method, suffix);
    table->placed_java_rules |= rules;
    uint32_t index = table->surveys_java ? table->place_count++ : MAX_JAVA_PLACES;
    java_place *place = index < MAX_JAVA_PLACES ? &table->places[index] : NULL;
    if (place != NULL) {
        *place = (java_place){.line_before = (uint32_t)before};
        if (snprintf(place->name, sizeof place->name, "%s%s", method->short_name, suffix) >=
            (int)sizeof place->name) {
            place = NULL;
        }
    }
    if (rules != 0 || place != NULL) {
        plant(method->id, location, rules, place);
    }
}

static bool reads_shared(int opcode) {
    return opcode == JVM_OPC_getstatic || opcode == JVM_OPC_getfield ||
           (opcode >= JVM_OPC_iaload && opcode <= JVM_OPC_saload);
}

static bool may_write_shared(int opcode) {
    return opcode == JVM_OPC_putstatic || opcode == JVM_OPC_putfield ||
           (opcode >= JVM_OPC_iastore && opcode <= JVM_OPC_sastore) ||
           (opcode >= JVM_OPC_invokevirtual && opcode <= JVM_OPC_invokeinterface);
}

// A window may open and close within one line, as that of `count++` does.
static void offer_within(const java_method *method, const jvmtiLineNumberEntry *line, jlocation end,
                         const unsigned char *code) {
    static const unsigned char lengths[JVM_OPC_MAX + 1] = JVM_OPCODE_LENGTH_INITIALIZER;
    bool has_touched = false;
    unsigned offered = 0;
    for (jlocation at = line->start_location;
         at < end && offered < MOST_WITHIN_A_LINE && code[at] <= JVM_OPC_MAX &&
         lengths[code[at]] - 1U < sizeof(jlong);
         at += lengths[code[at]]) {
        if (has_touched && may_write_shared(code[at])) {
            char suffix[32];
            (void)snprintf(suffix, sizeof suffix, ":%d@%d", line->line_number, (int)at);
            offer(method, at, suffix, line->line_number);
            offered++;
        }
        has_touched |= reads_shared(code[at]) || may_write_shared(code[at]);
    }
}

static void offer_places(const java_method *method) {
    jint count = 0;
    jint size = 0;
    jvmtiLineNumberEntry *lines = NULL;
    unsigned char *code = NULL;
    (*jvmti)->GetBytecodes(jvmti, method->id, &size, &code);
    (*jvmti)->GetLineNumberTable(jvmti, method->id, &count, &lines);
    if (size > 0 && (count == 0 || !table->surveys_java)) {
        offer(method, 0, "", 0);
    }
    for (jint i = 0; i < count; i++) {
        char suffix[16];
        (void)snprintf(suffix, sizeof suffix, ":%d", lines[i].line_number);
        offer(method, lines[i].start_location, suffix, i == 0 ? 0 : lines[i - 1].line_number);
        offer_within(method, &lines[i], i + 1 < count ? lines[i + 1].start_location : size, code);
    }
    (*jvmti)->Deallocate(jvmti, (unsigned char *)lines);
    (*jvmti)->Deallocate(jvmti, code);
}

static bool is_users_class(jclass class) {
    static const char *const others[] = {"Ljava",
                                         "Ljdk/",
                                         "Lsun/",
                                         "Lcom/sun/",
                                         "Lorg/junit/",
                                         "Ljunit/",
                                         "Lorg/testng/",
                                         "Lorg/hamcrest/",
                                         "Lorg/gradle/",
                                         "Lworker/org/gradle/",
                                         "Lorg/apache/maven/",
                                         "Lorg/opentest4j/"};
    jobject loader = NULL;
    char *name = NULL;
    (*jvmti)->GetClassLoader(jvmti, class, &loader);
    (*jvmti)->GetClassSignature(jvmti, class, &name, NULL);
    bool is_users = loader != NULL && name != NULL && strstr(name, "$$Lambda") == NULL;
    for (size_t i = 0; is_users && i < sizeof others / sizeof *others; i++) {
        is_users = strncmp(name, others[i], strlen(others[i])) != 0;
    }
    (*jvmti)->Deallocate(jvmti, (unsigned char *)name);
    return is_users;
}

static bool is_named_by_a_rule(jclass class) {
    char *name = NULL;
    bool is_named = false;
    (*jvmti)->GetClassSignature(jvmti, class, &name, NULL);
    if (name != NULL) {
        const char *slash = strrchr(name, '/');
        name[strlen(name) - 1] = '.';
        for (unsigned i = 0; i < table->pauses.rule_count; i++) {
            is_named |=
                strstr(table->pauses.rules[i].symbol, slash != NULL ? slash + 1 : name + 1) != NULL;
        }
    }
    (*jvmti)->Deallocate(jvmti, (unsigned char *)name);
    return is_named;
}

// A survey begins with the entries alone, since most methods never run.
static void JNICALL on_class(jvmtiEnv *, JNIEnv *jni, jthread, jclass class) {
    jint count = 0;
    jmethodID *methods = NULL;
    if (table->surveys_java ? is_users_class(class) : is_named_by_a_rule(class)) {
        (*jvmti)->GetClassMethods(jvmti, class, &count, &methods);
    }
    for (jint i = 0; i < count && (*jni)->PushLocalFrame(jni, 1) == JNI_OK; i++) {
        java_method method;
        if (table->surveys_java) {
            plant(methods[i], 0, 0, NULL);
        } else if (name_method(methods[i], &method) && rules_naming(&method, NULL) != 0) {
            offer_places(&method);
        }
        (*jni)->PopLocalFrame(jni, NULL);
    }
    (*jvmti)->Deallocate(jvmti, (unsigned char *)methods);
}

static bool has_spent(uint64_t rules) {
    for (; rules != 0; rules &= rules - 1) {
        int index = __builtin_ctzll(rules);
        uint32_t nth = table->pauses.rules[index].nth;
        if (nth == 0 || table->pauses.counts[index].hits < nth) {
            return false;
        }
    }
    return true;
}

static void JNICALL on_breakpoint(jvmtiEnv *, JNIEnv *, jthread, jmethodID id, jlocation location) {
    breakpoint *hit = slot_of(id, location);
    java_method method;
    if (table->surveys_java && location == 0 && !atomic_exchange(&hit->is_expanded, true) &&
        name_method(id, &method)) {
        offer_places(&method);
    }
    java_place *place = hit->place;
    if (place != NULL) {
        int32_t first = 0;
        if (!atomic_compare_exchange_strong(&place->first_thread, &first, gettid())) {
            place->is_shared |= first != gettid();
        }
    }
    // A breakpoint slows its method, which is a disturbance of its own.
    if (place != NULL ? ++place->hits == SURVEY_HITS
                      : !table->surveys_java && has_spent(hit->rules)) {
        (*jvmti)->ClearBreakpoint(jvmti, id, location);
    }
    pause_at_rules(hit->rules);
}

static void JNICALL on_start(jvmtiEnv *, JNIEnv *jni, jthread thread) {
    (*jvmti)->SetEventNotificationMode(jvmti, JVMTI_ENABLE, JVMTI_EVENT_CLASS_PREPARE, NULL);
    (*jvmti)->SetEventNotificationMode(jvmti, JVMTI_ENABLE, JVMTI_EVENT_BREAKPOINT, NULL);
    jint count = 0;
    jclass *classes = NULL;
    (*jvmti)->GetLoadedClasses(jvmti, &count, &classes);
    for (jint i = 0; i < count; i++) {
        on_class(jvmti, jni, thread, classes[i]);
    }
    (*jvmti)->Deallocate(jvmti, (unsigned char *)classes);
}

void java_places_start(JavaVM *vm, amplify_table *shared) {
    static const jvmtiCapabilities needed = {
        .can_generate_breakpoint_events = 1, .can_get_line_numbers = 1, .can_get_bytecodes = 1};
    static const jvmtiEventCallbacks callbacks = {
        .VMInit = on_start, .ClassPrepare = on_class, .Breakpoint = on_breakpoint};
    table = shared;
    if ((*vm)->GetEnv(vm, (void **)&jvmti, JVMTI_VERSION_1_2) == JNI_OK &&
        (*jvmti)->AddCapabilities(jvmti, &needed) == JVMTI_ERROR_NONE) {
        (*jvmti)->SetEventCallbacks(jvmti, &callbacks, sizeof callbacks);
        (*jvmti)->SetEventNotificationMode(jvmti, JVMTI_ENABLE, JVMTI_EVENT_VM_INIT, NULL);
    }
}
