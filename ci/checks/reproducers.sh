#!/usr/bin/env bash
# Reproducers are short, pass on the reference, and fail on the library that has the defect.
# Needs ci/install-libraries.sh, ci/tools/cross.sh and ci/tools/c-libraries.sh.
# Usage: reproducers.sh [SEED [CASES]]
set -euo pipefail
# shellcheck source=ci/common.sh
source ci/common.sh
# shellcheck source=ci/check-helpers.sh
source ci/check-helpers.sh

seed=${1:-1} cases=${2:-24}
"$TICKPROOF" export "$work/reference" >"$work/log"

# reproduce STATUS MOST-LINES CASE OPTION...: its own build.sh must end with STATUS. One that shows a defect is then
# built by other means against the reference, where it must pass.
reproduce() {
    local wanted=$1 most=$2 status=0 folder api lines library=()
    shift 2
    folder=$(mktemp -d -p "$work")
    report() {
        echo "repro $2: $1"$'\n'"$(tail -n 20 "$folder.log")" >&2
        exit 1
    }
    if ! "$TICKPROOF" repro "$1" "$folder" "${@:2}" >"$folder.log" 2>&1; then
        # These say what a case is, where any other refusal says that a program went wrong.
        if ((wanted == 0)) && grep -E 'runs no program|C cannot make the check|there is nothing to (run|show)' "$folder.log"; then
            return
        fi
        report "refused" "$*"
    fi
    api=$(sed -nE '1s/.* lines\) for ([^:]+)::.*/\1/p' "$folder.log")
    lines=$(wc -l <"$folder/repro.c")
    ((lines <= most)) || report "$lines lines" "$*"
    if ((lines <= 100 && wanted == 0)); then
        cc -Wall -Wextra -Werror -fsyntax-only "-I$folder/include" "$folder/repro.c" >"$folder.log" 2>&1 || report "it has warnings" "$*"
    fi
    sh "$folder/build.sh" >"$folder.log" 2>&1 || status=$?
    ((status == wanted)) || report "exit status $status, not $wanted" "$*"
    if ((wanted == 1)); then
        grep -q '^WRONG .*got .*' "$folder.log" || report "nothing is said to be wrong" "$*"
        # The host's C library is the reference of posix-cpu-time. No correct Windows is at hand.
        [[ $api == *-cpu-time ]] || library=("-I$work/reference/include/$api" "-L$work/reference/lib" "-ltickproof_${api//-/_}")
        [[ $api == win32-* ]] ||
            (cd "$folder" && cc -Wall -Wextra -Werror repro.c "${library[@]}" -lm -rdynamic -o correct &&
                LD_LIBRARY_PATH=$work/reference/lib ./correct) >"$folder.log" 2>&1 || report "it fails on the reference" "$*"
    fi
    echo "repro $*: $lines lines, exit status $status"
    rm -rf "$folder"
}
export -f reproduce
export work

# sample COUNT: the same lines for the same seed.
sample() {
    python3 -c 'import random, sys
lines = sorted(sys.stdin)
sys.stdout.writelines(random.Random(sys.argv[1]).sample(lines, min(len(lines), int(sys.argv[2]))))' "$seed" "$1"
}

# Every remark, timer, statistics and getter case has a short program. The exceptions need a runtime or a tracer.
short=(remarks-v1:: remarks-v0:: io-timer:: pio-timer:: cfa-stats:: omr-thread::times::
    realm-profiling::{captured,damage,interleaved::read,lists,reading,refusal,scalars,sizes,symbols})
exceptions='^realm-profiling::(reading::live_|sizes::copy_of_)|^omr-thread::times::system_calls '
# shellcheck disable=SC2016 # The inner shell expands them.
printf '%s\n' "${short[@]}" | xargs -P "$(nproc)" -I {} sh -c '"$TICKPROOF" repro --lengths "$0" >"$work/lengths.$0"' {}
cat "$work"/lengths.* >"$work/log"
(($(grep -c ' [0-9]*$' "$work/log") > 2000)) || fail "too few cases were measured"
! grep ' whole: ' "$work/log" | grep -vE "$exceptions" || fail "these cases have no short program"

# fault API FOLDER/SOURCE NAME CASE: a line for `reproduce`, with a shipped fault that the case catches.
fault() {
    local wrapped=$work/reference/lib/libtickproof_${1//-/_}.so faulty=$PWD/implementations/faulty define=${1//-/_}
    cat >"$work/$1.$3.toml" <<END
format = 1
apis = ["$1"]
sources = ["$faulty/$2.c"]
source_flags = ["-I$faulty", "-DFX_API_${define^^}"]
libraries = ["$wrapped"]
ldflags = ["-Wl,--no-as-needed", "$wrapped"]
env.FAULT_kind = "$3"
END
    echo "1 100 $1::$4 --impl $work/$1.$3.toml"
}

# One remark with a doubled quote, among thousands that every library reads alike.
for _ in $(seq 2000); do cat cases/common/remarks/samples/plain.yaml; done >"$work/many.yaml"
printf -- "--- !Passed\nPass: inline\nName: Odd\nFunction: 'it''s'\n...\n" |
    cat "$work/many.yaml" - "$work/many.yaml" >"$work/mine.yaml"

# CI has no OMR, Cforall or dietlibc.
documented=$(grep 'tickproof repro' docs/defects.md | grep -v -e '--impl omr' -e '--lib LIBRARY' -e dietlibc)
# shellcheck disable=SC2016 # The backticks are Markdown's.
defects=$(sed -nE 's/.*`tickproof repro (\S+) bug ([^`]*)`.*/1 100 \1 \2/p' <<<"$documented")
defects=${defects//\$WASI/$TICKPROOF_PREFIX/python/bin/python ci/wasi-run.py}
[ "$(wc -l <<<"$defects")" -eq "$(wc -l <<<"$documented")" ] || fail "a command of docs/defects.md cannot be read"
{
    echo "$defects"
    echo "1 50 input:: --impl llvm-19 --input $work/mine.yaml"
    echo "1 100 inliner_quotes --impl llvm-22 --include /usr/lib/llvm-22/include"
    fault remarks-v1 common/remarks/circumstances process_id_cached lives::parsers_of_yaml.fork
    fault remarks-v1 common/remarks/leaks parser_leaks leaks::none_when_never_read
    fault remarks-v1 remarks-v1/ownership string_handle_is_static ownership::handles_last_in_yaml
    fault pio-timer common/timers/circumstances total_goes_through_text lives::system_objects.process_locale
    fault pio-timer common/timers/circumstances starts_kept_by_the_thread lives::system_objects.changing_threads
    fault cfa-stats cfa-stats/circumstances megabyte_on_the_stack lives::reports.small_stack
    echo "0 100 remarks-v1::spelling::with_no_padding"
    "$TICKPROOF" list | sample "$cases" | sed 's/^/0 100000 /'
} | xargs -L 1 -P "$(nproc)" bash -euo pipefail -c 'reproduce "$@"' reproduce
