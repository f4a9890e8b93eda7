# shellcheck shell=sh
# What the Makefile, link.sh and run.sh share. They write only in made/ and results/.

fail() {
    echo "error: $1" >&2
    exit 2
}

is_vacant() {
    [ ! -e "$1" ] || [ -z "$(ls -A "$1")" ]
}

claim_made() {
    [ -f made/.tickproof ] || is_vacant made || fail "made/ is in the way, since this bundle did not write it; move it"
    mkdir -p made && : >made/.tickproof
}

claim_results() {
    grep '^bundle ' results/setup >/dev/null 2>&1 || is_vacant results ||
        fail "results/ is in the way, since no bundle wrote it; move it"
}

# begin_build API...: until link.sh finds that nothing has changed, earlier results are not those of this build.
begin_build() {
    claim_results
    claim_made
    for api; do
        mkdir -p "made/$api"
        rm -f "made/$api/setup"
        [ ! -f "results/$api/setup" ] || : >"results/$api/stale"
    done
}

# Prints the checksum of each file that a line of standard input names, and that is there.
checksums() {
    LC_ALL=C sort -u | while IFS= read -r file; do
        [ ! -f "$file" ] || printf '%s\n' "$file"
    done | LC_ALL=C sed 's/[^A-Za-z0-9]/\\&/g' | xargs cksum /dev/null
}

# first_changed LIST: the first file that is there, and has another checksum than the list says.
first_changed() {
    cut -d ' ' -f 3- "$1" | checksums | grep -Fvx -f "$1" | sed -n '1s/^[0-9]* [0-9]* //p'
}
