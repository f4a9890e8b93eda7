#!/bin/sh
# link.sh API [LIBRARY]...: finds which functions the libraries have, and links the API's fixtures. make calls it.
# shellcheck disable=SC2086,SC2154 # Commands and lists are split on purpose, and apis/API.sh sets the variables.
set -eu
api=$1
shift
# shellcheck source=/dev/null
. "./apis/$api.sh"
made=made/$api
log=$made/link.log
rm -f "$made/setup"

fail() {
    echo "error: $1" >&2
    exit 2
}

named=$*
if [ $# -eq 0 ]; then
    [ -n "$libraries$own_objects" ] || fail "name the library for $api: make LIBS=/path/to/library"
    eval "set -- $libraries"
    # A copied library has left its dependencies behind, and the linker has to find them too.
    [ -z "$dependency_folders" ] || export LD_RUN_PATH="${dependency_folders%:}"
else
    own_objects=
fi

# try_link OUTPUT WORD...
try_link() {
    output=$1
    shift
    $CC $CFLAGS $LDFLAGS -o "$output" "$@" $system >"$log" 2>&1
}

# Writes a program that needs these NAME=SYMBOL functions and calls none.
write_caller() {
    for function; do echo "void ${function#*=}(void);"; done
    echo "void (*volatile needed[])(void) = {"
    for function; do echo "${function#*=},"; done
    echo "0};"
    echo "int main(void) { return needed[$#] != 0; }"
}

# Each of these is used only if the system takes it. -E lets a library find a fixture's scripted clock.
optional="-lpthread -lm -ldl"
case $(uname -s) in Linux | *BSD) optional="$optional -Wl,-E" ;; esac
system=
write_caller >"$made/loads.c"
for word in $optional; do
    if try_link "$made/loads" "$made/loads.c" "$word"; then system="$system $word"; fi
done

# What a library may import from a fixture, such as a scripted clock, is in the objects that link without it.
# One may need another that comes later, so this goes on until none is added.
helpers=$support
before=
while [ "$helpers" != "$before" ]; do
    before=$helpers
    for object in $common; do
        case "$helpers " in *" $object "*) continue ;; esac
        if try_link "$made/loads" "$made/loads.c" $helpers "$object"; then helpers="$helpers $object"; fi
    done
done

# has LIST LIBRARY...
has() {
    write_caller $1 >"$made/loads.c"
    shift
    try_link "$made/loads" "$made/loads.c" $helpers $own_objects "$@"
}

absent=
echo '#include "fx_internal.h"' >"$made/absent.c"
if ! has "$functions" "$@"; then
    present=
    for pair in $functions; do
        if has "$pair" "$@"; then
            present="$present $pair"
        else
            absent="$absent ${pair%%=*}"
            echo "void ${pair#*=}(void) { fx_called_missing(\"${pair%%=*}\"); }" >>"$made/absent.c"
        fi
    done
    if [ -z "$present" ] || ! has "$present" "$@"; then
        cat "$log" >&2
        fail "no function of $api links with: $*. To leave an API out, list the others: make APIS=..."
    fi
    echo "$api: the library lacks$absent"
fi
$CC $CFLAGS -I suite/c-fixtures/support -c -o "$made/absent.o" "$made/absent.c"

for fixture in $fixtures; do
    eval "parts=\$parts_of_$fixture"
    try_link "$made/$fixture" "$made/$fixture.o" $parts $support $common "$made/absent.o" $own_objects "$@" || {
        cat "$log" >&2
        fail "cannot link $made/$fixture"
    }
done

# The loader must look where the linker did.
for word; do
    case $word in
    -L?*) printf '%s:' "${word#-L}" ;;
    -*) ;;
    *) printf '%s:' "$(dirname "$word")" ;;
    esac
done >"$made/folders"
[ -n "$named" ] || printf '%s' "$dependency_folders" >>"$made/folders"
printf 'compiler %s\nlibraries %s\nabsent%s\n' "$CC $CFLAGS" "$named" "$absent" >"$made/setup"
