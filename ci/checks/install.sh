#!/usr/bin/env bash
# Installs from a checkout, a git URL and the packaged crates. With all sources and build products gone, each binary
# must run the whole suite as an ordinary user who has only a C compiler, from a folder that they cannot write.
set -euo pipefail
# shellcheck source=ci/common.sh
source ci/common.sh

work=$(mktemp -d)
trap 'as_root rm -rf "$work"' EXIT
chmod 755 "$work"
checkout=$work/sources/checkout
crates=$work/sources/crates
# One target folder for all three, so that the dependencies are compiled once.
export CARGO_TARGET_DIR=$work/sources/target CARGO_PROFILE_DEV_DEBUG=false CARGO_INCREMENTAL=0

install_as() {
    echo "cargo install ${*:2}"
    cargo install --quiet --locked --debug --root "$work/$1" "${@:2}"
}

mkdir -p "$checkout" "$crates/.cargo"
git ls-files -z | tar --null --files-from - --create | tar --extract --directory "$checkout"
git -C "$checkout" init --quiet
git -C "$checkout" add --all
git -C "$checkout" -c user.name=check -c user.email= commit --quiet --message "Copy the checkout"

install_as path --path "$checkout"
install_as git --git "file://$checkout" tickproof

# Until the reference crates are published, a patch says where they are.
(cd "$checkout" && cargo package --quiet --workspace --no-verify)
echo "[patch.crates-io]" >"$crates/.cargo/config.toml"
for crate in "$CARGO_TARGET_DIR"/package/*.crate; do
    tar --extract --file "$crate" --directory "$crates"
    folder=$(basename "$crate" .crate)
    if [ "${folder%-*}" = tickproof ]; then
        package=$crates/$folder
    else
        echo "${folder%-*} = { path = \"$folder\" }" >>"$crates/.cargo/config.toml"
    fi
done
for part in cases c-fixtures include platforms implementations LICENSE-APACHE LICENSE-MIT NOTICE; do
    diff --recursive --exclude reference "$checkout/$part" "$package/$part"
done
# This writes the patch into the lock file, and keeps every other version.
(cd "$package" && cargo fetch --quiet)
install_as package --path "$package"
rm -rf "$work/sources"

mkdir "$work/compiler" "$work/read-only" "$work/home"
for program in cc as ld; do
    ln -s "$(command -v "$program")" "$work/compiler/$program"
done
chmod -R a+rX "$work"
chmod 555 "$work/read-only"
as_root chown nobody "$work/home"
"$TICKPROOF" list >"$work/cases"
for method in path git package; do
    echo "running the binary installed by $method"
    results=$work/home/$method.json
    as_root setpriv --reuid nobody --regid nogroup --clear-groups \
        env --ignore-environment --chdir "$work/read-only" HOME="$work/home" PATH="$work/compiler" \
        "$work/$method/bin/tickproof" run --json "$results"
    jq --raw-output '.cases[].id' "$results" | diff "$work/cases" -
done
