#!/usr/bin/env bash
# Runs the examples of docs/validating.md and docs/formats.md as they are written, and follows every link of the docs.
set -euo pipefail
# shellcheck source=ci/check-helpers.sh
source ci/check-helpers.sh
root=$PWD
PATH=$(dirname "$TICKPROOF"):$PATH
touch "$work/log"

# block PAGE LANGUAGE HEADING: the code under that heading.
block() {
    awk -v fence="\`\`\`$2" -v heading="$3" '/^```/ { is_wanted = !is_code && $0 == fence && is_under; is_code = !is_code; next }
        /^#/ && !is_code { sub(/^#+ /, ""); is_under = $0 == heading } is_wanted' "$root/docs/$1" | grep .
}

anchors() {
    sed -n 's/^#\+ //p' "$1" | tr '[:upper:] ' '[:lower:]-' | tr -cd 'a-z0-9_\n-'
}

tick='`'
while read -r page; do
    while IFS='#' read -r path anchor; do
        target=$(dirname "$page")/${path:-$(basename "$page")}
        if [ ! -e "$target" ] || { [ -n "$anchor" ] && ! grep -qxF -- "$anchor" <(anchors "$target"); }; then
            echo "$page: $path#$anchor" >>"$work/log"
        fi
    done < <(sed "/^$tick$tick$tick/,/^$tick$tick$tick/d; s/${tick}[^$tick]*$tick//g" "$page" | grep -oE '\]\([^) ]+\)' | sed 's/^](//; s/)$//' | grep -v '^https\?:')
done < <(git ls-files '*.md')
[ ! -s "$work/log" ] || fail "these links lead nowhere"

cd "$work"
tickproof export out --api remarks-v1 --api io-timer >log
mkdir build
cp out/lib/libtickproof_io_timer.so build/libacme.so
for heading in "Validating your library" "Accepting known failures" "Your own headers"; do
    block validating.md sh "$heading" | sh -e >log 2>&1 || fail "the example under \"$heading\" failed"
done

# The failure that the page shows is what its last line prints.
block validating.md text "Reading a failure" >shown
sed -n 's/^ *rerun *//p' shown | sh >log 2>&1 || true
! grep -vxFf log shown || fail "the failure in docs/validating.md is out of date"

cp out/lib/libtickproof_remarks_v1.so build/libacme.so
block formats.md toml Manifests >acme.toml
block formats.md toml Baselines >acme.baseline.toml
known=$(sed -n 's/^case = "\(.*\)"/\1/p' acme.baseline.toml)
run_expecting 0 --impl llvm-22 --baseline acme.baseline.toml --exact "$known"
run_expecting 1 --impl acme.toml --exact "$known"
results_show "the reference not to have LLVM's defect" 'all(.verdict == "unexpected-pass")'
block formats.md toml "Platform files" | grep -v '^extends' >board.toml
tickproof checklist --platform board.toml >log 2>&1 || fail "the platform file does not load"
