#include "fuzz/judge/crash/libraries.h"

#include "fuzz/base/pattern.h"

#define LIBRARY(names) "(?i)^(?:lib)?(?:" names ")\\.(?:so|dylib|dll)$"

library_owner library_owner_of(const char *file) {
    PATTERN(system, "(?i)^(?:lib(?:c|m|dl|rt|pthread|gcc_s|stdc\\+\\+|c\\+\\+|c\\+\\+abi|jsig|"
                    "system|dyld)[._-]|ld-|linux-vdso|dyld$|(?:ntdll|kernel32|kernelbase|ucrtbase|"
                    "msvc[rp]\\w*|vcruntime\\w*)\\.dll$|$)");
    PATTERN(vm, LIBRARY("jvm|(?:j9|jclse)\\w+\\d\\d|omrsig"));
    PATTERN(
        jdk,
        LIBRARY(
            "java|jli|jimage|nio|net|extnet|sctp|zip|verify|attach|instrument|jdwp|"
            "dt_socket|dt_shmem|management\\w*|saproc|syslookup|jsvml|simdsort|prefs|"
            "rmi|jaas|le|j2gss|j2pcsc|j2pkcs11|sunec|sunmscapi|w2k_lsa_auth|j?awt\\w*|"
            "fontmanager|t2k|lcms|javajpeg|mlib_image|splashscreen|jsound|osx\\w*") "|^java(?:w?\\."
                                                                                    "exe)?$");
    return pattern_matches(&system, file) ? LIBRARY_SYSTEM
           : pattern_matches(&vm, file)   ? LIBRARY_VM
           : pattern_matches(&jdk, file)  ? LIBRARY_JDK
                                          : LIBRARY_FOREIGN;
}

bool library_is_loader(const char *file) {
    PATTERN(loader, "^(?:ld-(?!musl)|libdl[.-]|(?:lib)?dyld)");
    return pattern_matches(&loader, file);
}

char *library_steady_name(const char *file) {
    PATTERN(random, "[-_.]?[[:xdigit:]]{8}(?:[-_][[:xdigit:]]{4}){3}[-_][[:xdigit:]]{12}|"
                    "[-_.](?=[a-f]*\\d)[[:xdigit:]]{8,}(?![[:alnum:]])|[-_]*\\d{5,}");
    return pattern_replace(&random, file, "");
}
