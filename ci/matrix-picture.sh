#!/usr/bin/env bash
# Makes docs/matrix.png from real runs. Needs ci/install-libraries.sh and ci/tools/chromium.sh.
set -euo pipefail
cd "$(dirname "$0")/.."

tickproof=${TICKPROOF:-target/release/tickproof}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

results=()
record() {
    "$tickproof" run --impl "$@" --json "$work/$1.json" >/dev/null || [ $? -eq 1 ]
    results+=("$work/$1.json")
}
record llvm-8 --no-baseline
record llvm-19
record llvm-22
record realm-25.6 --no-baseline
"$tickproof" report "${results[@]}" --html "$work/matrix.html"

options=(--headless --disable-gpu --no-first-run --disable-background-networking --disable-component-update --disable-sync)
[ "$(id -u)" -ne 0 ] || options+=(--no-sandbox)
chromium "${options[@]}" --user-data-dir="$work/profile" --hide-scrollbars --window-size=1440,1100 \
    --screenshot=docs/matrix.png "file://$work/matrix.html#api=remarks-v1&show=differences"
