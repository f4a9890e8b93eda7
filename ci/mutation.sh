# shellcheck shell=bash
# The sampling and bookkeeping of a mutation run. The script that sources this defines:
#   copy_sources  fills $tree
#   build         builds what is in $tree
#   find_killer   prints what kills the mutant that was just built, or nothing
#
# cargo-mutants supplies the diffs. Applying them here lets the test be any command, and keeps builds incremental.

sample=100 seed=1 skip='^$' keeps_kills=false
# shellcheck disable=SC2034 # The script that sources this uses it.
timeout=30

die() {
    echo "$0: $1" >&2
    exit 2
}

read_options() {
    local subjects=()
    while [ $# -gt 0 ]; do
        case $1 in
        --survivors) keeps_kills=true ;;
        --sample | --seed | --timeout)
            [[ ${2:-} =~ ^[0-9]+$ ]] || die "$1 needs a number"
            printf -v "${1#--}" %s "$2"
            shift
            ;;
        --skip)
            skip=${2:?--skip needs a pattern}
            shift
            ;;
        -*) die "unknown option $1; the head of this script lists them" ;;
        *) subjects+=("$1") ;;
        esac
        shift
    done
    subject=${subjects[0]:-}
    [[ ${#subjects[@]} -le 1 && $subject =~ ^[a-z0-9-]+$ ]] || die "name one API"
    work=$PWD/target/mutants/$subject
    tree=$work/tree
    outcomes=$work/outcomes.tsv
}

in_tree() {
    (cd "$tree" && CARGO_TARGET_DIR=$work/target "$@")
}

prepare_tree() {
    cargo mutants --version >/dev/null || die "install cargo-mutants first: cargo install cargo-mutants --locked"
    rm -rf "$tree"
    mkdir -p "$tree"
    copy_sources
    # Cargo would otherwise take the last run's last mutant for a build of these sources.
    find "$tree" -name '*.rs' -exec touch {} +
    build || die "the unmutated code does not build"
}

# Prints "index, file, line of the function, key, name" in the seed's order. Keys have no line
# numbers, so an edit elsewhere in a file changes neither the sample nor what --survivors keeps.
list_mutants() {
    local line
    in_tree cargo mutants --list --json "$@" >"$work/mutants.json"
    jq -r --arg skip "$skip" '
        to_entries | map(.value + {index: .key, what: (.value.name | sub(":[0-9]+:[0-9]+"; ""))})
        | group_by(.what)[] | to_entries[] | .key as $nth | .value | select(.name | test($skip) | not)
        | [.index, .file, .function.span.start.line // 0, "\(.what) #\($nth + 1)", .name] | @tsv' "$work/mutants.json" |
        while IFS= read -r line; do
            printf '%s\t%s\n' "$(cut -f 4 <<<"$line" | cat - <(echo "$seed") | sha256sum)" "$line"
        done | LC_ALL=C sort | cut -f 2-
}

# is_compiled FILE LINE: false for another system's code, where even an unknown attribute does no harm.
is_compiled() {
    grep -qsF "$1" "$work"/target/debug/deps/*.d || return 1
    [ "$2" -gt 0 ] && grep -v 'cfg(test)' "$1" | grep -q '#\[cfg(' || return 0
    sed "$2s/^/#[is_compiled] /" "$work/original" >"$tree/$1"
    ! build 2>/dev/null
}

# try_mutant INDEX FILE LINE: prints the outcome, and the killer if there is one.
try_mutant() {
    local killer
    cp "$tree/$2" "$work/original"
    if ! is_compiled "$2" "$3"; then
        echo uncompiled
    else
        cp "$work/original" "$tree/$2"
        jq -r ".[$1].diff" "$work/mutants.json" | patch --quiet "$tree/$2" || die "cannot apply a diff to $2"
        if ! build 2>/dev/null; then
            echo unviable
        else
            killer=$(find_killer) || exit
            if [ -n "$killer" ]; then printf 'killed\t%s\n' "$killer"; else echo survived; fi
        fi
    fi
    cp "$work/original" "$tree/$2"
}

# The arguments go to cargo-mutants. Each line of $outcomes has a key, an outcome and a killer.
try_mutants() {
    local index file line key name outcome tried=0
    touch "$outcomes" "$work/kept"
    if $keeps_kills; then awk -F '\t' '$2 != "survived"' "$outcomes" >>"$work/kept"; else : >"$work/kept"; fi
    : >"$outcomes"
    list_mutants "$@" >"$work/order"
    while [ "$tried" -lt "$sample" ] && IFS=$'\t' read -r -u 3 index file line key name; do
        outcome=$(key=$key awk -F '\t' '$1 == ENVIRON["key"] { print $2 "\t" $3; exit }' "$work/kept")
        [ -n "$outcome" ] || outcome=$(try_mutant "$index" "$file" "$line")
        printf '%s\t%s\n' "$key" "$outcome" >>"$outcomes"
        [[ $outcome != uncompiled* ]] || continue
        tried=$((tried + 1))
        printf '%-8s  %s  %s\n' "$(cut -f 1 <<<"$outcome")" "${name#implementations/reference/}" "$(cut -s -f 2 <<<"$outcome")"
    done 3<"$work/order"
    summarise
}

summarise() {
    awk -F '\t' -v subject="$subject" -v listed="$(wc -l <"$work/order")" '
        { count[$2]++ }
        $2 == "killed" { split($3, words, " "); by[words[1]]++ }
        $2 == "survived" { print "SURVIVED  " $1 }
        END {
            viable = count["killed"] + count["survived"]
            printf "\n%s: %d of %d viable mutants killed (%.1f%%); %d listed, %d unviable, %d for other systems\n",
                subject, count["killed"], viable, viable ? 100 * count["killed"] / viable : 0,
                listed, count["unviable"], count["uncompiled"]
            for (how in by) printf "  %s: %d\n", how, by[how]
            exit !(viable > 0 && count["killed"] * 100 >= viable * 95)
        }' "$outcomes"
}
