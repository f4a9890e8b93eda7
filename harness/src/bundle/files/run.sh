#!/bin/sh
# run.sh [CASE]: runs what `make build` built, and leaves what happened in results/. With a case id, only that is run again.
# shellcheck disable=SC2086,SC2154,SC2317,SC2329 # Lists are split on purpose. apis/API.sh sets the variables and calls `run`.
set -eu
cd "$(dirname "$0")"
only=${1-}
# shellcheck source=/dev/null
. ./settings.sh

fail() {
    echo "error: $1" >&2
    exit 2
}

# run NUMBER LABEL FIXTURE INPUT ENVIRONMENT PARAMETER...
run() {
    [ -z "$only" ] || [ "$only" = "$2" ] || return 0
    prefix=results/$api/$1 program=made/$api/$3 input=$4 environment=$5
    shift 5
    [ -z "$input" ] || set -- "$@" "input=$PWD/inputs/$input"
    set -- $RUNNER "$program" "$prefix.observed" fx.folder=work "$@" $lacks
    eval "set -- $environment \"\$@\""
    rm -rf work "$prefix.observed" "$prefix.end"
    mkdir work
    supervised "$prefix" "$@"
    count=$((count + 1))
}

# answer NUMBER DEFAULT ARITHMETIC NAME...: sets answerNUMBER from the integers that a probe observed.
answer() {
    number=$1 value=$2 arithmetic=$3 is_usable=false
    shift 3
    seen=" "
    if [ -f "results/$api/$number.observed" ]; then
        while IFS="	" read -r kind name _ observed; do
            case $kind:$name:$observed in
            end:*) is_usable=true ;;
            int:*[!A-Za-z0-9_]*:* | int:*:*[!0-9-]*) ;;
            int:*) eval "seen_$name=\$observed" && seen="$seen$name " ;;
            esac
        done <"results/$api/$number.observed"
    fi
    for name; do
        case $seen in *" $name "*) ;; *) is_usable=false ;; esac
    done
    if $is_usable; then eval "value=\$(($arithmetic))"; fi
    eval "answer$number=\$value"
    echo "answer$number $value" >>"results/$api/setup"
}

supervised() {
    prefix=$1
    shift
    made/supervise "$TIMEOUT" "$prefix" env "LD_LIBRARY_PATH=$folders${LD_LIBRARY_PATH-.}" \
        "LIBPATH=$folders${LIBPATH-.}" "DYLD_LIBRARY_PATH=$folders${DYLD_LIBRARY_PATH-.}" "$@"
}

if [ -z "$only" ]; then
    rm -rf results
    mkdir results
    printf 'format 1\nbundle %s\nsystem %s\nmachine %s\napis %s\nrunner %s\n' \
        "$bundle" "$(uname -s)" "$(uname -m)" "$APIS" "$RUNNER" >results/setup
else
    [ -f results/setup ] || fail "run every case before you run one again"
    APIS=${only%%::*}
fi
count=0
for api in $APIS; do
    [ -f "made/$api/setup" ] || fail "$api is not built; run make build"
    # shellcheck source=/dev/null
    . "./apis/$api.sh"
    mkdir -p "results/$api"
    cp "made/$api/setup" "results/$api/setup"
    folders=$(cat "made/$api/folders")
    absent=$(sed -n 's/^absent//p' "made/$api/setup")
    lacks=
    for function in $absent; do lacks="$lacks lacks.$function="; done

    eval "supervised \"made/\$api/loads\" LD_BIND_NOW=1 $common_environment \$RUNNER \"made/\$api/loads\""
    read -r ending number _ <"made/$api/loads.end"
    # A memory checker's complaint about loading is left for the cases to report.
    if [ "$ending $number" != "exit 0" ] && [ "$ending $number" != "exit $checker_status" ]; then
        cat "made/$api/loads.err" >&2
        fail "a program that only links to the library for $api ends with: $ending $number"
    fi
    echo "running $api"
    runs
done
rm -rf work
[ "$count" -gt 0 ] || [ -z "$only" ] || fail "there is nothing to run for $only"
echo "Ran $count programs. Bring results/ back into the bundle, and run: tickproof judge DIR"
