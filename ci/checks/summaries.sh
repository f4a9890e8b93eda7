#!/usr/bin/env bash
# Holds the reports on a real library with many defects to their lengths.
set -euo pipefail
# shellcheck source=ci/check-helpers.sh
source ci/check-helpers.sh

# fits FILE LINES
fits() {
    local lines
    lines=$(wc -l <"$1")
    echo "$lines lines"
    [ "$lines" -le "$2" ] || fail "$1 has more than $2 lines"
}

run_expecting 0 --impl llvm-19
mv "$work/results.json" "$work/19.json"

GITHUB_ACTIONS='' run_expecting 1 --impl llvm-22 --no-baseline --markdown "$work/summary.md"
fits "$work/log" 150
fits "$work/summary.md" 100
[ "$(grep -c '^  rerun' "$work/log")" -eq "$(jq '.defects | length' "$work/results.json")" ] ||
    fail "a defect lacks its account"

# Only one side has a baseline, which must not count as a change.
"$TICKPROOF" diff "$work/19.json" "$work/results.json" >"$work/log" || [ $? -eq 1 ]
fits "$work/log" 40
"$TICKPROOF" diff --regressions "$work/19.json" "$work/results.json" >"$work/log" || [ $? -eq 1 ]
grep -q '^2 of .* got worse$' "$work/log" || fail "expected the two failures of the new container"
