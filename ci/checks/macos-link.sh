#!/usr/bin/env bash
# Links the reference and every fixture for macOS with Apple's linker. Nothing is run. Needs ci/tools/macos-link.sh.
set -euo pipefail
# shellcheck source=ci/common.sh
source ci/common.sh
# shellcheck source=ci/check-helpers.sh
source ci/check-helpers.sh

# On macOS, all these libraries are libSystem.
export SDKROOT=$work/MacOSX.sdk
libc=$TICKPROOF_PREFIX/zig/lib/zig/libc
mkdir -p "$SDKROOT/usr/lib" "$work/bin"
ln -s "$libc/include/any-macos-any" "$SDKROOT/usr/include"
for name in System c m dl pthread iconv; do
    ln -s "$libc/darwin/libSystem.tbd" "$SDKROOT/usr/lib/lib$name.tbd"
done
ln -s "$TICKPROOF_PREFIX"/ld64/bin/arm64-apple-darwin*-ld "$work/bin/ld"
ln -s "$(command -v llvm-install-name-tool-19)" "$work/bin/install_name_tool"
macos=(--target aarch64-apple-darwin --cc "clang-19 -B$work/bin -mlinker-version=900")

# Stands in for a Mac: it checks that each program is one for macOS, and reports that nothing was observed.
cat >"$work/bin/no-mac" <<'SCRIPT'
#!/bin/sh
[ "$(od -An -tx1 -N4 "$1")" = " cf fa ed fe" ] || exit 1
case $* in
*symbols=*)
    printf 'list\tfiles\t\t\n'
    echo "${*##*symbols=}" | awk -F, '{ for (i = 0; i < NF; i++) print "none\tfiles\t\t" }'
    printf 'end\t\t\t\n'
    ;;
*) printf 'inconclusive\t\t\tlinked\n' ;;
esac >"$2"
SCRIPT
chmod +x "$work/bin/no-mac"

# link ARGUMENT...: each case must get as far as its program.
link() {
    echo "tickproof run $*"
    rm -f "$work/results.json"
    "$TICKPROOF" run "${macos[@]}" --runner "$work/bin/no-mac" --json "$work/results.json" "$@" >"$work/log" 2>&1 || true
    results_show "programs that link" 'any(.reason == "linked") and all(.verdict | IN("inconclusive", "skipped", "pass"))'
}

"$TICKPROOF" export "${macos[@]}" "$work/out" >"$work/log" 2>&1 || fail "the reference does not link"
for library in "$work"/out/lib/*.dylib; do
    name=$(llvm-otool-19 -D "$library" | tail -n 1)
    [ "$name" = "@rpath/$(basename "$library")" ] || fail "the install name of $library is $name"
done
link
link --api posix-cpu-time

for processor in arm64 x86_64; do
    clang-19 "--target=$processor-apple-macos11" -Iinclude/cfa-stats -c examples/cfa-stats/stats.c -o "$work/$processor.o"
    llvm-ar-19 --format=darwin rcs "$work/$processor.a" "$work/$processor.o"
done
llvm-lipo-19 -create "$work"/{x86_64,arm64}.a -output "$work/universal.a"
link --api cfa-stats --lib "$work/universal.a" ::init::
