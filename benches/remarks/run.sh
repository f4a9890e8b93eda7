#!/usr/bin/env bash
# usage: benches/remarks/run.sh [FOLDER]
# Prints the reference's speed beside libRemarks, its memory and its linearity. The corpora (0.5 GB) are kept in FOLDER.
# Needs ci/libraries/compilers.sh and ci/libraries/llvm.sh to have run, and 2 GB of memory.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
folder=${1:-$root/target/remarks-bench}
turns=${TURNS:-3}

"$root/benches/remarks/corpora.sh" "$folder"
cd "$folder"
CARGO_PROFILE_RELEASE_LTO=true CARGO_PROFILE_RELEASE_CODEGEN_UNITS=1 cargo rustc --quiet --release \
    --manifest-path "$root/Cargo.toml" --target-dir build --package tickproof-remarks-v1 --crate-type cdylib

# build_driver NAME LINK-ARGUMENT...
build_driver() {
    local compile=(cc -std=gnu11 -O2 -fno-plt -I/usr/lib/llvm-19/include "$root/benches/remarks/driver.c" "${@:2}")
    "${compile[@]}" -o "$1-fields"
    "${compile[@]}" -o "$1-entries" -DENTRIES_ONLY
}
build_driver reference "$PWD/build/release/libtickproof_remarks_v1.so"
for llvm in 19 22; do
    build_driver "llvm$llvm" "-L/usr/lib/llvm-$llvm/lib" "-Wl,-rpath,/usr/lib/llvm-$llvm/lib" -lRemarks "-lLLVM-$llvm"
done

# race DEPTH FORMAT FILE LLVM: prints each side's best line. They take turns, so a busy spell falls on both.
race() {
    local turn
    for ((turn = 0; turn < turns; turn++)); do
        "./reference-$1" "$2" "$3" 5 >&3
        "./llvm$4-$1" "$2" "$3" "$([ "$2" = yaml ] && echo 1 || echo 5)" >&4
    done 3>reference.log 4>llvm.log
    echo "$(sort -g reference.log | sed -n 1p) $(sort -g llvm.log | sed -n 1p)"
}

# row FORMAT FILE LLVM. Only bitstream digests can be compared, since LLVM leaves YAML strings undecoded.
row() {
    local fields entries
    fields=$(race fields "$@")
    entries=$(race entries "$@")
    awk -v format="$1" -v file="$2" -v llvm="$3" -v bytes="$(wc -c <"$2")" '{
        if ($2 != $7 || $3 != $8 || (format == "bitstream" && $5 "" != $10 "")) {
            print "the two libraries read " file " differently: " $0 >"/dev/stderr"
            exit 1
        }
        printf "| %s | %.1f | %d | %d | %.4f | %.4f | %.1fx | %.1fx | %.1f |\n",
            file, bytes / 1e6, $2, llvm, $6, $1, $6 / $1, $16 / $11, $4 / 1024
    }' <<<"$fields $entries"
}

echo "| input | MB | remarks | LLVM | LLVM s | reference s | every field | entries only | MiB beyond input |"
echo "|---|--:|--:|--:|--:|--:|--:|--:|--:|"
shopt -s inherit_errexit
for name in sqlite cpp rust; do
    row yaml "$name.yaml" 19
done
for name in sqlite cpp rust; do
    row bitstream "$name.19.bin" 19
    row bitstream "$name.22.bin" 22
done

# growth LABEL FORMAT SMALL LARGE
growth() {
    local small large
    small=$(./reference-fields "$2" "$3" 3)
    large=$(./reference-fields "$2" "$4" 3)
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
