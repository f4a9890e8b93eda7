#!/usr/bin/env bash
# Exercises the refusals of the platforms that CI cannot run, with the reference standing in for each.
set -euo pipefail

for platform in macos aix zos other; do
    "$TICKPROOF" run --api omr-thread --platform "$platform"
done
