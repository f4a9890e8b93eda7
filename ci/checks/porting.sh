#!/usr/bin/env bash
# Follows docs/porting.md in an empty folder. An `sh` block is run, a `c` block is saved under the name in its first
# line, and each line of a `text` block must be in what the last `sh` block printed.
set -euo pipefail
# shellcheck source=ci/check-helpers.sh
source ci/check-helpers.sh

page=$PWD/docs/porting.md
mkdir "$work/empty"
cd "$work/empty"

tickproof() { "$TICKPROOF" "$@"; }

follow_command() {
    local wanted=0 status=0
    [[ $1 =~ \#\ exits\ with\ ([0-9]) ]] && wanted=${BASH_REMATCH[1]}
    echo "$1"
    eval "$1" >>"$work/log" 2>&1 </dev/null || status=$?
    [ "$status" -eq "$wanted" ] || fail "exit status $status, not $wanted"
}

kind='' file=''
while IFS= read -r line; do
    case $kind:$line in
    ':```sh') kind='sh' && : >"$work/log" ;;
    ':```'*) kind=${line#'```'} file='' ;;
    *':```') kind='' ;;
    sh:*) follow_command "$line" ;;
    text:*) grep -qF -- "$line" "$work/log" || fail "the page shows what was not printed: $line" ;;
    c:*)
        if [ -z "$file" ]; then read -r _ file _ <<<"$line" && : >"$file"; fi
        printf '%s\n' "$line" >>"$file"
        ;;
    esac
done <"$page"

# is_fully_ticked API PLATFORM RESULTS
is_fully_ticked() {
    tickproof checklist --api "$1" --platform "$2" "$3" >"$work/log"
    if ! grep -qF -- '- [x]' "$work/log" || grep -qF -e '- [ ]' -e 'Fix next' "$work/log"; then
        fail "the checklist of $1 is not fully ticked"
    fi
}
is_fully_ticked pio-timer board.toml results.json

run_expecting 1 --impl threads/tickproof.toml --platform board.toml
[ "$(wc -l <"$work/log")" -le 80 ] || fail "the skeleton's first run is over 80 lines"
tail -n 3 "$work/log" | grep -qi next || fail "the skeleton's first run does not end with what to do next"
results_show "only stubs to be found wanting" 'all(.verdict != "fail" and .verdict != "crash" and .verdict != "timeout")'

run_expecting 0 --api omr-thread --platform board.toml
is_fully_ticked omr-thread board.toml "$work/results.json"
