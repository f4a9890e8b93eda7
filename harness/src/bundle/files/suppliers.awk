# Works out from symbol tables which file supplies each function. The first definition wins.
#
# Reads `nm -P` of each file, after a line "file<TAB>ROLE<TAB>KIND<TAB>PATH". Prints, with tabs:
#   function NAME SYMBOL ROLE KIND PATH   for each of the variable `functions`, with - for a file that is not known
#   helper - SYMBOL ROLE KIND PATH        for a file that supplies none, but that a useful one needs
#   idle - - ROLE KIND PATH               for a file that is of no use to any of `all_symbols`

BEGIN { OFS = "\t" }

/^file\t/ {
    about[++files] = substr($0, length("file\t") + 1)
    useful[files] = $2 != "named"
    next
}

{
    name = index($1, prefix) == 1 ? substr($1, length(prefix) + 1) : $1
    sub(/@.*/, "", name)
}
$2 ~ /^[A-TV-Ziu]$/ && !(name in definer) { definer[name] = files }
$2 ~ /^[TWi]$/ && definer[name] != files && about[files] !~ /^[a-z]*\tstatic/ && !(name in next_definer) {
    next_definer[name] = files
}
$2 ~ /^[Uvw]$/ { needs[files, name] }

END {
    for (i = split(all_symbols, symbols, " "); i > 0; i--) {
        if (!(symbols[i] in definer)) continue
        first = definer[symbols[i]]
        useful[first] = 1
        # A wrapper asks the loader for the next definition.
        if (((first, "dlsym") in needs) && (symbols[i] in next_definer)) useful[next_definer[symbols[i]]] = 1
    }
    do {
        added = 0
        for (need in needs) {
            split(need, part, SUBSEP)
            if (useful[part[1]] && (part[2] in definer) && !useful[definer[part[2]]]) {
                added = useful[definer[part[2]]] = 1
                print "helper", "-", part[2], about[definer[part[2]]]
            }
        }
    } while (added)
    count = split(functions, pairs, " ")
    for (i = 1; i <= count; i++) {
        split(pairs[i], pair, "=")
        print "function", pair[1], pair[2], ((pair[2] in definer) ? about[definer[pair[2]]] : "-\t-\t-")
    }
    for (i = 1; i <= files; i++) {
        if (!useful[i]) print "idle", "-", "-", about[i]
    }
}
