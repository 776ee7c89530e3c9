# shellcheck shell=sh disable=SC2034,SC2154
# Usage: run.sh JDK_HOME [--duration SECONDS] [JVM_FLAG]...
# Exits 1 when the bug shows, 0 when it does not, 2 when the set-up fails, and 3 when nothing is
# proved. facts.txt says what it shows.

fail() {
    echo "run.sh: $1" >&2
    exit 2
}

here=$(dirname "$(readlink -f "$0")")
case ${1-} in
-h | --help) sed -n '/^# Usage/,/^$/s/^# //p' "$0" && exit ;;
'' | -*) fail "give the home of a JDK; see run.sh --help" ;;
esac
[ -x "$1/bin/java" ] || fail "'$1' has no bin/java; give the home of a JDK"
home=$(dirname "$(dirname "$(readlink -f "$1/bin/java")")")
shift
left=$#
while [ "$left" -gt 0 ]; do
    case $1 in
    --duration)
        [ "$left" -gt 1 ] || fail "--duration has no value; give a number of seconds"
        seconds=$2 left=$((left - 1))
        shift
        ;;
    --duration=*) seconds=${1#*=} ;;
    -*) set -- "$@" "$flag_prefix$1" ;;
    *) fail "'$1' is no flag of the JVM; see run.sh --help" ;;
    esac
    shift
    left=$((left - 1))
done
seconds=${seconds%s}
case $seconds in
'' | 0* | *[!0-9]* | ????????*) fail "--duration is '$seconds'; give a whole number of seconds" ;;
esac
