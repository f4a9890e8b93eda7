#!/usr/bin/env bash
# Compares LLVM's real llvm-c/Remarks.h with the shipped one. Needs ci/libraries/llvm.sh and ci/tools/.
set -euo pipefail

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# failures_are JSON OPTION...: every header case must be judged, and the names at fault must be exactly these.
failures_are() {
    local wanted=$1
    shift
    echo "tickproof run $*"
    "$TICKPROOF" run ::abi:: "$@" --json "$work/results.json" >"$work/log" || [ $? -eq 1 ]
    jq --exit-status --argjson wanted "$wanted" '.cases
        | any(.id | endswith("::signatures"))
        and all(.verdict == "pass" or .verdict == "fail")
        and ([.[].failures[]?.check] | unique) == $wanted' "$work/results.json" >/dev/null || {
        cat "$work/log" >&2
        echo "abi check: expected every case to be judged, with findings on $wanted" >&2
        exit 1
    }
}

for release in 13 19 22; do
    failures_are '[]' --api remarks-v1 --include "/usr/lib/llvm-$release/include"
done

cp -r /usr/include/llvm-c-19 "$work/damaged"
sed -i -e 's/uint64_t LLVMRemarkEntryGetHotness/uint32_t LLVMRemarkEntryGetHotness/' \
    -e 's/LLVMRemarkTypeFailure$/LLVMRemarkTypeFailure = 9/' "$work/damaged/llvm-c/Remarks.h"
failures_are '["LLVMRemarkEntryGetHotness", "LLVMRemarkTypeFailure"]' --api remarks-v1 --include "$work/damaged"

# A header is judged for the target: `long` has 64 bits here, and 32 on Windows.
cp -r include/cfa-stats "$work/long"
sed -i 's/uint64_t exits/unsigned long exits/' "$work/long/cfa_stats.h"
failures_are '[]' --api cfa-stats --include "$work/long"
failures_are '["cfa_stats.ready.sleep.exits"]' --api cfa-stats --include "$work/long" --target x86_64-pc-windows-gnu

# bindgen must understand all that the shipped headers say.
for api in io-timer omr-thread realm-profiling remarks-v0; do
    failures_are '[]' --api "$api" --include "include/$api"
done
