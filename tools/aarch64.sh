#!/usr/bin/env bash
# Builds for aarch64 on x86-64, and runs the result under qemu-user. The cross-compiler, the
# emulator, the libraries and a JDK come from Debian unstable, into the cache.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
# shellcheck source=tools/cache.sh
. tools/cache.sh
# shellcheck source=tools/debian.sh
. tools/debian.sh

# unpack DIR ARGUMENT...: what `apt-get install` would fetch. Scripts would need a whole system.
unpack() {
    local into=$1
    shift
    # It reaches the mirror as this machine does.
    apt-config dump Acquire >"$system/etc/apt/apt.conf.d/host"
    # shellcheck disable=SC2016 # for the inner shell
    chroot "$system" sh -ec 'rm -rf /srv/apt && mkdir -p /srv/apt/lists/partial /srv/apt/partial /srv/apt/root
        set -- -qq -oDir::State::Lists=/srv/apt/lists -oDir::Cache::Archives=/srv/apt \
            -oAcquire::Languages=none -oAPT::Install-Recommends=false "$@"
        for argument; do case $argument in -*) options="$options $argument" ;; esac; done
        apt-get $options update
        apt-get install --download-only "$@"
        for package in /srv/apt/*.deb; do dpkg -x "$package" /srv/apt/root; done' - "$@" &&
        mv "$system/srv/apt/root" "$into" && rm -rf "$system/srv/apt"
}

# wrap FILE COMMAND: a script that adds its arguments to the command.
wrap() {
    rm -f "$1" && printf '#!/bin/sh\n%s "$@"\n' "$2" >"$1" && chmod +x "$1"
}

create_aarch64() {
    local host=$1/host root=$1/root link tool
    local cross=$host/usr/bin/aarch64-linux-gnu jdk=$root/usr/lib/jvm/java-17-openjdk-arm64
    mkdir -p "$1/bin" "$1/jdks" || return
    unpack "$host" gcc-16-aarch64-linux-gnu qemu-user herdtools7 || return
    unpack "$root" -oAPT::Architecture=arm64 -oAPT::Architectures=arm64 -oDir::State::status=/dev/null \
        libc6-dev libcapstone-dev libcmocka-dev libdw-dev libgio-2.0-dev libjansson-dev \
        openjdk-17-jre-headless || return
    use_system_libraries "$host/usr/lib/x86_64-linux-gnu" "$cross"-{gcc-16,as,ld.bfd,strip} \
        "$host"/usr/libexec/gcc-cross/*/16/{cc1,collect2} "$host/usr/bin/herd7" || return
    ln -s usr/lib "$root/lib"
    ln -s libstdc++.so.6 "$root/usr/lib/aarch64-linux-gnu/libstdc++.so"
    find "$root" -type l -lname '/*' | while IFS= read -r link; do
        ln -sfn "$root$(readlink "$link")" "$link"
    done
    for tool in as ld; do ln -s "$cross-$tool" "$1/bin/$tool"; done
    wrap "$1/bin/strip" "exec '$cross-strip'"
    wrap "$1/bin/gcc" "exec '$cross-gcc-16' -B '$1/bin' --sysroot='$root'"
    wrap "$1/bin/pkg-config" "PKG_CONFIG_PATH= PKG_CONFIG_SYSROOT_DIR='$root' \
        PKG_CONFIG_LIBDIR='$root/usr/lib/aarch64-linux-gnu/pkgconfig:$root/usr/share/pkgconfig' \
        exec '$(ensure_toolchain)/bin/pkg-config' --dont-define-prefix"
    wrap "$1/bin/emulate" "exec '$host/usr/bin/qemu-aarch64' -cpu \"\${QEMU_CPU:-neoverse-n1}\" -L '$root'"
    wrap "$1/bin/ldd" "exec '$1/bin/emulate' '$root/lib/ld-linux-aarch64.so.1' \
        --library-path '$root/usr/lib/aarch64-linux-gnu' --list"
    # The kernel would not know to start the emulator for a child.
    mv "$jdk/bin/java" "$jdk/bin/java.aarch64"
    wrap "$jdk/bin/java" "exec '$1/bin/emulate' '$jdk/bin/java.aarch64'"
    ln -s "$jdk" "$1/jdks/17"
}

prefix=$(ensure_recipe aarch64)

# bazel COMMAND ARGUMENT...: in an output base of its own, so that the native build stays cached.
bazel() {
    JVMTI_FUZZ_TEST_JDKS=$prefix/jdks ./bazelw --output_base="$prefix/bazel" --max_idle_secs=60 "$1" \
        --repo_env=CC="$prefix/bin/gcc" --repo_env=PKG_CONFIG="$prefix/bin/pkg-config" \
        --copt=-g0 --experimental_convenience_symlinks=ignore --noshow_progress "${@:2}"
}

# observed FILE: whether Arm's memory model allows the outcome that a litmus test names.
observed() {
    "$prefix/host/usr/bin/herd7" -set-libdir "$prefix/host/usr/share/herdtools7/herd" "$1" |
        awk '/^Observation/ { print $3 }'
}

# No outcome is allowed, and each would be without its barriers.
check_memory_order() {
    local test outcome
    for test in fuzz/run/trace/litmus/*.litmus; do
        sed -E 's/(LD)A(X?R)|(ST)L(X?R)/\1\2\3\4/g; s/DMB \w+/NOP/' "$test" >"$scratch/weak.litmus"
        outcome="$test: $(observed "$test"), and without barriers $(observed "$scratch/weak.litmus")"
        echo "$outcome"
        [[ $outcome == *Never*Sometimes ]]
    done
}

install_copy() {
    PATH=$prefix/bin:$PATH bazel run //:install -- --prefix "$1"
}

emulate() {
    JAVA_HOME=$prefix/jdks/17 "$prefix/bin/emulate" "$@"
}

check() {
    scratch=$(mktemp -d)
    trap 'rm -rf "$scratch"' EXIT
    check_memory_order
    bazel test --run_under="$prefix/bin/emulate" //agents/pause:{pause,forms}_test
    install_copy "$scratch"
    emulate "$scratch/bin/jvmti-fuzz" run frame_pop --until JDK-8340698 --duration 2m --out "$scratch/out" \
        --json >"$scratch/summary" || true
    local seed status=0
    seed=$(jq -er 'first(.findings[] | select(.known == "JDK-8340698")).seed' "$scratch/summary")
    emulate "$scratch/bin/jvmti-fuzz" replay "$seed" --duration 2m >/dev/null || status=$?
    [ "$status" = 1 ]
}

case $#:${1:-} in
1:fetch) ;;
1:check) check ;;
2:install) install_copy "$2" ;;
*:emulate) emulate "${@:2}" ;;
*) echo "Usage: tools/aarch64.sh fetch | check | install PREFIX | emulate PROGRAM [ARGUMENT]..." >&2 && exit 2 ;;
esac
