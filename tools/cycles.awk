# No files of lib/ include each other in a circle. A .c file and its header count as one, so neither
# can their functions call each other in a circle. The folders below have objects whose files do call
# each other; there only the headers are held to the rule.
BEGIN {
    headers_only = "^(schedule|kernel|device|array|plan|ops|loop|sequence)/"
}

function unit(path) {
    sub(/^lib\//, "", path)
    if (path !~ headers_only)
        sub(/\.[a-z]+$/, "", path)
    return path
}

FNR == 1 {
    from = unit(FILENAME)
    if (!(from in known))
        units[++unit_count] = from
    known[from] = 1
}

/^[ \t]*#[ \t]*include[ \t]*"/ {
    split($0, quoted, /"/)
    to = unit(quoted[2])
    if (to != from && !((from, to) in includes)) {
        includes[from, to] = 1
        edge[from, ++edges[from]] = to
    }
}

# Depth first. `place` is a unit's position on the path while it is being visited.
function visit(here, depth,    e, next_unit, text, i) {
    path[place[here] = depth] = here
    for (e = 1; e <= edges[here]; e++) {
        next_unit = edge[here, e]
        if (next_unit in place) {
            text = ""
            for (i = place[next_unit]; i <= depth; i++)
                text = text path[i] " -> "
            print "lib/: these files include each other: " text next_unit
            failed = 1
        } else if (!(next_unit in visited)) {
            visit(next_unit, depth + 1)
        }
    }
    delete place[here]
    visited[here] = 1
}

END {
    for (u = 1; u <= unit_count; u++)
        if (!(units[u] in visited))
            visit(units[u], 1)
    exit failed
}
