# shellcheck shell=sh disable=SC2154

exec "$here/harness/bin/jvmti-fuzz" replay "$here/plan.txt" --jdk "$home" --duration "${seconds}s" "$@"
