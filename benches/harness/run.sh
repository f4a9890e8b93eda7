#!/usr/bin/env bash
# Measures what the harness costs, each time beside the bare work that it cannot avoid. Prints a Markdown table.
# Usage: benches/harness/run.sh [trivial|cold|thread-times]...    It needs GNU time. TICKPROOF names a release binary.
set -euo pipefail
cd "$(dirname "$0")/../.."

if [ -z "${TICKPROOF:-}" ]; then
    cargo build --quiet --release --package tickproof
    TICKPROOF=${CARGO_TARGET_DIR:-$PWD/target}/release/tickproof
fi
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
export TICKPROOF_CACHE=$work/cache
jobs=2

# measure NAME COMMAND...: records seconds and peak KiB under NAME.
measure() {
    local name=$1 started=$EPOCHREALTIME
    shift
    env time -f %M -o "$work/peak" "$@" >"$work/log" 2>&1 || { cat "$work/log" >&2 && exit 1; }
    awk -v seconds="$EPOCHREALTIME" -v started="$started" '{ print seconds - started, $1 }' "$work/peak" >>"$work/$name.runs"
}

# row LABEL OURS BARE...: the best time of OURS against the sum of the best times of the others.
row() {
    local label=$1 name
    shift
    for name in "$@"; do sort -g "$work/$name.runs" | head -n 1; done | awk -v label="$label" '
        NR == 1 { ours = $1; peak = $2 / 1024 }
        NR > 1 { bare += $1 }
        END { printf "| %s | %.2f | %s | %s | %.0f |\n", label, ours,
            bare ? sprintf("%.2f", bare) : "", bare ? sprintf("%.2fx", ours / bare) : "", peak }'
}

# The harness's own test API, with COUNT more cases of its simplest fixture.
trivial() {
    local count=$1 rounds=$2 suite=$work/toy-$1
    cp -r harness/tests/cli/toy "$suite"
    seq "$count" | awk 'BEGIN { print "format = 1" } {
        printf "\n[[case]]\nname = \"sum_%d\"\nsummary = \"Adds one.\"\ncovers = [\"TOY-1\"]\nfixture = \"toy/add.c\"\n", $1
        printf "params = { left = %d, right = 1 }\nexpect = { sum = %d }\n", $1, $1 + 1 }' >"$suite/cases/toy/many.toml"
    echo 'int toy_add(int left, int right) { return left + right; }' | cc -shared -fPIC -x c - -o "$work/libtoy.so"
    cc -Ic-fixtures/support -I"$suite/include/toy" "$suite/c-fixtures/toy/add.c" c-fixtures/support/*.c \
        "$work/libtoy.so" -pthread -lm -ldl -o "$work/add"
    seq -f left=%g "$count" >"$work/arguments"
    # The first round fills the cache, and the best round counts.
    for _ in $(seq 0 "$rounds"); do
        measure "ours-$count" "$TICKPROOF" run --suite "$suite" --api toy --lib "$work/libtoy.so" --jobs $jobs ::many::
        measure "bare-$count" xargs -a "$work/arguments" -P $jobs -n 1 "$work/add" /dev/null right=1
    done
    row "$count trivial cases, beside \`xargs -P$jobs\`" "ours-$count" "bare-$count"
}

cold() {
    "$TICKPROOF" export "$work/reference" >/dev/null
    for _ in 1 2 3; do
        rm -rf "$TICKPROOF_CACHE" "$work/bundle"
        measure cold "$TICKPROOF" run --jobs $jobs
        measure warm "$TICKPROOF" run --jobs $jobs
        "$TICKPROOF" bundle "$work/bundle" >/dev/null
        measure make make -C "$work/bundle" -j $jobs build
    done
    row "the whole suite, warm" warm
    row "the whole suite, cold, beside \`make -j$jobs\` and a warm run" cold make warm
}

thread_times() {
    "$TICKPROOF" export "$work/omr" --api omr-thread >/dev/null
    cc -O2 -Iinclude/omr-thread implementations/reference/omr-thread/benches/thread_times.c \
        "$work/omr/lib/libtickproof_omr_thread.so" "-Wl,-rpath,$work/omr/lib" -o "$work/thread_times"
    echo
    "$work/thread_times"
}

[ $# -gt 0 ] || set -- trivial cold thread-times
echo "| Run | Seconds | Bare seconds | Ratio | Peak MiB |"
echo "|---|--:|--:|--:|--:|"
for part in "$@"; do
    case $part in
    trivial) trivial 1000 9 && trivial 10000 3 ;;
    cold) cold ;;
    thread-times) thread_times ;;
    *) echo "unknown part $part" >&2 && exit 2 ;;
    esac
done
