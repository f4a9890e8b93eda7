#!/bin/sh
# run.sh [CASE]: runs what `make build` built, and leaves what happened in results/. With a case id, only that is run again.
# shellcheck disable=SC2086,SC2154,SC2317,SC2329 # Lists are split on purpose. apis/API.sh sets the variables and calls `run`.
set -eu
cd "$(dirname "$0")"
only=${1-}
# shellcheck source=/dev/null
for part in common.sh settings.sh; do . "./$part"; done
tab=$(printf '\t')

# supervised PREFIX WORD...: runs a command, which may start with assignments, with an empty made/work.
supervised() {
    prefix=$1
    shift
    rm -f "$prefix.observed" "$prefix.end"
    remove_work
    mkdir made/work
    made/supervise "$TIMEOUT" "$MEMORY" made/work "$prefix" env "LD_LIBRARY_PATH=$folders${LD_LIBRARY_PATH-.}" \
        "LIBPATH=$folders${LIBPATH-.}" "DYLD_LIBRARY_PATH=$folders${DYLD_LIBRARY_PATH-.}" "$@"
    remove_work
}

remove_work() {
    [ ! -d made/work ] || rm -rf made/work 2>/dev/null || { chmod -R u+rwx made/work && rm -rf made/work; }
}

# execute NUMBER FIXTURE INPUT ENVIRONMENT PARAMETER...
execute() {
    result=results/$api/$1 program=made/$api/$2$suffix input=$3 environment=$4
    shift 4
    [ -z "$input" ] || set -- "$@" "input=$PWD/inputs/$input"
    set -- $RUNNER "$program" "$result.observed" fx.folder=made/work "$@" $lacks
    eval "set -- $environment \"\$@\""
    # Only a run that measured nothing is tried again, so no failure is ever retried away.
    for _ in 1 2 3; do
        supervised "$result" "$@"
        grep "^inconclusive$tab" "$result.observed" >/dev/null 2>&1 || break
    done
    count=$((count + 1))
}

# probe NUMBER FIXTURE INPUT ENVIRONMENT PARAMETER...
probe() {
    [ -f "results/$api/$1.end" ] || execute "$@"
}

# answer NUMBER DEFAULT KIND NAME: sets answerNUMBER to what that probe observed.
answer() {
    value=$(awk -F "$tab" -v kind="$3" -v name="$4" '
        { depth += ($1 == "open") - ($1 == "close") }
        $1 == kind && $2 == name && depth == 0 { value = $4 }
        $1 == "end" { print value; exit }' "results/$api/$1.observed" 2>/dev/null) || :
    eval "answer$1=\${value:-\$2}"
    echo "answer$1 ${value:-$2}" >>"results/$api/setup"
}

hangs_are_the_rule() {
    [ "$timeouts" -gt 0 ] && [ $((timeouts * hangs_one_in)) -ge "$ran" ]
}

# run CASE NUMBER FIXTURE INPUT ENVIRONMENT PARAMETER...
run() {
    label=$1
    shift
    [ -z "$only" ] || [ "$only" = "$label" ] || return 0
    if hangs_are_the_rule && [ $((earlier_timeouts + timeouts)) -ge "$fewest_timeouts" ]; then
        echo abandoned >"results/$api/$1.end"
        return
    fi
    execute "$@"
    ran=$((ran + 1))
    read -r ending _ <"$result.end"
    case "$ending: $known_hangs " in
    *" $label "*) ;;
    timeout:*) timeouts=$((timeouts + 1)) ;;
    esac
}

# Writes made/API/loaded: each line of made/API/suppliers, after the file that the loader has for its symbol.
ask_loader() {
    grep -v '^idle' "$made/suppliers" >"$made/asked"
    set -- "$made/loads$suffix" "$made/loads.observed" "symbols=$(cut -f 3 "$made/asked" | paste -s -d , -)"
    eval "supervised \"\$made/loads\" LD_BIND_NOW=1 $common_environment \$RUNNER \"\$@\""
    # A memory checker's complaint about loading is left for the cases to report.
    if ! grep "^end$tab" "$made/loads.observed" >/dev/null 2>&1; then
        cat "$made/loads.err" >&2
        fail "a program that only links to the library for $api ends with: $(cut -d ' ' -f 1,2 "$made/loads.end")"
    fi
    LC_ALL=C awk -F "$tab" '
        function digit(text, at) { return index("0123456789ABCDEF", substr(text, at, 1)) - 1 }
        $1 != "list" && $2 == "files" {
            count = split($1 == "text" ? $4 : "-", part, "%")
            printf "%s", part[1]
            for (i = 2; i <= count; i++) printf "%c%s", 16 * digit(part[i], 1) + digit(part[i], 2), substr(part[i], 3)
            print ""
        }' "$made/loads.observed" | paste - "$made/asked" >"$made/loaded"
}

# Finds a named library for which the loader takes another file, such as one of the same soname.
has_intruder() {
    ask_loader
    while IFS=$tab read -r loaded _ _ symbol _ kind file; do
        if [ "$kind" = shared ] && [ "$loaded" != - ] && ! cmp -s "$loaded" "$file"; then return 0; fi
    done <"$made/loaded"
    return 1
}

# Sets `folders`, so that the loader takes the named libraries.
load_the_named_files() {
    rm -rf "$made/pinned"
    mkdir "$made/pinned"
    folders=$({ echo "$made/pinned" && tr : '\n' <"$made/folders"; } | while IFS= read -r folder; do
        printf '%s:' "$(absolute "$folder")"
    done)
    while has_intruder; do
        pin=$made/pinned/${loaded##*/}
        [ ! -h "$pin" ] || fail "the loader takes $symbol from $loaded, not $file; is it preloaded?"
        ln -s "$(absolute "$file")" "$pin"
    done
}

absolute() {
    case $1 in /*) printf '%s' "$1" ;; *) printf '%s' "$PWD/$1" ;; esac
}

# forget API: removes its results, and nothing that the user put beside them.
forget() {
    for file in setup built inputs loaded stale unfinished; do rm -f "results/$1/$file"; done
    [ ! -d "results/$1" ] || (cd "results/$1" && printf '%s\n' * | grep -E '^[0-9]+\.(end|out|err|observed)$' | xargs rm -f)
}

is_current() {
    [ -f "results/$1/inputs" ] && [ ! -f "results/$1/stale" ] &&
        [ -z "$(first_changed "results/$1/inputs")$(first_changed "results/$1/loaded")" ]
}

[ -z "$only" ] || APIS=${only%%::*}
claim_results
for api in $all_apis; do
    if [ -z "$only" ] || ! is_current "$api"; then forget "$api"; fi
done
for api in $APIS; do
    [ -f "made/$api/setup" ] || fail "$api is not built; run make build"
    changed=$(first_changed "made/$api/inputs")
    [ -z "$changed" ] || fail "$changed has changed since $api was built; run make build"
done
if [ -z "$only" ] || ! grep -x "bundle $bundle" results/setup >/dev/null 2>&1; then
    mkdir -p results
    printf 'format 1\nbundle %s\nsystem %s\nmachine %s\nnode %s\nfolder %s\napis %s\nrunner %s\n' \
        "$bundle" "$(uname -s)" "$(uname -m)" "$(uname -n)" "$PWD" "$APIS" "$RUNNER" >results/setup
fi

count=0 earlier_timeouts=0
for api in $APIS; do
    # shellcheck source=/dev/null
    . "./apis/$api.sh"
    made=made/$api lacks='' timeouts=0 ran=0
    absent=$(sed -n -e 's/^absent//p' -e 's/^stubs//p' "$made/setup")
    for function in $absent; do lacks="$lacks lacks.$function="; done
    load_the_named_files

    mkdir -p "results/$api"
    [ -f "results/$api/setup" ] || : >"results/$api/unfinished"
    awk -F "$tab" '$7 == "-" { print $1 }' "$made/loaded" | checksums >"results/$api/loaded"
    cp "$made/inputs" "results/$api/inputs"
    cp "$made/setup" "results/$api/built"
    cp "$made/setup" "results/$api/setup"
    echo "running $api"
    runs
    if hangs_are_the_rule; then earlier_timeouts=$((earlier_timeouts + timeouts)); fi
    if [ -n "$(first_changed "$made/inputs")" ]; then : >"results/$api/stale"; fi
    [ -n "$only" ] || rm "results/$api/unfinished"
done
[ -z "$only" ] || [ "$ran" -gt 0 ] || fail "there is nothing to run for $only"
echo "Ran $count programs. Bring results/ back into the bundle, and run: tickproof judge DIR"
