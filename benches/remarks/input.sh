#!/usr/bin/env bash
# usage: benches/remarks/input.sh [FOLDER]
# Prints what `run --input` takes beside a C program that reads every field with the same library, on 100 MB and on an
# eighth of that. It needs what run.sh does, and GNU time. TICKPROOF names a release binary, and TURNS the number of turns.
set -euo pipefail
export LC_ALL=C
root=$(cd "$(dirname "$0")/../.." && pwd)
folder=${1:-$root/target/remarks-bench}

if [ -z "${TICKPROOF:-}" ]; then
    cargo build --quiet --release --manifest-path "$root/Cargo.toml" --package tickproof
    TICKPROOF=${CARGO_TARGET_DIR:-$root/target}/release/tickproof
fi
"$root/benches/remarks/corpora.sh" "$folder" templates
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
export TICKPROOF_CACHE=$work/cache
"$TICKPROOF" export --api remarks-v1 "$work/out" >/dev/null

build_driver() {
    cc -std=gnu11 -O2 -fno-plt -I/usr/lib/llvm-19/include "$root/benches/remarks/driver.c" "${@:2}" -o "$work/$1"
}
build_driver reference "-L$work/out/lib" "-Wl,-rpath,$work/out/lib" -ltickproof_remarks_v1
build_driver llvm-19 -L/usr/lib/llvm-19/lib -Wl,-rpath,/usr/lib/llvm-19/lib -lRemarks -lLLVM-19

# measure NAME COMMAND...: adds seconds and the peak KiB of the largest process. Differences, exit 1, are expected.
measure() {
    local started=$EPOCHREALTIME
    env time -q -f %M -o "$work/peak" "${@:2}" >"$work/log" 2>&1 || [ $? -eq 1 ] || { cat "$work/log" >&2 && exit 1; }
    awk -v seconds="$EPOCHREALTIME" -v started="$started" '{ print seconds - started, $1 }' "$work/peak" >>"$work/$1.runs"
}

echo "| library | MB | C reader s | --input s | ratio | MiB beyond input |"
echo "|---|--:|--:|--:|--:|--:|"
for copies in 1 8; do
    for _ in $(seq "$copies"); do cat "$folder/templates.yaml"; done >"$work/input.yaml"
    for library in llvm-19 reference; do
        rm -f "$work"/*.runs
        # The first turn fills the cache, and the best turn counts.
        for _ in $(seq 0 "${TURNS:-5}"); do
            measure bare "$work/$library" yaml "$work/input.yaml" 1
            measure ours "$TICKPROOF" run --api remarks-v1 --impl "$library" --input "$work/input.yaml" input::
        done
        for name in bare ours; do sort -g "$work/$name.runs" | sed -n 1p; done | paste -s |
            awk -v library="$library" -v bytes="$(wc -c <"$work/input.yaml")" '{
                printf "| %s | %.0f | %.2f | %.2f | %.1fx | %.0f |\n", library, bytes / 1e6, $1, $3, $3 / $1, $4 / 1024 - bytes / 2^20 }'
    done
done
