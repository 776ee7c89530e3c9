#!/usr/bin/env bash
# Adds the JDKs that conda-forge lacks to those of the tests, from Debian unstable. They need its
# glibc too, so that is kept beside them. Needs root, debootstrap and patchelf.
set -euo pipefail
# shellcheck source=tools/cache.sh
. "$(dirname "${BASH_SOURCE[0]}")/cache.sh"
# shellcheck source=tools/debian.sh
. "$(dirname "${BASH_SOURCE[0]}")/debian.sh"

releases=(26 27 28)

# create_jdk RELEASE HOME. The packages are only unpacked, since their scripts need a whole system.
create_jdk() {
    # shellcheck disable=SC2016 # for the inner shell
    chroot "$system" sh -ec 'cd "$(mktemp -d)"
        apt-get -qq download "openjdk-$1-jre-headless" "openjdk-$1-jdk-headless" 2>/dev/null
        for package in *.deb; do dpkg -x "$package" / && rm "$package"; done
        find /usr/lib/jvm -xtype l -delete
        rm -rf /srv/jdk && cp -aL /usr/lib/jvm/java-"$1"-openjdk-* /srv/jdk' - "$1" || return
    mv "$system/srv/jdk" "$2" &&
        use_system_libraries "\$ORIGIN:\$ORIGIN/../lib" "$2"/bin/* "$2/lib/jspawnhelper" &&
        "$2/bin/java" -version
}

for release in "${releases[@]}"; do
    home=${JVMTI_FUZZ_TEST_JDKS:-$cache/jdks}/$release
    ensure_environment "$home" create_jdk "$release" "$home"
done
