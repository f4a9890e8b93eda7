#!/usr/bin/env bash
# Runs copies of the Rust and CMake examples as they are, and then with a defect that they must notice.
set -euo pipefail

root=$PWD
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cp -r examples include "$work"

# expect passes|fails TEXT COMMAND...: the command must end that way, and print the text.
expect() {
    local wanted=$1 text=$2 ending=passes
    shift 2
    echo "$*"
    "$@" >"$work/log" 2>&1 || ending=fails
    if [ "$ending" != "$wanted" ] || ! grep -qF -- "$text" "$work/log"; then
        cat "$work/log" >&2
        echo "examples check: expected that it $wanted, with: $text" >&2
        exit 1
    fi
}

cd "$work/examples"
expect passes "Build files have been written" cmake -S cmake -B build -DTICKPROOF="$TICKPROOF"
expect passes "Built target acme_timer" cmake --build build
expect passes "100% tests passed" ctest --test-dir build --no-tests=error
sed -i 's/total_time\[t\] += lap/total_time[t] = lap/' pio-timer-source/pio_timer.c
expect passes "Built target acme_timer" cmake --build build --clean-first
expect fails "intervals add up" ctest --test-dir build --output-on-failure

# With the repository's versions, profile and target folder, the dependencies are already built.
cd rust-crate
cp "$root/Cargo.lock" .
sed -i "s|\"../..\"|\"$root\"|" Cargo.toml
export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$root/target} CARGO_PROFILE_DEV_DEBUG=line-tables-only
known=cfa-stats::report::name_long

expect passes "known-failure: " cargo test --test conformance
sed -n 's/^test \(cfa-stats::[^ ]*\) .*/\1/p' "$work/log" | sort | diff <("$TICKPROOF" list --api cfa-stats | sort) -
# The page's settings for nextest, as they are written there.
sed -n '/^mkdir -p .config/,/^END/p' "$root/docs/cargo-test.md" | PATH=$(dirname "$TICKPROOF"):$PATH sh
expect passes "$known" cargo nextest run
expect fails "TICKPROOF_LIB is set" env TICKPROOF_LIB=left-over.so cargo test --test conformance
expect passes "against libacme_stats.so" cargo test --test conformance tally

# Cargo's new layout, in a copy that borrows the harness that is built by now. Two builds of its library lie side by side.
harness=$(cargo test --test conformance --no-run --message-format=json | grep -o '"[^"]*/libtickproof-[0-9a-f]*\.rlib"' | tr -d '"')
cp -r . ../new-layout
(
    cd ../new-layout
    sed -i '/^tickproof = /d' Cargo.toml
    printf '\n[features]\nwrong = []\n' >>Cargo.toml
    export RUSTC_BOOTSTRAP=1 CARGO_TARGET_DIR=$work/new-target RUSTFLAGS="--extern tickproof=$harness -L dependency=${harness%/*}"
    test=(cargo -Zbuild-dir-new-layout test --test conformance tally)
    expect passes "against libacme_stats.so" "${test[@]}"
    cp -p src/lib.rs right.rs
    sed -i 's/fetch_add/fetch_max/' src/lib.rs
    expect fails "cargo test -- --exact cfa-stats::tally::" "${test[@]}" --features wrong
    cp -p right.rs src/lib.rs
    expect passes "against libacme_stats.so" "${test[@]}"
    builds=("$CARGO_TARGET_DIR"/debug/build/*/*/out/libacme_stats.so)
    expect passes 2 echo "${#builds[@]}"
)

rm tests/baseline.toml
expect passes "6 failures known" env TICKPROOF_BLESS=1 cargo test --test conformance
expect passes "known-failure: " cargo test --test conformance -- --exact "$known"

sed -i 's/\[0; 1024\]/[0; 65536]/' src/lib.rs
expect fails "UNEXPECTED-PASS $known" cargo test --test conformance
sed -i 's/fetch_add/fetch_max/' src/lib.rs
expect fails "cargo test -- --exact cfa-stats::tally::" cargo test --test conformance tally
sed -i 's/acme_stats/acme_typo/' tests/conformance.rs
expect fails "Cargo did not build" cargo test --test conformance
