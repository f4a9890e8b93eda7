#!/usr/bin/env bash
# Runs every cell that a Linux machine can, even after one has failed, and merges the results into a page.
set -euo pipefail
# shellcheck source=ci/cell.sh
source "$(dirname "$0")/cell.sh"

build_tickproof
failed=()
for cell in "$checkout"/ci/cells/*.sh; do
    name=$(basename "$cell" .sh)
    [ "$name" != macos ] || continue
    echo "== $name"
    rm -f "$TICKPROOF_RESULTS/$name.json"
    "$cell" "$@" || failed+=("$name")
done
"$TICKPROOF" report "$TICKPROOF_RESULTS"/*.json --html "$TICKPROOF_RESULTS/matrix.html" || failed+=(report)
if [ "${#failed[@]}" -gt 0 ]; then
    echo "failed: ${failed[*]}" >&2
    exit 1
fi
