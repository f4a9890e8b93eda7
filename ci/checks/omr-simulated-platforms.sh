#!/usr/bin/env bash
# Exercises each other platform's support table, with the reference on Linux standing in for it.
set -euo pipefail

for platform in windows macos aix zos other; do
    "$TICKPROOF" run --api omr-thread --platform "$platform"
done
