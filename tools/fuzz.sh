#!/usr/bin/env bash
# Runs the named fuzz targets, or all of them: each for a fixed number of runs from a fixed seed, or
# with DIECAST_TEST_LONG for ten minutes. An input that fails is left in build/fuzz/findings.
set -euo pipefail
cd "$(dirname "$0")/.."

declare -A runs=([notation]=10000 [commands]=40 [meshes]=500 [receipts]=3000 [frames]=10000
    [session]=500)
(($#)) || set -- "${!runs[@]}"

tools/build.sh fuzz fuzzers
mkdir -p build/fuzz/findings
for name in "$@"; do
    options=(-timeout=120 -print_final_stats=1 "-artifact_prefix=build/fuzz/findings/$name-")
    corpus=build/fuzz/corpus/$name
    if [[ -n ${DIECAST_TEST_LONG:-} ]]; then
        options+=(-max_total_time=600 -entropic_scale_per_exec_time=1)
    else
        options+=(-seed=1 "-runs=${runs[$name]}")
        corpus+=-short
        rm -rf "$corpus"
    fi
    [[ $name != meshes ]] || options+=(-len_control=0 -max_len=160)
    mkdir -p "$corpus"
    options+=("$corpus")
    [[ ! -d tests/fuzz/seeds/$name ]] || options+=("tests/fuzz/seeds/$name")
    [[ ! -f tests/fuzz/$name.dict ]] || options+=("-dict=tests/fuzz/$name.dict")
    log=build/fuzz/$name.log
    "build/fuzz/tests/fuzz/fuzz_$name" "${options[@]}" >/dev/null 2>"$log" || {
        tail -n 80 "$log"
        exit 1
    }
    echo "$name: $(grep DONE "$log")"
done
