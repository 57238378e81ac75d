/* Banded systems along lines that may be cyclic, and divided among ranks.
 *
 * A solve sweeps down each part, solves the reduced system of the separators (factor.h), and sweeps
 * up. The ranks that share lines deal the reduced ones out among themselves, so each sends a few
 * values per line however many ranks there are. A reduced system is banded too, and is solved by
 * this same code. It is whole, so if it is cyclic its own reduced system is the last. */
#ifndef HPFS_LINES_BANDED_H
#define HPFS_LINES_BANDED_H

#include "solve/base/frame.h"
#include "solve/lines/factor.h"

typedef struct {
    hpf_type type;
    int width;
    bool cyclic, shared;
    /* This rank's. Without lines it takes part only in the exchanges. */
    hpf_index lines, rows;
    /* The ranks form `groups`, each of which divides up to `most_lines` into `parts`. */
    int parts, part, groups, group;
    hpf_index most_lines;
    bool in_grid;
} hpfs_banded_shape;

typedef struct hpfs_banded hpfs_banded;

/* Collective. A part has at least `width` rows. The handle may be there after a failure too. */
hpf_status hpfs_banded_create(hpfs_backend *backend, const char *call,
                              const hpfs_banded_shape *shape, const hpfs_matrix *matrix,
                              hpfs_banded **banded);
/* Collective. Accepts NULL. */
void hpfs_banded_destroy(hpfs_banded *banded);

/* The three steps, for blocks as in hpfs_sweep. The sweeps are local, and take the rows in order.
 */
void hpfs_banded_down(hpfs_banded *banded, const hpfs_block *x, const hpfs_block *b,
                      hpf_index first, hpf_index end);
hpf_status hpfs_banded_reduce(hpfs_banded *banded);
void hpfs_banded_up(hpfs_banded *banded, const hpfs_block *x, hpf_index first, hpf_index end);

/* Have the backend inspect what any value that is not finite reaches, in the sweep just made. */
void hpfs_banded_inspect(hpfs_banded *banded, const hpfs_block *x, bool down);

/* All three. */
hpf_status hpfs_banded_solve(hpfs_banded *banded, const hpfs_block *x, const hpfs_block *b);

#endif
