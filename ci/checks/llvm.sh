#!/usr/bin/env bash
# Holds the remark suites against six releases of LLVM. Needs ci/libraries/llvm.sh.
set -euo pipefail
# shellcheck source=ci/check-helpers.sh
source ci/check-helpers.sh

findings='map(select(.verdict | IN("fail", "crash", "timeout", "missing", "known-failure")) | .id) | sort'

# The last leaves its results for the comparison below.
for release in 8 13 14 16 22 19; do
    run_expecting 0 --impl "llvm-$release"
    # Some cases need a parser that decodes strings, or the other container version.
    results_show "every case to be judged" \
        'all(.verdict != "inconclusive" and (.verdict != "skipped" or (.reason | test("decodes_strings|reads_container"))))'
done
known=$(jq ".cases | $findings" "$work/results.json")

# Named by its files, with its properties probed and no baseline.
run_expecting 1 -v --api remarks-v1 --lib /usr/lib/llvm-19/lib/libRemarks.so --lib /usr/lib/llvm-19/lib/libLLVM-19.so
results_show "the findings that the baseline explains, and no others" "($findings) == $known"
for defect in compilers::inliner_quotes compilers::hotness_from_a_profile malformed::remark_with_a_key_in_a_value \
    strings::block_literal; do
    grep -q "^FAIL remarks-v1::$defect " "$work/log" || fail "$defect was not reported"
done

# Dangling strings have to fail in the same way every time.
run_expecting 0 --impl llvm-19 --repeat 10 strings::block

# The reference promises LLVM's words for errors in a remark. A run of info cases alone would have no verdict.
run_expecting 0 --impl llvm-22 --strict ::wording::layout_ ::wording::of_remark_ ::sequence::no_message

sed 's|/usr/lib/llvm-19|/nowhere|g; /^baseline/d' implementations/llvm/llvm-19.toml >"$work/absent.toml"
run_expecting 2 --impl "$work/absent.toml"
grep -q llvm-19-dev "$work/log" || fail "the absent library's package was not named"
