#!/usr/bin/env bash
# Mutates the harness's judging code and counts the mutants that its unit tests kill (docs/evidence.md).
#
# usage: ci/mutants-judge.sh [--survivors] [--sample N] [--seed N] [--timeout SECONDS]
# The options are those of ci/mutants.sh. Each mutant costs a rebuild of the harness.
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=ci/mutation.sh
source ci/mutation.sh

timeout=300
read_options "$@" judge
export TICKPROOF_BUILD_NO_REFERENCE=1 RUST_BACKTRACE=0

copy_sources() {
    git ls-files -z --cached --others --exclude-standard | xargs -0 cp -p --parents --target-directory "$tree"
}

build() {
    in_tree cargo test --quiet --package tickproof --lib --no-run
}

find_killer() {
    in_tree timeout "$timeout" cargo test --package tickproof --lib judge:: >"$work/log" 2>&1 ||
        grep -m 1 -o '^test .* FAILED' "$work/log" || echo timeout
}

prepare_tree
[ -z "$(find_killer)" ] || die "the unmutated harness fails: $(tail -n 40 "$work/log")"
try_mutants --package tickproof --file 'harness/src/judge/*.rs'
