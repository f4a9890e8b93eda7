#!/usr/bin/env bash
# The reference passes with nothing skipped, and the suite catches every fault and passes every variant.
set -euo pipefail

# Optimised, the compiler gives warnings that ci/lint.sh cannot get.
export CFLAGS="-Wall -Wextra -Werror"

results=$(mktemp)
trap 'rm "$results"' EXIT
"$TICKPROOF" run --json "$results"
if grep -E '"verdict": *"(skipped|known-failure)"' "$results"; then
    echo "the reference must be judged on every case" >&2
    exit 1
fi

"$TICKPROOF" faults --catches 1 | grep --line-buffered -v '^caught'
