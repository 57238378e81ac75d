# Each folder of lib/ includes only itself and those before it, and those before comm know no MPI.
BEGIN {
    count = split("base map schedule kernel device comm tune array plan ops loop sequence io report api fortran fc solve", names)
    for (i = 1; i <= count; i++)
        level[names[i]] = i
}

function complain(text) {
    print FILENAME ":" FNR ": " text
    failed = 1
}

FNR == 1 {
    split(FILENAME, path, "/")
    folder = path[2]
    if (!(folder in level))
        complain("lib/" folder " has no place in tools/layers.awk")
}

/^[ \t]*#[ \t]*include/ && folder in level {
    split($0, quoted, /["<>]/)
    header = quoted[2]
    split(header, path, "/")
    if (path[1] == "..")
        complain("name " header " from lib/")
    else if (path[1] in level && level[path[1]] > level[folder])
        complain(folder " may not include " header)
    else if (folder == "solve" && path[1] in level && path[1] != folder && header != "kernel/clones.h")
        complain("solve may use only the public interface, not " header)
    else if (level[folder] < level["comm"] && header ~ /^(mpi|hpfrt|hpfrt\/context)\.h$/)
        complain(folder " may not use MPI, which " header " brings in")
}

END {
    exit failed
}
