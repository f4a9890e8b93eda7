#!/usr/bin/env bash
# Keeps the page of requirements in step with the cases.
set -euo pipefail

if ! "$TICKPROOF" requirements | cmp -s - docs/requirements.md; then
    echo "docs/requirements.md is out of date; run: cargo run -- requirements > docs/requirements.md" >&2
    exit 1
fi
