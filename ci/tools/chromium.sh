#!/usr/bin/env bash
# Installs the browser that the HTML report is tested in.
set -euo pipefail
# shellcheck source=ci/common.sh
source "$(dirname "$0")/../common.sh"

apt_install chromium fonts-inter fonts-dejavu-core
