#!/usr/bin/env bash
# Lints the hosted workflow, and checks that it leaves no cell out.
set -euo pipefail
# shellcheck source=ci/common.sh
source ci/common.sh

conda_install "$TICKPROOF_PREFIX/actionlint" actionlint shellcheck
PATH="$TICKPROOF_PREFIX/actionlint/bin:$PATH" actionlint .github/workflows/*.yml
diff <(basename -s .sh ci/cells/*.sh | sort) <(sed -n 's/.*{ cell: \([a-z0-9-]*\),.*/\1/p' .github/workflows/matrix.yml | sort -u)
