#!/usr/bin/env bash
# Mutates the reference of one API and counts the mutants that the conformance suite kills (docs/evidence.md).
#
# usage: ci/mutants.sh [--survivors] [--sample N] [--seed N] [--skip REGEX] [--timeout SECONDS] API
#   --survivors  keeps the kills of the last run, and tries the rest
#   --skip       leaves out mutants whose names match, for code that no call of this API can reach
#
# Needs Linux, cargo-mutants and jq. $TICKPROOF names a built tickproof; cases are read from this tree.
# Exits 1 if under 95% of the viable mutants die.
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=ci/mutation.sh
source ci/mutation.sh

read_options "$@"
api=$subject
[ -f "cases/$api/api.toml" ] || die "there is no API $api"
export TICKPROOF_CACHE=$work/cache RUSTFLAGS=--cap-lints=allow

copy_sources() {
    # The suite and the binary are copied too, so that edits during a run cannot pass for kills.
    mkdir -p "$tree/implementations" "$tree/suite"
    cp -R cases c-fixtures include platforms "$tree/suite/"
    cp "${TICKPROOF:-target/debug/tickproof}" "$tree/tickproof"
    cp -Rp implementations/reference "$tree/implementations/"
    cp Cargo.lock "$tree/"
    # cargo-mutants does not follow a module whose path is conditional.
    find "$tree/implementations" -name mod.rs -exec sed -i \
        's/^#\[cfg_attr(target_os = "linux", \(path = .*\))\]/#[\1]/' {} +
    # The checks are off as in the shipped library, where they would kill nothing.
    cat >"$tree/Cargo.toml" <<'END'
[workspace]
resolver = "3"
members = ["implementations/reference/*"]

[profile.dev]
debug = false
debug-assertions = false
overflow-checks = false
END
}

build() {
    in_tree cargo rustc --quiet --package "tickproof-$api" --lib --crate-type cdylib
}

# write_manifest NAME [ENVIRONMENT]: with the properties of the unmutated library, once they are known.
write_manifest() {
    {
        printf 'format = 1\napis = ["%s"]\n' "$api"
        printf 'libraries = ["../target/debug/libtickproof_%s.so"]\n' "${api//-/_}"
        printf '[env]\n%s\n[properties]\n' "${2:-}"
        [ ! -f "$work/runs/$1.unmutated.json" ] || jq -r \
            '.apis[].properties[] | select(.origin == "probed") | "\(.name) = \(.value | tojson)"' \
            "$work/runs/$1.unmutated.json"
    } >"$work/runs/$1.toml"
}

# run_suite NAME ARGUMENT...: NAME is `native` or a platform that the reference can simulate.
run_suite() {
    local name=$1
    shift
    [ "$name" = native ] || set -- --platform "$name" "$@"
    rm -f "$work/results.json"
    "$tree/tickproof" run --suite "$tree/suite" --impl "$work/runs/$name.toml" --timeout "$timeout" \
        --json "$work/results.json" "$@" >"$work/log" 2>&1
}

run_unmutated() {
    local name environment
    rm -rf "$work/runs"
    mkdir "$work/runs"
    for name in "${runs[@]}"; do
        environment=$([ "$name" = native ] || echo "TICKPROOF_SIMULATE = \"$name\"")
        write_manifest "$name" "$environment"
        run_suite "$name" --strict || die "the unmutated reference fails: $(tail -n 40 "$work/log")"
        cp "$work/results.json" "$work/runs/$name.unmutated.json"
        write_manifest "$name" "$environment"
    done
    # With one judged case, since a run of info cases alone has no verdict.
    mapfile -t info_cases < <(jq -r '.cases | (map(select(.verdict == "pass")) | min_by(.seconds).id),
        (.[] | select(.level == "info").id)' "$work/runs/native.unmutated.json")
}

# killed_in HOW NAME ARGUMENT...: prints HOW and the case that failed, if one did.
killed_in() {
    local how=$1 status=0
    shift
    run_suite "$@" --fail-fast || status=$?
    [ "$status" -le 1 ] || echo "no verdict, which is no kill: $(tail -n 3 "$work/log")" >&2
    [ "$status" -eq 1 ] && jq -r --arg how "$how" \
        'first(.cases[] | select(.verdict | IN("fail", "crash", "timeout", "missing"))) | "\($how) \(.verdict) \(.id)"' \
        "$work/results.json"
}

# First as anyone's library is judged, then by what only the reference is held to.
find_killer() {
    local name
    killed_in judged native && return
    killed_in info native --strict --exact "${info_cases[@]}" && return
    for name in "${runs[@]:1}"; do
        killed_in "simulated-$name" "$name" --strict && return
    done
    return 0
}

runs=(native)
if grep -rq TICKPROOF_SIMULATE "implementations/reference/$api/src"; then
    mapfile -t -O 1 runs < <(grep -l '^simulated = true' platforms/*.toml | sed 's|.*/||; s|[.]toml$||')
fi

prepare_tree
run_unmutated
mapfile -t packages < <(in_tree cargo tree --package "tickproof-$api" --edges normal --prefix none |
    sed -n 's/^\(tickproof-[^ ]*\) .*/--package=\1/p' | sort -u)
try_mutants "${packages[@]}"
