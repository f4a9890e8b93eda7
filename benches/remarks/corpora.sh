#!/usr/bin/env bash
# usage: corpora.sh FOLDER [NAME]...
# Makes whichever of NAME.yaml, NAME.19.bin and NAME.22.bin are absent there, for sqlite, cpp, templates and rust.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
mkdir -p "$1"
cd "$1"
shift
[ $# -gt 0 ] || set -- sqlite cpp templates rust

# Prints the folder of a crate's sources, which cargo fetches.
crate_sources() {
    cargo info --quiet "$1@$2" >/dev/null
    find "${CARGO_HOME:-$HOME/.cargo}/registry/src" -maxdepth 2 -name "$1-$2" -print -quit
}

record() {
    clang-19 -w -O2 -gline-tables-only -c -o scratch.o -fsave-optimization-record -foptimization-record-file=partial "$@"
}

make_sqlite() {
    cp "$(crate_sources libsqlite3-sys 0.30.1)/sqlite3/sqlite3.c" .
    record sqlite3.c
}

make_cpp() {
    record "$here/corpus.cpp"
}

make_templates() {
    record -std=c++20 "$here/templates.cpp"
}

make_rust() {
    rm -rf rust-remarks
    RUSTC_BOOTSTRAP=1 rustc -O -Ccodegen-units=1 -Cdebuginfo=line-tables-only -Cremark=all -Zremark-dir=rust-remarks \
        --edition 2021 --crate-type lib --crate-name regex_syntax --cfg 'feature="std"' --cap-lints allow \
        "$(crate_sources regex-syntax 0.8.5)/src/lib.rs"
    cat rust-remarks/*.yaml >partial
}

for name in "$@"; do
    if [ ! -e "$name.yaml" ]; then
        echo "compiling the $name corpus" >&2
        "make_$name"
        mv partial "$name.yaml"
    fi
    for llvm in 19 22; do
        [ -e "$name.$llvm.bin" ] || "llvm-remarkutil-$llvm" yaml2bitstream "$name.yaml" -o "$name.$llvm.bin"
    done
done
