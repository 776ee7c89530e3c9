workspace(name = "jvmti_fuzz")

load("//tools:jdk.bzl", "local_jdk")
load("//tools:pkg_config.bzl", "pkg_config_library")

local_jdk(name = "jdk")

pkg_config_library(
    name = "capstone",
    package = "capstone",
)

pkg_config_library(
    name = "cmocka",
    package = "cmocka",
)

pkg_config_library(
    name = "elfutils",
    package = "libdw",
)

pkg_config_library(
    name = "glib",
    package = "glib-2.0",
)

pkg_config_library(
    name = "jansson",
    package = "jansson",
)

pkg_config_library(
    name = "zlib",
    package = "zlib",
)

pkg_config_library(
    name = "pcre2",
    package = "libpcre2-8",
)
