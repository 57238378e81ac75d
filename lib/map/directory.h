/* An INDIRECT table that is distributed over the ranks, one part each. A rank knows its own
 * indices, every part's count and first index, and the table's entries for one block of indices.
 *
 * Only a collective call can find the owner of another rank's index. A local question about one
 * is a fault of the library, and aborts: calls refuse with hpfi_map_check_whole_table() first.
 * Indices count from 0. */
#ifndef HPFI_MAP_DIRECTORY_H
#define HPFI_MAP_DIRECTORY_H

#include "base/memory.h"
#include "map/span.h"

typedef struct {
    hpf_index part, local;
} hpfi_directory_entry;

/* Immutable once built, and counted. */
typedef struct hpfi_directory {
    int references;
    int parts, part; /* `part` is this rank's */
    hpf_index extent;
    hpf_index *starts;  /* how many indices the parts before each hold; parts + 1 entries */
    hpf_index *firsts;  /* each part's lowest index, or the extent if it has none */
    hpf_index *members; /* this part's indices, ascending */
    /* Part p keeps the entries from p * block on. */
    hpf_index block;
    hpfi_directory_entry *entry;
    uint64_t fingerprint; /* of the whole table */
} hpfi_directory;

hpfi_directory *hpfi_directory_retain(const hpfi_directory *directory);
/* Accepts NULL, leaves NULL. */
void hpfi_directory_release(hpfi_directory **directory);

static inline hpf_index hpfi_directory_count(const hpfi_directory *directory, int part)
{
    return directory->starts[part + 1] - directory->starts[part];
}

/* The local index of one of this rank's indices, or -1 for another's. */
hpf_index hpfi_directory_own(const hpfi_directory *directory, hpf_index index);

/* The rest are for this rank's own indices, and its own part. */
hpfi_directory_entry hpfi_directory_find(const hpfi_directory *directory, hpf_index index);
hpf_index hpfi_directory_member(const hpfi_directory *directory, int part, hpf_index local);
/* For an index from 0 to the extent. For those two, the part may be any. */
hpf_index hpfi_directory_below(const hpfi_directory *directory, int part, hpf_index index);
/* The first position in the span that the part owns, or -1. */
hpf_index hpfi_directory_first_in(const hpfi_directory *directory, int part, hpfi_span span);
/* The length of the run, as dim.h defines it, at the start of the span. */
hpf_index hpfi_directory_run(const hpfi_directory *directory, hpfi_span span);

#endif
