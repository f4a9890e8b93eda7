# shellcheck shell=bash
# Sourced after common.sh. Provides Rust's standard library for other targets, with or without rustup's downloads.

# Prints the folder that holds `library`, the standard library's source.
rust_source() {
    local version folder
    version=$(rustc --version | cut -d' ' -f2)
    folder="$(rustc --print sysroot)/lib/rustlib/src/rust"
    if [ ! -d "$folder" ] && ! rustup component add rust-src >/dev/null 2>&1; then
        conda_install "$TICKPROOF_PREFIX/rust-src" --no-deps "rust-src=$version" >&2 || return
        folder="$TICKPROOF_PREFIX/rust-src/lib/rustlib/src/rust"
    fi
    echo "$folder"
}

# cargo_with_std SOURCE COMMAND ARGUMENT...: runs cargo with a standard library that it builds from SOURCE.
cargo_with_std() {
    RUSTC_BOOTSTRAP=1 __CARGO_TESTS_ONLY_SRC_ROOT="$1/library" cargo "$2" -Zbuild-std=std "${@:3}"
}

# rust_target TRIPLE: does what `rustup target add` does, from source if rustup cannot.
rust_target() {
    local installed
    installed=$(rustc --print target-libdir --target "$1")
    [ -d "$installed" ] || rustup target add "$1" 2>/dev/null || build_rust_target "$1" "$installed"
}

build_rust_target() {
    local target=$1 installed=$2 source work
    echo "building the standard library for $target"
    source=$(rust_source)
    work=$(mktemp -d)
    mkdir "$work/src" "$work/lib"
    printf '[package]\nname = "empty"\nedition = "2024"\n' >"$work/Cargo.toml"
    touch "$work/src/lib.rs"
    # Light optimisation is enough, because the reference optimises the bitcode again when it links.
    CARGO_PROFILE_RELEASE_OPT_LEVEL=1 RUSTFLAGS=-Cembed-bitcode=yes cargo_with_std "$source" build --quiet --release \
        --manifest-path "$work/Cargo.toml" --target-dir "$work/target" --target "$target"
    find "$work/target/$target" \( -name '*.rlib' -o -name '*.rmeta' \) ! -name 'libempty*' -exec cp {} "$work/lib" \;
    case $target in
    *-windows-gnu) build_startup_objects "$target" "$work/lib" ;;
    *-musl) build_unwinder "$work/lib/self-contained" ;;
    esac
    mkdir -p "$(dirname "$installed")"
    mv "$work/lib" "$installed"
    rm -rf "$work"
}

build_startup_objects() {
    local name
    for name in rsbegin rsend; do
        RUSTC_BOOTSTRAP=1 rustc --target "$1" --emit obj -o "$2/$name.o" "$(rust_source)/library/rtstartup/$name.rs"
    done
}

build_unwinder() (
    source="$(rust_source)/src/llvm-project/libunwind"
    mkdir "$1"
    cd "$1" || exit
    flags=(-c -O1 -fPIC -w -fvisibility=hidden -funwind-tables -I "$source/include" -DNDEBUG
        -D_LIBUNWIND_IS_NATIVE_ONLY -D_LIBUNWIND_HIDE_SYMBOLS)
    musl-gcc "${flags[@]}" -std=c99 "$source"/src/UnwindLevel1*.c "$source"/src/*.S
    musl-gcc "${flags[@]}" -fno-exceptions -fno-rtti "$source/src/libunwind.cpp"
    ar rcs libunwind.a ./*.o
    rm ./*.o
)
