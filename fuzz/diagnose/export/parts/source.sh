# shellcheck shell=sh disable=SC2086,SC2154

unset JAVA_TOOL_OPTIONS JDK_JAVA_OPTIONS _JAVA_OPTIONS CLASSPATH
release=$("$home/bin/java" -XshowSettings:properties -version 2>&1 |
    sed -n 's/^ *java.specification.version = \(1\.\)\{0,1\}//p')
[ -n "$release" ] || fail "'$home/bin/java' does not run; give another JDK"
if [ "$release" -lt "$oldest_release" ]; then
    echo "Nothing is proved: this needs JDK $oldest_release or later, and that is $release."
    exit 3
fi
javac_flags=
case $release in 19 | 20) flags="$flags --enable-preview" javac_flags="--enable-preview --release $release" ;; esac

# Set BUILD to a folder to keep libagent.so, which jtreg wants under -nativepath.
build=$(mktemp -d) || fail "cannot make a temporary folder; check TMPDIR"
trap 'kill -KILL $(cat "$build/pid" 2>/dev/null) 2>/dev/null; rm -rf "$build"' EXIT
trap 'exit 130' INT TERM HUP
kit=$(dirname "$(readlink -f "${BUILD_JDK:-$home}/bin/javac")")/..
[ -f "$kit/include/jvmti.h" ] || fail "there is no javac or no jvmti.h; set BUILD_JDK to a full JDK of this release"
${CC:-cc} -std=gnu11 -g -O1 -Wall -Wextra ${CFLAGS-} -I"$kit/include" -I"$kit/include/linux" -shared -fPIC \
    -o "$build/libagent.so" "$here/agent.c" -pthread -ldl || fail "agent.c does not compile"
"$kit/bin/javac" -g $javac_flags -d "$build" "$here/Test.java" || fail "Test.java does not compile"
[ -z "${BUILD-}" ] || install -D "$build/libagent.so" "$BUILD/libagent.so" || fail "cannot write to '$BUILD'"

# What the JVM has said, and the names of the functions in its native stacks.
evidence() {
    cp "$build/output" "$build/evidence"
    [ ! -f "$build/hs_err.log" ] || sed -n '/^Native frames/,/^$/p' "$build/hs_err.log" >>"$build/evidence"
    grep -v '\[0x[0-9a-f]*]$\|^The check was' "$build/evidence"
    offsets=$(sed -n 's/.*libjvm.so(\{0,1\}+\(0x[0-9a-f]*\)[])]\( *\[0x.*\)\{0,1\}$/\1/p' "$build/evidence")
    [ -z "$offsets" ] || addr2line -Cfe "$(find -L "$home" -path '*/server/libjvm.so' | head -n 1)" $offsets | sed -n 'p;n'
}

# Each line of the symptom is one way in which it shows: patterns that must all be found.
shows_symptom() (
    set -f
    echo "$symptom" | while read -r patterns; do
        for pattern in $patterns; do echo "$said" | grep -qi -e "$pattern" || continue 2; done
        echo found
    done | grep -q found
)

jvms=0 reached=false other=
end=$(($(date +%s) + seconds))
while [ "$jvms" = 0 ] || [ "$(date +%s)" -lt "$end" ]; do
    jvms=$((jvms + 1))
    rm -f "$build/hs_err.log"
    # shellcheck disable=SC2016,SC3045 # for the inner shell; every sh on Linux has ulimit -c
    (cd "$build" && ulimit -c 0 && exec timeout -s KILL $((life / 1000 + 30)) sh -c 'echo $$ >pid && exec "$@"' - \
        "$home/bin/java" -XX:-UsePerfData -XX:ErrorFile=hs_err.log -agentpath:./libagent.so $flags "$@" Test "$life") >"$build/output" 2>&1 &
    ticks=$((life / 20 + 200))
    while [ $((ticks -= 1)) -gt 0 ] && kill -0 $! 2>/dev/null; do sleep 0.02; done
    if [ $ticks = 0 ] && [ ! -f "$build/hs_err.log" ]; then
        # An agent that looks for a hang has each thread print its native stack.
        ! grep -q SIGPROF "$here/agent.c" || for task in "/proc/$(cat "$build/pid")/task/"*; do
            kill -PROF "${task##*/}" && sleep 0.02
        done
        echo "The JVM hangs." >>"$build/output"
    fi
    [ $ticks -gt 0 ] || kill -KILL "$(cat "$build/pid")"
    wait $! 2>/dev/null
    status=$?
    rm -f "$build/pid"
    said=$(evidence)
    if shows_symptom; then
        echo "$said" | uniq | head -n 200
        [ ! -f "$build/hs_err.log" ] || { cp "$build/hs_err.log" "hs_err_run$$.log" && echo "The whole report is in hs_err_run$$.log."; }
        echo "The bug showed on JDK $release, in JVM $jvms."
        exit 1
    elif [ $status != 0 ] || grep -q '^Nothing is proved' "$build/output"; then
        other=$(echo "$said" | head -n 40)" (status $status)"
    elif [ "$symptom" != FAILED: ] || grep -q 'The check was reached' "$build/output"; then
        reached=true
    fi
done
if [ -n "$other" ] || ! $reached; then
    echo "Nothing is proved on JDK $release: ${other:+something else went wrong.
}${other:-the check was never reached.}"
    exit 3
fi
echo "The bug did not show on JDK $release. JVMs: $jvms."
