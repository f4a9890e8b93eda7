#!/usr/bin/env bash
# Holds the reference remark parser to fresh output of clang, llc and rustc, with libyaml or the bitstream as the judge.
set -euo pipefail

TICKPROOF_REQUIRE_ALL=1 cargo test --quiet --package tickproof-remarks-core --test remarks -- compilers:: twins::

# The fuzz targets are outside the workspace, so nothing else would notice them rot.
cargo fmt --manifest-path fuzz/Cargo.toml --check
cargo clippy --quiet --manifest-path fuzz/Cargo.toml --all-targets -- -D warnings
