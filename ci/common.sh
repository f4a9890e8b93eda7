# shellcheck shell=bash
# Sourced by the other scripts.

export TICKPROOF_PREFIX="${TICKPROOF_PREFIX:-$HOME/.local/share/tickproof}"

as_root() {
    if [ "$(id -u)" -eq 0 ]; then "$@"; else sudo "$@"; fi
}

# Installs those of the Debian packages that are absent.
apt_install() {
    local package absent=()
    for package in "$@"; do
        [ "$(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null)" = installed ] || absent+=("$package")
    done
    [ "${#absent[@]}" -gt 0 ] || return 0
    as_root apt-get update -qq
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
        -o DPkg::Lock::Timeout=600 "${absent[@]}" >/dev/null
}

# conda_install DIR SPEC...: makes a conda-forge environment, unless DIR already holds exactly that.
conda_install() {
    local folder=$1
    shift
    [ "$(cat "$folder/.installed" 2>/dev/null)" != "$*" ] || return 0
    if ! command -v micromamba >/dev/null; then
        echo "micromamba is needed to install $* from conda-forge" >&2
        return 1
    fi
    rm -rf "$folder"
    micromamba create --yes --quiet --prefix "$folder" --channel conda-forge "$@"
    echo "$*" >"$folder/.installed"
}

# Installs packages from PyPI into the one environment that $TICKPROOF_PREFIX/python/bin holds.
pip_install() {
    apt_install python3-venv
    [ -x "$TICKPROOF_PREFIX/python/bin/pip" ] || python3 -m venv "$TICKPROOF_PREFIX/python"
    "$TICKPROOF_PREFIX/python/bin/pip" install --quiet --disable-pip-version-check "$@"
}
