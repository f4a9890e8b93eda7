#!/usr/bin/env bash
# Keeps the pages of requirements, and the README's counts, in step with the cases. With --write, it renews them.
set -euo pipefail
TICKPROOF=${TICKPROOF:-target/debug/tickproof}

work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
mkdir -p "$work/docs/requirements"

# The overview is what precedes the first API, with its links led to the APIs' pages.
"$TICKPROOF" requirements >"$work/all.md"
sed -E '/^## /,$d; s|\]\(#([^)]*)\)|](requirements/\1.md)|' "$work/all.md" | sed '$d' >"$work/docs/requirements.md"
awk -v folder="$work/docs/requirements" '/^## / { page = folder "/" $2 ".md"; sub(/^#/, "") } page && NF { print gap $0 > page }
    { gap = NF ? "" : "\n" }' "$work/all.md"
sed -i '1{/^$/d}' "$work"/docs/requirements/*.md

counts=$(awk -F'|' 'function grouped(n) { return n < 1000 ? n : sprintf("%d,%03d", n / 1000, n % 1000) }
    /^\| \[/ { rules += $4 + $5 + $6; cases += $7 } END { print grouped(rules), grouped(cases) }' "$work/docs/requirements.md")
sed -E "s|\[[0-9,]+ (requirements\]\(docs/requirements.md\) have) [0-9,]+|[${counts% *} \1 ${counts#* }|" README.md >"$work/README.md"

if [ "${1:-}" = --write ]; then
    rm -rf docs/requirements
    cp -r "$work/docs" "$work/README.md" .
fi
for path in README.md docs/requirements.md docs/requirements; do
    diff -rq "$work/$path" "$path" || { echo "out of date; run: cargo build && $0 --write" >&2 && exit 1; }
done
