#!/usr/bin/env bash
# Builds the server with each compiler, level and processor whose bits the tests compare, or with
# --list names them. The "native" ones are -O3 -march=native.
set -euo pipefail
cd "$(dirname "$0")/.."

builds=(gcc-O0 gcc-native clang-O0 clang-native aarch64)
[[ -z ${DIECAST_TEST_LONG:-} ]] || builds+=(gcc-O3 clang-O3)

for build in "${builds[@]}"; do
    if [[ ${1:-} == --list ]]; then
        echo "$build"
    else
        tools/build.sh "$build" server/diecast-server
    fi
done
