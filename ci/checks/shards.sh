#!/usr/bin/env bash
# Shows that the shards of a run, and nextest's partitions of an archive, each hold every case exactly once.
set -euo pipefail

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
"$TICKPROOF" list | sort >"$work/suite"
[ -s "$work/suite" ]

for part in 1 2 3; do
    "$TICKPROOF" list --shard "$part/3"
done | sort | diff "$work/suite" -

cargo nextest archive --locked --cargo-quiet --test conformance --archive-file "$work/tests.tar.zst"
from_archive=(--archive-file "$work/tests.tar.zst" --workspace-remap .)
for part in 1 2 3; do
    cargo nextest list "${from_archive[@]}" --partition "hash:$part/3" --run-ignored all --message-format oneline
done | cut -d' ' -f2 | sort | diff "$work/suite" -

# The archive is enough to run cases, for this machine and for another.
cargo nextest run "${from_archive[@]}" --partition hash:1/100 --status-level fail
TICKPROOF_TARGET=s390x-unknown-linux-gnu TICKPROOF_API=io-timer \
    cargo nextest run "${from_archive[@]}" --partition hash:1/20 --status-level fail
echo "three shards, and three partitions, hold each of the $(wc -l <"$work/suite") cases once"
