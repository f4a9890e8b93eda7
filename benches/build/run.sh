#!/usr/bin/env bash
# usage: benches/build/run.sh COMMIT [FOLDER]
# Times a clean release build and the first `cargo test` of examples/rust-crate, for COMMIT and then for HEAD.
# Prints a Markdown table. The checkouts and their binaries stay in FOLDER, if one is named. It needs GNU time.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
[ $# -ge 1 ] || { echo "$0: name the commit to compare with" >&2 && exit 2; }
work=${2:-$(mktemp -d)}
[ $# -ge 2 ] || trap 'rm -rf "$work"' EXIT
unset CARGO_TARGET_DIR

# measure LABEL FOLDER COMMAND...: downloads do not count.
measure() (
    cd "$2"
    cargo fetch --quiet
    TICKPROOF_CACHE=$PWD/target/cache env time -f '%e %U %S' -o time "${@:3}" >log 2>&1 || { cat log >&2 && exit 1; }
    awk -v label="$1" '{ printf "| %s | %.0f | %.0f |\n", label, $1, $2 + $3 }' time
)

echo "| Build | Seconds | CPU seconds |"
echo "|---|--:|--:|"
for commit in "$1" HEAD; do
    checkout=$work/$(git -C "$root" rev-parse --short "$commit")
    mkdir -p "$checkout"
    git -C "$root" archive "$commit" | tar --extract --directory "$checkout"
    measure "$commit: \`cargo build --release\`" "$checkout" cargo build --release
    cp "$checkout/Cargo.lock" "$checkout/examples/rust-crate"
    measure "$commit: the example's first \`cargo test\`" "$checkout/examples/rust-crate" cargo test
done
