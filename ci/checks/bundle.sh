#!/usr/bin/env bash
# Shows that a bundle gives the verdicts of a direct run.
set -euo pipefail
# shellcheck source=ci/common.sh
source ci/common.sh

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# Stands for a compiler that is not GCC: it has no <stdatomic.h>, and takes only the options that POSIX names,
# and -E for the linker.
mkdir "$work/include"
echo '#error there is no <stdatomic.h>' >"$work/include/stdatomic.h"
cat >"$work/plain-cc" <<'END'
#!/bin/sh
for word; do
    case $word in -[cDEILlo]* | -Wl,-E) ;; -*) echo "unknown option $word" >&2 && exit 1 ;; esac
done
exec cc -I"${0%/*}/include" "$@"
END
chmod +x "$work/plain-cc"
make_settings=(CC="$work/plain-cc")

verdicts() {
    jq --raw-output '.cases[] | "\(.id) \(.verdict) \([.failures[]?.check])"' "$1"
}

# same_verdicts OPTION...
same_verdicts() {
    local direct=0 judged=0
    echo "bundle $*"
    "$TICKPROOF" run "$@" --json "$work/direct.json" >"$work/log" || direct=$?
    "$TICKPROOF" bundle "$work/written" "$@" >/dev/null
    rm -rf "$work/moved"
    mv "$work/written" "$work/moved"
    env -i PATH=/usr/bin:/bin make --silent --jobs "$(nproc)" --directory "$work/moved" "${make_settings[@]}"
    "$TICKPROOF" judge "$work/moved" --json "$work/judged.json" >"$work/log" || judged=$?
    tail -n 1 "$work/log"
    diff <(verdicts "$work/direct.json") <(verdicts "$work/judged.json")
    if [ "$direct" -ne "$judged" ] || [ "$direct" -eq 2 ]; then
        echo "bundle check: run exits with $direct, and judge with $judged" >&2
        exit 1
    fi
}

same_verdicts
same_verdicts --api posix-cpu-time
same_verdicts --impl hdf5-2.2 --no-baseline
same_verdicts --impl examples/pio-timer-source/pio-timer-source.toml ::object::
