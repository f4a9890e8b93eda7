#!/usr/bin/env bash
# Runs the matrix of docs/ci.md as the page gives it, on a timer with one defect everywhere and one on s390x alone.
set -euo pipefail
# shellcheck source=ci/check-helpers.sh
source ci/check-helpers.sh

root=$PWD
targets=(x86_64-unknown-linux-gnu s390x-unknown-linux-gnu)
cd "$work"
mkdir bin
ln -s "$TICKPROOF" bin/tickproof
export PATH=$work/bin:$PATH GITHUB_STEP_SUMMARY=$work/summary.md

sed -n '/^## A matrix with one gate/,/^## nextest/p' "$root/docs/ci.md" |
    awk '/^```$/ { file = "" } file { print > file } /^```sh$/ { file = "block-" ++blocks }'
mv block-1 bless
mv block-2 shard
mv block-3 gate

# exits STATUS TEXT COMMAND...: the command must end that way, and print the text.
exits() {
    local wanted=$1 text=$2 status=0
    shift 2
    echo "$*"
    "$@" >log 2>&1 || status=$?
    [ "$status" -eq "$wanted" ] || fail "exit status $status, not $wanted"
    grep -qF -- "$text" log || fail "expected: $text"
}

# build TARGET COMPILER EDIT: builds the example's timer, changed by a sed script.
build() {
    local example=$root/examples/pio-timer-source
    mkdir -p "build/$1"
    sed "$3" "$example/pio_timer.c" >timer.c
    "$2" -shared -fPIC -I"$root/include/pio-timer" -I"$example" timer.c "$example/imports.c" -o "build/$1/libacme.so"
}

takes_null='s/if (pt == NULL)/if (0)/'
little_endian='s/return pt->type;/return *(unsigned char *)\&pt->type;/'
build "${targets[0]}" cc "$takes_null; $little_endian"
build "${targets[1]}" s390x-linux-gnu-gcc "$takes_null; $little_endian"

exits 0 "blessed baseline.toml" bash -e bless
grep -qF "targets = [\"${targets[1]}\"]" baseline.toml || fail "no entry is for s390x alone"
for target in "${targets[@]}"; do
    for shard in 1 2; do
        exits 0 "only shard $shard/2" env TARGET="$target" SHARD="$shard" bash -e shard
    done
done
: >summary.md
exits 0 "conforms, known failures aside" bash -e gate
[ "$(grep -c '^### .* conforms' summary.md)" -eq 2 ] || fail "the job's summary lacks a target"

mv "results/${targets[1]}-2.json" lost.json
exits 2 "${targets[1]}-2.json" bash -e gate
exits 3 "shard 2/2 is absent" tickproof report --check results/*.json
mv lost.json "results/${targets[1]}-2.json"

cp -r results before
build "${targets[0]}" cc "$takes_null; s/total_time\[t\] += lap/total_time[t] = lap/"
for shard in 1 2; do
    exits 0 "does not conform" env TARGET="${targets[0]}" SHARD="$shard" bash -e shard
done
exits 1 "intervals add up" bash -e gate
exits 1 "New failures" tickproof diff --regressions {before,results}/"${targets[0]}"-{1,2}.json
exits 0 "got worse" tickproof diff --regressions {results,before}/"${targets[0]}"-{1,2}.json

# The CMake module passes a cross build's target and emulator on.
exits 0 "Build files" cmake -S "$root/examples/cmake" -B cross -DCMAKE_TOOLCHAIN_FILE="$root/examples/cmake/s390x.cmake"
exits 0 "Built target" cmake --build cross
exits 0 "on ${targets[1]} conforms" ctest --test-dir cross --verbose --no-tests=error -R ::clock_type
jq --exit-status '.toolchain.runner | endswith("qemu-s390x -L /usr/s390x-linux-gnu")' cross/*.groups/*.json >log ||
    fail "the emulator was not passed on"
