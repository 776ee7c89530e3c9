# shellcheck shell=sh disable=SC2154

[ -z "$scenario" ] || set -- "$@" "--scenario=$here/scenario.jar:$scenario"
exec "$here/harness/bin/jvmti-fuzz" replay "$here/plan.txt" --jdk "$home" --duration "${seconds}s" "$@"
