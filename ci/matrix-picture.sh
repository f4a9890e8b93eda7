#!/usr/bin/env bash
# Makes docs/matrix.png from real runs. Needs ci/install-libraries.sh and ci/tools/chromium.sh.
set -euo pipefail
cd "$(dirname "$0")/.."

tickproof=${TICKPROOF:-target/release/tickproof}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

results=()
for name in reference llvm-{8,13,14,16,19,22} hdf5-2.2 hdf5-2.2-mpich realm-25.6; do
    "$tickproof" run --impl "$name" --json "$work/$name.json" | tail -n 1
    results+=("$work/$name.json")
done
"$tickproof" report "${results[@]}" --html "$work/matrix.html" >/dev/null

options=(--headless --disable-gpu --no-first-run --disable-background-networking --disable-component-update --disable-sync)
[ "$(id -u)" -ne 0 ] || options+=(--no-sandbox)
chromium "${options[@]}" --user-data-dir="$work/profile" --hide-scrollbars --window-size=1440,1100 \
    --screenshot=docs/matrix.png "file://$work/matrix.html#api=remarks-v1&show=differences"
