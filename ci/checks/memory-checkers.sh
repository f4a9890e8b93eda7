#!/usr/bin/env bash
# Valgrind and the sanitizers must fail exactly the cases that reach a memory error, and none of the reference's.
set -euo pipefail
# shellcheck source=ci/check-helpers.sh
source ci/check-helpers.sh

sanitized() {
    CFLAGS="-g -fsanitize=address,undefined" LDFLAGS=-fsanitize=address,undefined "$@"
}

# reports CASE TEXT: the case fails, and shows the checker's words.
reports() {
    results_show "$1 to fail with \"$2\"" \
        "any(.id == \"cfa-stats::report::$1\" and (.verdict | IN(\"fail\", \"crash\")) and (.output | contains(\"$2\")))"
}

"$TICKPROOF" export "$work/reference" >/dev/null
cat >"$work/errors.toml" <<END
format = 1
apis = ["cfa-stats"]
sources = ["$PWD/implementations/memory-errors/report.c"]
libraries = ["reference/lib/libtickproof_cfa_stats.so"]
END
errors=(--impl "$work/errors.toml" report::name)
spared='map(select(.verdict == "pass") | .id) == ["cfa-stats::report::name_with_conversions"]'

run_expecting 0 "${errors[@]}"

run_expecting 1 "${errors[@]}" --runner valgrind
reports name_empty "Invalid read"
reports name_long "definitely lost"
reports name_with_a_null_id "uninitialised value"
results_show "the case that reaches no error to pass" "$spared"

sanitized run_expecting 1 "${errors[@]}"
reports name_empty "heap-buffer-overflow"
reports name_long "detected memory leaks"
reports name_with_a_null_id "signed integer overflow"
results_show "the case that reaches no error to pass" "$spared"

# Valgrind runs one thread at a time.
run_expecting 0 --runner valgrind --shard 1/40 --baseline harness/tests/small-machine.toml
sanitized run_expecting 0 --shard 1/4
