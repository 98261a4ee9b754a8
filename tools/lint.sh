#!/usr/bin/env bash
# Runs one linter, or all of them, on the given files or else on every file of the project.
#   tools/lint.sh format|tidy|python|shell|all [FILE...]
set -euo pipefail
cd "$(dirname "$0")/.."

linter=$1
shift
files=("$@")
if ((${#files[@]} == 0)); then
    mapfile -t files < <(find dev .ci common proto server client tests tools -type f | sort)
fi

matching() {
    printf '%s\n' "${files[@]}" | { grep -E "$1" || true; }
}

lint_format() {
    matching '\.[ch](pp)?$' | xargs -r clang-format --dry-run --Werror
}

lint_tidy() {
    matching '\.c$' | xargs -r -n 4 -P "$(nproc)" clang-tidy --quiet -p build/checked 2>&1 |
        { grep -Ev '^[0-9]+ warnings? generated\.$' || true; }
}

lint_python() {
    matching '\.py$' | xargs -r /usr/bin/python3 -m flake8
    matching '^tools/.*\.py$' | xargs -r /usr/bin/python3 -m mypy --strict --no-error-summary
}

lint_shell() {
    matching '^dev$|^\.ci/run$|\.sh$' | xargs -r shellcheck
}

if [[ $linter == all ]]; then
    for linter in format tidy python shell; do "lint_$linter"; done
else
    "lint_$linter"
fi
