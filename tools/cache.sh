# shellcheck shell=bash
# The per-user cache of conda-forge environments. Sourced by bazelw and the scripts in tools/.

cache=${JVMTI_FUZZ_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/jvmti-fuzz}
test_jdks=(8.0.472 11.0.30 17.0.18 20.0.2 21.0.0 21.0.2 21.0.10 22.0.1 23.0.2 24.0.2 25.0.2)

conda_forge() {
    local installer
    installer=$(command -v micromamba || command -v mamba || command -v conda) || {
        echo "bazelw: neither micromamba nor conda is on PATH; install one, or see docs/building.md" >&2
        return 2
    }
    "$installer" "$@" --quiet --yes --override-channels --channel conda-forge >&2
}

# ensure_environment DIR COMMAND...: runs COMMAND to fill DIR, unless that has succeeded before.
ensure_environment() {
    local prefix=$1
    shift
    [ -e "$prefix/.complete" ] && return
    mkdir -p "$(dirname "$prefix")" "$cache/locks"
    (
        flock 9
        [ -e "$prefix/.complete" ] && exit
        echo "Installing $prefix" >&2
        rm -rf "$prefix"
        "$@" && touch "$prefix/.complete"
    ) 9>"$cache/locks/${prefix##*/}"
}

create_toolchain() {
    conda_forge create --prefix "$1" bazel=7.7.1 openjdk=25 pkg-config cmocka elfutils jansson \
        libcapstone libglib=2.90 liblzma-devel zlib zstd &&
        # Only for glibconfig.h; the package's scripts would bring Python.
        conda_forge install --prefix "$1" --no-deps glib=2.90 &&
        ln -sf libglib-2.0.so.0 "$1/lib/libglib-2.0.so"
}

create_linters() {
    conda_forge create --prefix "$1" clang-tools=22.1.0 clang-22=22.1.0 buildifier=8.5.1 \
        shellcheck=0.11.0 jq=1.8
}

# ensure_recipe NAME: prints the folder that create_NAME fills. Its name changes with the recipe.
ensure_recipe() {
    local prefix
    prefix=$cache/$1-$(declare -f "create_$1" | tr -d ' \n;' | cksum | cut -d' ' -f1)
    ensure_environment "$prefix" "create_$1" "$prefix" && echo "$prefix"
}

ensure_toolchain() {
    local prefix
    prefix=$(ensure_recipe toolchain) || return
    # Bazel calls its install base corrupt unless the files are dated over nine years ahead.
    if [ -z "$(find "$prefix/.dated" -mtime -180 2>/dev/null)" ]; then
        find "$prefix/share/bazel/install" -type f -exec touch -d '+10 years' {} +
        touch "$prefix/.dated"
    fi
    echo "$prefix"
}

ensure_test_jdks() {
    local version
    [ -n "${JVMTI_FUZZ_TEST_JDKS:-}" ] && return
    for version in "${test_jdks[@]}"; do
        ensure_environment "$cache/jdks/$version" \
            conda_forge create --prefix "$cache/jdks/$version" "openjdk=$version" || return
    done
}
