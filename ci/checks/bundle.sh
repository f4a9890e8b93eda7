#!/usr/bin/env bash
# Shows that a bundle gives the verdicts of a direct run, and that a reproducer of each API builds and runs.
set -euo pipefail
# shellcheck source=ci/common.sh
source ci/common.sh

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# Stands for a compiler that is not GCC: it takes only the options that POSIX names, and -E for the linker.
cat >"$work/plain-cc" <<'END'
#!/bin/sh
for word; do
    case $word in -[cDILlo]* | -Wl,-E) ;; -*) echo "unknown option $word" >&2 && exit 1 ;; esac
done
exec cc "$@"
END
chmod +x "$work/plain-cc"

verdicts() {
    jq --raw-output '.cases[] | "\(.id) \(.verdict) \([.failures[]?.check])"' "$1"
}

# same_verdicts OPTION...
same_verdicts() {
    echo "bundle $*"
    "$TICKPROOF" run "$@" --json "$work/direct.json" >"$work/log" || [ $? -eq 1 ]
    "$TICKPROOF" bundle "$work/written" "$@" >/dev/null
    rm -rf "$work/moved"
    mv "$work/written" "$work/moved"
    env -i PATH=/usr/bin:/bin make --silent --jobs "$(nproc)" --directory "$work/moved" CC="$work/plain-cc"
    "$TICKPROOF" judge "$work/moved" --json "$work/judged.json" | tail -n 1 || [ $? -eq 1 ]
    diff <(verdicts "$work/direct.json") <(verdicts "$work/judged.json")
}

same_verdicts
same_verdicts --impl hdf5-2.2 --no-baseline
same_verdicts --impl examples/pio-timer-source/pio-timer-source.toml ::object::

# reproduces STATUS CASE OPTION...
reproduces() {
    local wanted=$1 status=0
    shift
    echo "repro $*"
    rm -rf "$work/repro"
    "$TICKPROOF" repro "$1" "$work/repro" "${@:2}" >/dev/null
    sh "$work/repro/build.sh" >"$work/log" 2>&1 || status=$?
    if ! [[ $status =~ ^$wanted$ ]] || ! grep -q '^observed ' "$work/log"; then
        cat "$work/log" >&2
        echo "bundle check: the reproducer ended with $status, not $wanted" >&2
        exit 1
    fi
}

for case in $("$TICKPROOF" list | awk -F:: '!seen[$1]++'); do
    reproduces '[03]' "$case"
done
reproduces 0 io-timer::derived::system_close_for_writing
reproduces 1 io-timer::derived::system_close_for_writing --impl hdf5-2.2
