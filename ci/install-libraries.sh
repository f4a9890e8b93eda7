#!/usr/bin/env bash
# Installs the real libraries where the shipped manifests find them: all of them, or the families named.
# Usage: ci/install-libraries.sh [llvm|hdf5|realm]...
set -euo pipefail
cd "$(dirname "$0")/libraries"

[ $# -gt 0 ] || set -- *.sh
for family in "$@"; do
    "./${family%.sh}.sh"
done
