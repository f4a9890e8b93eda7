#!/bin/sh
# link.sh API [LIBRARY]...: finds which functions the libraries have, and links the API's fixtures. make calls it.
# shellcheck disable=SC2086,SC2154 # Commands and lists are split on purpose, and apis/API.sh sets the variables.
set -eu
api=$1
shift
# shellcheck source=/dev/null
for part in common.sh settings.sh "apis/$api.sh"; do . "./$part"; done
made=made/$api
log=$made/link.log
tab=$(printf '\t')

named=$*
if [ $# -eq 0 ]; then
    [ -n "$libraries$own_objects" ] || $is_system || fail "name the library for $api: make LIBS=/path/to/library"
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
    $CC $CFLAGS $LDFLAGS $keep_all -o "$output$suffix" "$@" $system >"$log" 2>&1
}

fail_with_log() {
    cat "$log" >&2
    fail "$1"
}

# Each of these is used only if the system takes it. -E lets a library find a fixture's scripted clock.
optional="-lpthread -lm -ldl"
case $(uname -s) in Linux | *BSD) optional="$optional -Wl,-E" ;; esac
system='' keep_all=''
echo 'int main(void) { return 0; }' >"$made/empty.c"
for word in $optional; do
    if try_link "$made/loads" "$made/empty.c" "$word"; then system="$system $word"; fi
done
# Some linkers drop a library that nothing calls by name, such as the one behind a wrapper.
if try_link "$made/loads" "$made/empty.c" -Wl,--no-as-needed; then keep_all=-Wl,--no-as-needed; fi

# write_stand_ins NAME=SYMBOL...
write_stand_ins() {
    echo '#include "fx_internal.h"'
    for function; do echo "FX_STAND_IN(${function#*=}, \"${function%%=*}\")"; done
}

# has NEEDED LACKED LIBRARY...: links a program that needs some functions, and has stand-ins for others, since the
# API's common sources may call them. run.sh asks the loader with it.
has() {
    {
        write_stand_ins $2
        for function in $1; do echo "void ${function#*=}(void);"; done
        echo "void (*volatile needed[])(void) = {"
        for function in $1; do echo "${function#*=},"; done
        echo "0};"
    } >"$made/needs.c"
    shift 2
    try_link "$made/loads" -I suite/c-fixtures/support $locator "$made/needs.c" $support $common $own_objects "$@"
}

# has_without LIBRARY NEEDED LACKED LIBRARY...
has_without() {
    dropped=$1
    shift
    for word; do
        shift
        [ "$word" = "$dropped" ] || set -- "$@" "$word"
    done
    has "$@"
}

# The folders in which the linker looks, and so the loader must, each followed by a colon.
search_folders() {
    previous=
    for word; do
        case $previous,$word in
        -L,*) printf '%s:' "$word" ;;
        *,-L?*) printf '%s:' "${word#-L}" ;;
        *) [ ! -f "$word" ] || printf '%s:' "$(dirname "$word")" ;;
        esac
        previous=$word
    done
}

# list_file ROLE PATH
list_file() {
    case $(uname -s),$2 in
    AIX,*.a | *.dll) kind=either ;;
    *.a | *.o) kind=static ;;
    *) kind=shared ;;
    esac
    [ ! -f "$2" ] || printf '%s\t%s\t%s\n' "$1" "$kind" "$2"
}

# The files of the link, in order. One is `named` if it is there to be judged.
list_files() {
    for word in $CFLAGS $LDFLAGS; do
        case $word in *.o) list_file flag "$word" ;; esac
    done
    for word in $own_objects; do list_file own "$word"; done
    for word; do
        case $word in
        -l?*) printf '%s' "$folders" | tr : '\n' | while IFS= read -r folder; do
            for ending in so dylib a; do list_file flag "$folder/lib${word#-l}.$ending"; done
        done ;;
        implementation/*) list_file named "$word" ;;
        *) if [ -n "$named" ]; then list_file named "$word"; else list_file flag "$word"; fi ;;
        esac
    done
}

# A stripped library has only the table that -D shows, and some systems have no -D.
symbols_of() {
    $NM -P -g "$1" 2>/dev/null || :
    $NM -P -g -D "$1" 2>/dev/null || :
}

prefix=
if symbols_of $locator | grep '^_fx_begin ' >/dev/null; then prefix=_; fi
folders=$(search_folders "$@")
list_files "$@" >"$made/files"
while IFS=$tab read -r role kind file; do
    printf 'file\t%s\t%s\t%s\n' "$role" "$kind" "$file"
    symbols_of "$file"
done <"$made/files" >"$made/symbols"
awk -v functions="$functions" -v all_symbols="$all_symbols" -v prefix="$prefix" -f suppliers.awk "$made/symbols" >"$made/suppliers"

present=$(awk '$1 == "function" && $4 != "-" { printf "%s=%s ", $2, $3 }' "$made/suppliers")
unseen=$(awk '$1 == "function" && $4 == "-" { printf "%s=%s ", $2, $3 }' "$made/suppliers")
lacked='' absent=''
if $is_system; then
    : # The API's header leaves out what the system lacks.
elif [ -z "$unseen" ] || has "$functions" "" "$@"; then
    present=$functions
else
    has "$present" "$unseen" "$@" || fail_with_log "cannot link a program for $api with: $*"
    for pair in $unseen; do
        if has "$pair" "$(printf '%s\n' $unseen | grep -Fvx "$pair")" "$@"; then
            present="$present $pair"
        else
            lacked="$lacked $pair" absent="$absent ${pair%%=*}"
        fi
    done
    [ -n "$present" ] ||
        fail_with_log "no function of $api links with: $*. To leave an API out, list the others: make APIS=..."
    echo "$api: the library lacks$absent"
fi
write_stand_ins $lacked >"$made/absent.c"
$CC $CFLAGS -I suite/c-fixtures/support -c -o "$made/absent.o" "$made/absent.c"

# The linker has the last word, since nm cannot read every kind of file.
while IFS=$tab read -r use _ _ _ _ file; do
    if [ "$use" = idle ] && has_without "$file" "$present" "$lacked" "$@"; then
        fail "$file supplies no function of $api, and no other library needs it, so it would not be judged"
    fi
done <"$made/suppliers"

has "$present" "$lacked" "$@" || fail_with_log "cannot link a program for $api with: $*"
linked_in=" $(symbols_of "$made/loads$suffix" | awk '$2 ~ /^[TWi]$/ { printf "%s ", $1 }')"
stubs=
while IFS=$tab read -r use function symbol role kind file; do
    if [ "$use" != function ] || [ "$file" = - ]; then continue; fi
    case $linked_in in *" $prefix$symbol "*) form=static ;; *" ${prefix}fx_begin "*) form=shared ;; *) form=$kind ;; esac
    [ "$role" != named ] || [ "$kind" = either ] || [ "$form" = "$kind" ] ||
        fail "the linker takes $symbol from another file than $file, which comes first; name libraries of one kind"
    if { [ "$role" = own ] || grep "^$prefix$stub_helper " "$made/symbols" >/dev/null; } &&
        LC_ALL=C tr -cs 'A-Za-z0-9_: ' '[\n*]' <"$file" | grep "$stub_prefix$function\$" >/dev/null; then
        stubs="$stubs $function"
    fi
done <"$made/suppliers"

for fixture in $fixtures; do
    eval "parts=\$parts_of_$fixture"
    try_link "$made/$fixture" "$made/$fixture.o" $parts $support $common "$made/absent.o" $own_objects "$@" ||
        fail_with_log "cannot link $made/$fixture"
done

[ -n "$named" ] || folders=$folders$dependency_folders
printf '%s' "$folders" >"$made/folders"

# The tools know what they read: through CFLAGS, a search path, a linker script or a thin archive. Left out are the
# system's headers, which a last 3 marks, and what any program is linked with.
for header in $headers; do echo "#include <$header>"; done >"$made/headers.c"
try_link "$made/traced" "$made/empty.c" -Wl,-t || :
mv "$log" "$made/usual"
try_link "$made/traced" -I suite/c-fixtures/support $locator "$made/needs.c" $support $common $own_objects "$@" -Wl,-t || :
{
    echo settings.sh
    for folder in implementation "suite/include/$api"; do
        [ ! -d "$folder" ] || find "$folder" -type f
    done
    grep -v '^own' "$made/files" | cut -f 3
    grep -Fvx -f "$made/usual" "$log" || :
    eval "$CC $CFLAGS $header_flags -E \"\$made/headers.c\"" 2>/dev/null | sed -n 's/^#[a-z ]*[0-9]* "\(.*\)"[ 12]*$/\1/p'
} | grep -v '^made/' | checksums >"$made/inputs"
{
    printf 'compiler %s\nldflags %s\nlibraries %s\nabsent%s\nstubs%s\n' "$CC $CFLAGS" "$LDFLAGS" "$named" "$absent" "$stubs"
    awk -F "$tab" '$1 == "function" && $6 != "-" { print "supplier." $2, $6 }' "$made/suppliers"
} >"$made/setup"
if cmp -s "$made/setup" "results/$api/built" && cmp -s "$made/inputs" "results/$api/inputs"; then
    rm -f "results/$api/stale"
fi
