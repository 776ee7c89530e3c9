# shellcheck shell=sh disable=SC2154,SC2329
# The rest of run.sh: reads its arguments, builds in a temporary folder, and calls `launch`.

fail() {
    echo "run.sh: $1" >&2
    exit 2
}

usage="Usage: run.sh JDK_HOME [--duration SECONDS] [JVM_FLAG]...
Exits 1 when the bug shows, 0 when it does not, 2 when the build or the set-up fails, and 3 when
nothing was judged. CC, CFLAGS and BUILD_JDK (the javac and jvmti.h to use) change the build."

if [ $# = 0 ] && [ -n "${TESTJAVA-}" ]; then
    # shellcheck disable=SC2086 # jtreg gives each as a list of words
    set -- "$TESTJAVA" ${TESTVMOPTS-} ${TESTJAVAOPTS-}
    BUILD_JDK=${COMPILEJAVA-}
fi
case ${1-} in
-h | --help) echo "$usage" && exit ;;
'' | -*) echo "$usage" >&2 && exit 2 ;;
esac
[ -x "$1/bin/java" ] || fail "'$1' has no bin/java; give the home of a JDK"
java=$(readlink -f "$1/bin/java")
javac=${BUILD_JDK:-$1}/bin/javac
shift
left=$#
while [ "$left" -gt 0 ]; do
    case $1 in
    --duration)
        [ "$left" -gt 1 ] || fail "--duration has no value; give a number of seconds"
        seconds=${2%s} left=$((left - 1))
        shift
        ;;
    --duration=*) seconds=${1#*=} seconds=${seconds%s} ;;
    -*) set -- "$@" "$1" ;;
    *) fail "'$1' is no flag of the JVM; see run.sh --help" ;;
    esac
    shift
    left=$((left - 1))
done
case $seconds in
'' | *[!0-9]* | ????????*) fail "--duration is '$seconds'; give a whole number of seconds" ;;
esac

unset JAVA_TOOL_OPTIONS JDK_JAVA_OPTIONS _JAVA_OPTIONS CLASSPATH
release=$("$java" -XshowSettings:properties -version 2>&1 |
    sed -n 's/^ *java.specification.version = \(1\.\)\{0,1\}//p')
[ -n "$release" ] || fail "'$java' does not run; give another JDK"
if [ "$release" -lt "$oldest_release" ]; then
    echo "Nothing was proved: the plan needs JDK $oldest_release or later, and this is $release."
    exit 3
fi

[ -x "$javac" ] || fail "'$javac' is missing; set BUILD_JDK to a full JDK of this release or later"
include=$(dirname "$(readlink -f "$javac")")/../include
[ -f "$include/jvmti.h" ] || fail "'$include' has no jvmti.h; set BUILD_JDK to a full JDK"
for tool in "${CC:=cc}" $tools; do
    command -v "${tool%% *}" >/dev/null || fail "'$tool' is not installed; install it"
done
lacks=
for name in GetAllModules SetHeapSamplingInterval SuspendAllVirtualThreads ClearAllFramePops; do
    grep -q $name "$include/jvmti.h" || lacks="$lacks -DLACKS_$name"
done

build=$(mktemp -d) || fail "cannot make a temporary folder; check TMPDIR"
build=$(readlink -f "$build")
trap 'rm -rf "$build"' EXIT
trap 'exit 130' INT TERM HUP

library() {
    # shellcheck disable=SC2086 # lists of words
    $CC -std=gnu11 -D_GNU_SOURCE -g -O1 $lacks ${CFLAGS-} -I"$include" -I"$include/linux" \
        -shared -fPIC -fvisibility=hidden -Wl,-z,defs,-Bsymbolic -o "$@" -pthread -ldl
}

# The handler of the pause points must stay mapped. A probe must not: that is what is checked.
agent=$build/libjvmti_fuzz.so
library "$agent" -Wl,-z,nodelete "$here/reproducer.c" "$here/support/agent.c" "$here/support/check.c" \
    "$here/support/driver.c" || fail "the agent does not compile"
$CC -o "$build/driver" "$agent" || fail "the driver does not link"
for probe in $probes; do
    library "$build/$probe" "$here/support/probe.c" || fail "the probe does not compile"
done
mkdir "$build/classes"
"$javac" -g -nowarn -Xlint:-options -source 8 -target 8 -d "$build/classes" "$here"/support/*.java ||
    fail "the Java classes do not compile"

drive() {
    # shellcheck disable=SC3045 # every sh on Linux has it
    (cd "$build" && ulimit -c 0 && exec ./driver "$seconds" "$release" "$java" "$@")
}

launch "$@"
status=$?
if [ $status = 1 ] && [ -f "$build/hs_err.log" ] && cp "$build/hs_err.log" "hs_err_run$$.log"; then
    echo "The whole report is in hs_err_run$$.log."
fi
exit $status
