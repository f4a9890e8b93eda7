#!/usr/bin/env bash
# Lints the hosted workflow and the example in docs/ci.md, and checks that the workflow leaves no cell out.
set -euo pipefail
# shellcheck source=ci/common.sh
source ci/common.sh

conda_install "$TICKPROOF_PREFIX/actionlint" actionlint shellcheck
export PATH=$TICKPROOF_PREFIX/actionlint/bin:$PATH
actionlint .github/workflows/*.yml
awk 'BEGIN { print "on: push" } /^```$/ { is_shown = 0 } is_shown; /^```yaml$/ { is_shown = 1 }' docs/ci.md | actionlint -
diff <(basename -s .sh ci/cells/*.sh | sort) <(sed -n 's/.*{ cell: \([a-z0-9-]*\),.*/\1/p' .github/workflows/matrix.yml | sort -u)
