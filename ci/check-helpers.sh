# shellcheck shell=bash
# For checks that run tickproof and read its results. Needs jq.

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

fail() {
    cat "$work/log" >&2
    echo "$0: $1" >&2
    exit 1
}

# run_expecting STATUS ARGUMENT...: leaves the output in $work/log and the results in $work/results.json.
run_expecting() {
    local wanted=$1 status=0
    shift
    echo "tickproof run $*"
    "$TICKPROOF" run "$@" --json "$work/results.json" >"$work/log" 2>&1 || status=$?
    [ "$status" -eq "$wanted" ] || fail "exit status $status, not $wanted"
}

# results_show WHAT FILTER: FILTER is a jq test on the list of cases.
results_show() {
    jq --exit-status ".cases | $2" "$work/results.json" >/dev/null || fail "expected $1"
}
