#!/usr/bin/env bash
# The release binary is small, and outlives a panic of bindgen although it cannot unwind.
set -euo pipefail
# shellcheck source=ci/check-helpers.sh
source ci/check-helpers.sh

cargo build --quiet --release --package tickproof
TICKPROOF=${CARGO_TARGET_DIR:-target}/release/tickproof

wc -c <"$TICKPROOF" >"$work/log"
[ "$(cat "$work/log")" -le 20000000 ] || fail "the release binary is over 20 MB"

cat include/io-timer/io_timer.h - >"$work/io_timer.h" <<<'__extension__ typedef _Complex int gaussian;'
run_expecting 3 --api io-timer --include "$work" abi::layouts ::object::
grep -q 'bindgen gave up' "$work/log" || fail "bindgen read the header, so find another that it panics on"
