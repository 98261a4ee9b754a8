#!/usr/bin/env bash
# Runs every linter and test, and ends with one count of them all.
set -uo pipefail
cd "$(dirname "$0")/.." || exit 1

tools/install.sh build test || exit 1

reports=build/reports
rm -rf "$reports"
mkdir -p "$reports"
passed=0
failed=0

# Runs a step, and counts it as one check.
check() {
    local start=$SECONDS
    if "$@"; then
        passed=$((passed + 1))
        echo "ok      $* ($((SECONDS - start)) s)"
    else
        failed=$((failed + 1))
        echo "FAILED  $*"
        return 1
    fi
}

unit_tests() {
    rm -f build/checked/meson-logs/testlog.junit.xml
    meson test -C build/checked --no-rebuild --print-errorlogs
    local status=$?
    cp build/checked/meson-logs/testlog.junit.xml "$reports/unit.xml" && return $status
}

end_to_end_tests() {
    /usr/bin/python3 -m pytest -q -n 3 --junitxml="$reports/e2e.xml" tests/e2e
}

# Those that need only the server. A race makes it exit with a status that fails its test.
thread_tests() {
    local files=(access admin backup cloth durability frames games holding_up http limits live
        operating rooms table)
    files=("${files[@]/#/tests/e2e/test_}")
    tools/build.sh threads && DIECAST_TEST_LONG='' DIECAST_BUILD=$PWD/build/threads \
        /usr/bin/python3 -m pytest -q -n 3 -k 'not both_clients and not a_client_starts_afresh' \
        --junitxml="$reports/threads.xml" "${files[@]/%/.py}"
}

if check tools/build.sh checked; then
    for linter in format tidy python shell web; do check tools/lint.sh "$linter"; done
    check unit_tests
    check tools/fuzz.sh
    check tools/other_builds.sh
    check end_to_end_tests
    [[ -z ${DIECAST_TEST_LONG:-} ]] || check thread_tests
fi
/usr/bin/python3 tools/count_tests.py "$passed" "$failed" "$reports"
