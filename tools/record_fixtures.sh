#!/usr/bin/env bash
# Records tests/fixtures/VERSION, which every later release must still read: docs/compatibility.md.
#   tools/record_fixtures.sh [--replace]
# --replace records a set anew. That is only for a version that has not been released.
set -euo pipefail
cd "$(dirname "$0")/.."

tools/build.sh release server/diecast-server client/cli/diecast-cli
DIECAST_BUILD=$PWD/build/release /usr/bin/python3 tests/e2e/record_fixtures.py "$@"
