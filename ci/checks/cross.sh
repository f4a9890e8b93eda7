#!/usr/bin/env bash
# Runs the two cells of the matrix that are least like the host. ci/matrix.sh runs them all.
set -euo pipefail

ci/cells/linux-s390x.sh
ci/cells/windows.sh
