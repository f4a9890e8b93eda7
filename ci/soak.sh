#!/usr/bin/env bash
# Runs the reference again and again on an overloaded machine, and counts false failures (docs/evidence.md).
#
# usage: ci/soak.sh [--runs N] [--load N] [--together N] [PART]... [-- OPTION...]
#   PART        volatile (100 runs of the real-clock and concurrent cases), full (10 runs), qemu (3) or wine (3); default: all
#   --runs      that many runs of each part instead
#   --load      busy loops for each processor: 4 by default, 0 for none
#   --together  runs at a time, on top of that load: 1 by default
#   OPTION      for tickproof run, such as --api ID or --impl NAME
#
# Needs jq, and for qemu and wine the cross tools. $TICKPROOF names a built tickproof.
# The results of a run with a failure stay in target/soak. Exits 1 on any failure, or at 1% inconclusive.
set -euo pipefail
cd "$(dirname "$0")/.."

declare -A default_runs=([volatile]=100 [full]=10 [qemu]=3 [wine]=3)
declare -A selection=([volatile]=--volatile [full]='' [qemu]=--target=s390x-unknown-linux-gnu [wine]=--target=x86_64-pc-windows-gnu)
parts=() runs='' load=4 together=1 loops=()

die() {
    echo "$0: $1" >&2
    exit 2
}

while [ $# -gt 0 ] && [ "$1" != -- ]; do
    case $1 in
    --runs | --load | --together)
        [[ ${2:-} =~ ^(0|[1-9][0-9]*)$ ]] || die "$1 needs a number"
        printf -v "${1#--}" %s "$2"
        shift
        ;;
    volatile | full | qemu | wine) parts+=("$1") ;;
    *) die "unknown argument $1; the head of this script lists them" ;;
    esac
    shift
done
options=("${@:2}")
[ "${#parts[@]}" -gt 0 ] || parts=(volatile full qemu wine)
[[ $runs != 0 && $together != 0 ]] || die "--runs and --together need at least 1"

mkdir -p target/soak
work=$(mktemp -d target/soak/XXXXXX)
cp "${TICKPROOF:-target/debug/tickproof}" "$work/tickproof"
trap 'rm "$work/tickproof"; [ "${#loops[@]}" -eq 0 ] || kill "${loops[@]}"' EXIT

# run_once PART NUMBER: leaves a line for each case in $work/PART-NUMBER.tsv.
run_once() {
    local results=$work/$1-$2.json log=$work/$1-$2.log status=0 started=$SECONDS
    "$work/tickproof" run ${selection[$1]:+"${selection[$1]}"} "${options[@]}" --json "$results" >"$log" 2>&1 || status=$?
    # An incomplete run (3) has gaps or inconclusive cases. The summary counts the latter.
    [ "$status" -le 1 ] || [ "$status" -eq 3 ] || die "the run gave no verdict: $(tail -n 20 "$log")"
    jq -r --arg part "$1" '.cases[] | [$part, .verdict, .id] | @tsv' "$results" >"$work/$1-$2.tsv"
    if [ "$status" -eq 0 ]; then
        rm "$results" "$log"
        echo "$1 $2: conforms, $((SECONDS - started)) s"
    elif [ "$status" -eq 3 ]; then
        echo "$1 $2: incomplete, see $results"
    else
        echo "$1 $2: FAILED, see $results"
    fi
}

summarise() {
    awk -F '\t' '
        $2 == "skipped" { next }
        { cases[$1]++ }
        $2 ~ /^(fail|crash|timeout|missing|unexpected-pass)$/ { failures[$1]++; times[$2 " " $3]++ }
        $2 == "inconclusive" { inconclusive[$1]++; times[$2 " " $3]++ }
        END {
            for (what in times) printf "%5d %s\n", times[what], what
            for (part in cases) {
                printf "%s: %d case runs, %d false failures, %d inconclusive (%.2f%%)\n",
                    part, cases[part], failures[part], inconclusive[part], 100 * inconclusive[part] / cases[part]
                if (failures[part] > 0 || 100 * inconclusive[part] >= cases[part]) status = 1
            }
            exit status
        }' "$work"/*.tsv
}

# Each loop ends with this script, even if that is killed outright.
for ((loop = 0; loop < load * $(getconf _NPROCESSORS_ONLN); loop++)); do
    while kill -0 $$ 2>/dev/null; do :; done &
    loops+=($!)
done
for part in "${parts[@]}"; do
    lanes=()
    for ((lane = 1; lane <= together; lane++)); do
        for ((run = lane; run <= ${runs:-${default_runs[$part]}}; run += together)); do
            run_once "$part" "$run"
        done &
        lanes+=($!)
    done
    for lane in "${lanes[@]}"; do wait "$lane"; done
done
summarise
