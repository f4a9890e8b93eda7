#!/usr/bin/env bash
# usage: fuzz/run.sh yaml|bitstream [SECONDS]
# Needs cargo-fuzz. The parsers are safe Rust, so no sanitizer is used and a stable compiler will do.
set -euo pipefail
target=${1:?usage: fuzz/run.sh yaml|bitstream [SECONDS]}
cd "$(dirname "$0")"

mkdir -p "corpus/$target"
exec cargo fuzz run --fuzz-dir . --sanitizer none --debug-assertions "$target" "corpus/$target" "seeds/$target" -- \
    -max_total_time="${2:-120}" -max_len=1024 -timeout=2 -malloc_limit_mb=16
