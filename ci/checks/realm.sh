#!/usr/bin/env bash
# Holds realm-profiling against real Realm, and the reference against Valgrind. Needs ci/libraries/realm.sh.
set -euo pipefail

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# judge_all ARGUMENT...: the run must conform, with no case skipped or inconclusive.
judge_all() {
    "$TICKPROOF" run "$@" --json "$work/results.json"
    jq --exit-status '.cases | all(.verdict != "skipped" and .verdict != "inconclusive")' "$work/results.json"
}

judge_all --impl realm-25.6

# Between them these reach every fixture, each kind of operation and each kind of list.
judge_all --api realm-profiling --runner "valgrind --read-inline-info=no" \
    ::captured::copy ::symbols::exactly ::damage::truncated ::reading::large ::reading::live ::operations::cancelled \
    ::requests::several ::requests::too_big ::validation::copy ::waits::of_tasks ::timing::wait_of ::load::reused \
    ::runtime::
