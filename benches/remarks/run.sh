#!/usr/bin/env bash
# usage: benches/remarks/run.sh [FOLDER [CORPUS]...]
# Prints the reference's speed beside libRemarks, its memory and its linearity. The corpora (0.5 GB) are kept in FOLDER.
# With corpora named, it prints only their speeds.
# Needs ci/libraries/compilers.sh and ci/libraries/llvm.sh to have run, and 2 GB of memory. TURNS sets the number of turns.
set -euo pipefail
export LC_ALL=C
root=$(cd "$(dirname "$0")/../.." && pwd)
folder=${1:-$root/target/remarks-bench}
turns=${TURNS:-3}
corpora=("${@:2}")
[ $# -gt 1 ] || corpora=(sqlite cpp templates rust)

"$root/benches/remarks/corpora.sh" "$folder" "${corpora[@]}"
cd "$folder"
# The settings with which harness/build.rs builds the library that is exported.
CARGO_PROFILE_RELEASE_OPT_LEVEL=3 CARGO_PROFILE_RELEASE_CODEGEN_UNITS=1 cargo rustc --quiet --release \
    --manifest-path "$root/Cargo.toml" --target-dir build --package tickproof-remarks-v1 --crate-type cdylib

# build_driver NAME LINK-ARGUMENT...
build_driver() {
    local mode
    for mode in EVERY_FIELD ENTRIES_ONLY FIELDS_ONLY; do
        cc -std=gnu11 -O2 -fno-plt "-DMODE=$mode" -I/usr/lib/llvm-19/include "$root/benches/remarks/driver.c" "${@:2}" -o "$1-$mode"
    done
}
build_driver reference "$PWD/build/release/libtickproof_remarks_v1.so"
for llvm in 19 22; do
    build_driver "llvm$llvm" "-L/usr/lib/llvm-$llvm/lib" "-Wl,-rpath,/usr/lib/llvm-$llvm/lib" -lRemarks "-lLLVM-$llvm"
done

# row FORMAT FILE LLVM. The drivers take turns, so that a busy spell falls on all, and each one's best line counts.
row() {
    local drivers=({reference,"llvm$3"}-{EVERY_FIELD,ENTRIES_ONLY} reference-FIELDS_ONLY) driver turn rounds
    rm -f "${drivers[@]/%/.log}"
    for ((turn = 0; turn < turns; turn++)); do
        for driver in "${drivers[@]}"; do
            if [[ $1 = yaml && $driver = llvm* ]]; then rounds=1; else rounds=5; fi
            "./$driver" "$1" "$2" "$rounds" >>"$driver.log"
        done
    done
    for driver in "${drivers[@]}"; do
        sort -g "$driver.log" | sed -n 1p
    done | awk -v format="$1" -v file="$2" -v llvm="$3" -v bytes="$(wc -c <"$2")" '
        BEGIN { ours = 1; our_entries = 2; theirs = 3; their_entries = 4; our_fields = 5 }
        # Only bitstream digests can be compared, since LLVM leaves YAML strings undecoded.
        { seconds[NR] = $1; remarks = $2; kib[NR] = $4; seen[NR] = $2 " " $3 " " (format == "bitstream" ? $5 : "") }
        END {
            if (seen[ours] != seen[theirs]) {
                print "the two libraries read " file " differently: " seen[ours] " and " seen[theirs] >"/dev/stderr"
                exit 1
            }
            printf "| %s | %.1f | %d | %d | %.4f | %.4f | %.1fx | %.1fx | %.1fx | %.1f |\n",
                file, bytes / 1e6, remarks, llvm, seconds[theirs], seconds[ours], seconds[theirs] / seconds[ours],
                seconds[theirs] / seconds[our_fields], seconds[their_entries] / seconds[our_entries], kib[ours] / 1024
        }'
}

echo "| input | MB | remarks | LLVM | LLVM s | reference s | every field | ceiling | entries only | MiB beyond input |"
echo "|---|--:|--:|--:|--:|--:|--:|--:|--:|--:|"
for name in "${corpora[@]}"; do
    row yaml "$name.yaml" 19
done
for name in "${corpora[@]}"; do
    row bitstream "$name.19.bin" 19
    row bitstream "$name.22.bin" 22
done
[ $# -le 1 ] || exit 0

# growth LABEL FORMAT SMALL LARGE
growth() {
    local small large
    small=$(./reference-EVERY_FIELD "$2" "$3" 3)
    large=$(./reference-EVERY_FIELD "$2" "$4" 3)
    awk -v label="$1" '{ printf "| %s | %.4f | %.4f | %.1fx | %.1f |\n", label, $1, $6, $6 / $1, $9 / 1024 }' <<<"$small $large"
}

tenfold() {
    for _ in {1..10}; do cat "$1"; done >"$2"
}

printf '\n| input | s | s at ten times the size | growth | MiB beyond the larger input |\n|---|--:|--:|--:|--:|\n'
tenfold sqlite.yaml tenfold.yaml
growth sqlite.yaml yaml sqlite.yaml tenfold.yaml
tenfold cpp.yaml tenfold.yaml
llvm-remarkutil-22 yaml2bitstream tenfold.yaml -o tenfold.bin
growth cpp.22.bin bitstream cpp.22.bin tenfold.bin
# A comment is enough to send a document to the general reader.
sed 's/^--- !.*/& # general/' cpp.yaml >commented.yaml
tenfold commented.yaml tenfold.yaml
growth "cpp.yaml, general reader" yaml commented.yaml tenfold.yaml
rm tenfold.yaml tenfold.bin commented.yaml
