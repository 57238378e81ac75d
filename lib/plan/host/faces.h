/* Large faces that MPI carries in place, although their rows are not adjacent.
 *
 * A face across the slowest dimension is one range of memory but for the gaps between its rows. If
 * both ranks have the same strides, the gaps can travel too, which saves two copies. Gaps that are
 * only padding need no care. Where they hold shadow cells of other dimensions, the receiver puts
 * those back afterwards, and all other stores wait until then. That is done only in an exclusive
 * run; in any other, a rank passes the face through its buffer, in the same layout. */
#ifndef HPFI_PLAN_HOST_FACES_H
#define HPFI_PLAN_HOST_FACES_H

#include "plan/host/host.h"

/* How a part lies in this rank's array. Level 0 is a row; level l repeats level l - 1. */
typedef struct hpfi_face {
    int levels;
    struct {
        size_t count, step, bytes; /* the last from its first cell to its last */
    } level[HPF_MAX_DIMS + 1];
    bool has_cells_in_gaps, may_go_in_place, meets_stores;
} hpfi_face;

/* Local, and then with the peers that have no channel: set `keeps_gaps` and lay the messages out
 * again. Each rank makes an offer for every part, which says how the part lies there. */
hpf_status hpfi_faces_prepare(hpfi_exchange *exchange);
hpf_status hpfi_faces_agree(hpfi_exchange *exchange);

/* Whether a face that may go in place has gaps that other parts store to. */
bool hpfi_faces_meet_stores(const hpfi_host_exchange *host);

/* Around a receive in place at `cells`. `saved` has room for the whole face. */
void hpfi_face_save_gaps(const hpfi_face *face, const char *cells, char *saved);
void hpfi_face_restore_gaps(const hpfi_face *face, char *cells, const char *saved);

#endif
