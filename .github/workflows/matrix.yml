name: matrix

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  cell:
    name: ${{ matrix.cell }} ${{ matrix.shard }}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        include:
          - { cell: linux-gcc, os: ubuntu-24.04, shard: 1/1 }
          - { cell: linux-clang, os: ubuntu-24.04, shard: 1/1 }
          - { cell: linux-musl, os: ubuntu-24.04, shard: 1/1 }
          - { cell: linux-i686, os: ubuntu-24.04, shard: 1/1 }
          - { cell: linux-aarch64, os: ubuntu-24.04, shard: 1/1 }
          - { cell: linux-s390x, os: ubuntu-24.04, shard: 1/2 }
          - { cell: linux-s390x, os: ubuntu-24.04, shard: 2/2 }
          - { cell: windows, os: ubuntu-24.04, shard: 1/2 }
          - { cell: windows, os: ubuntu-24.04, shard: 2/2 }
          - { cell: macos, os: macos-15, shard: 1/1 }
          - { cell: compile-only, os: ubuntu-24.04, shard: 1/1 }
    steps:
      - uses: actions/checkout@v5
      - uses: mamba-org/setup-micromamba@v3
        if: matrix.cell == 'compile-only'
      - run: ci/cells/${{ matrix.cell }}.sh --shard ${{ matrix.shard }}
      - uses: actions/upload-artifact@v6
        if: ${{ !cancelled() }}
        with:
          name: results-${{ strategy.job-index }}
          path: target/matrix
          if-no-files-found: ignore

  gate:
    needs: cell
    if: ${{ !cancelled() }}
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v7
        with:
          pattern: results-*
          path: results
      - run: cargo run --locked -- report --check results/*/*.json --html matrix.html
      - uses: actions/upload-artifact@v6
        if: ${{ !cancelled() }}
        with:
          name: matrix
          path: matrix.html
      - name: Every cell left its results
        run: test "${{ needs.cell.result }}" = success

  archive:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
      - uses: taiki-e/install-action@nextest
      - run: cargo nextest archive --locked --test conformance --archive-file tests.tar.zst
      - uses: actions/upload-artifact@v6
        with:
          name: tests
          path: tests.tar.zst

  partition:
    needs: archive
    runs-on: ubuntu-24.04
    strategy:
      fail-fast: false
      matrix:
        part: [1, 2, 3]
    steps:
      - uses: actions/checkout@v5
      - uses: taiki-e/install-action@nextest
      - uses: actions/download-artifact@v7
        with:
          name: tests
      - run: cargo nextest run --archive-file tests.tar.zst --workspace-remap . --partition hash:${{ matrix.part }}/3
