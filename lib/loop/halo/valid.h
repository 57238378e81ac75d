/* Halo regions: a set of an array's cells, worked out for this rank and for each that it may talk
 * to. */
#ifndef HPFI_LOOP_HALO_VALID_H
#define HPFI_LOOP_HALO_VALID_H

#include "array/region.h"

/* Append an array's cells on any rank to a region. Every rank must find the same boxes in the same
 * order, so that sender and receiver agree without a message. */
typedef hpf_status hpfi_cell_source(const hpf_array *array, int rank, void *argument,
                                    hpfi_vector *region);

/* The source's cells, cut down to what each rank stores. All halo regions of an array list the same
 * ranks: this one first, then those whose shadow may stand for its elements, or the reverse. For a
 * view, the result is in its parent's coordinates, and the calls below take the parent. */
hpf_status hpfi_halo_region_create(const hpf_array *array, uint64_t fingerprint,
                                   hpfi_cell_source *source, void *argument,
                                   hpfi_halo_region **halo);

/* Which of an array's records to believe: those not in doubt, all, those that a kernel stored, or
 * none. */
typedef enum {
    HPFI_TRUST_CERTAIN,
    HPFI_TRUST_ALL,
    HPFI_TRUST_COMPUTED,
    HPFI_TRUST_NOTHING
} hpfi_trust;

bool hpfi_trust_believes(hpfi_trust trust, const hpfi_fresh_record *record);

/* Take out of a region the cells that the array's halo regions hold for its `position`-th rank. */
hpf_status hpfi_subtract_valid(hpf_array *array, int position, hpfi_trust trust,
                               hpfi_vector *region);

/* Take out of a region of `receiver` what explicit reflects have brought it from `sender`. This
 * rank is one of the two. */
hpf_status hpfi_subtract_reflected(hpf_array *array, int receiver, int sender, hpfi_vector *region);
/* The same, but only for the reflects that `trust` believes. */
hpf_status hpfi_subtract_trusted_reflects(hpf_array *array, hpfi_trust trust, int receiver,
                                          int sender, hpfi_vector *region);

#endif
