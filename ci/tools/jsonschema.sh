#!/usr/bin/env bash
# Installs the validator that holds real output against the published schemas.
set -euo pipefail
# shellcheck source=ci/common.sh
source "$(dirname "$0")/../common.sh"

apt_install python3-jsonschema
