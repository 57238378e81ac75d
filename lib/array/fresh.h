/* Which of an array's shadow cells are up to date. The records change only in calls that all ranks
 * make, so every rank has the same list, and all decide alike without a message. */
#ifndef HPFI_ARRAY_FRESH_H
#define HPFI_ARRAY_FRESH_H

#include "map/region.h"
#include "schedule/schedule.h"

/* Cells of an array on this rank and on each of its neighbours. Counted. */
typedef struct {
    int references;
    uint64_t fingerprint; /* of what was asked for, so the same on all ranks */
    bool computed;        /* a kernel stored them; they were not copied from their owners */
    int ranks;
    int *rank;
    hpfi_vector *cells; /* hpfi_cells, for each of those ranks */
} hpfi_halo_region;

/* Accepts NULL, leaves NULL. */
void hpfi_halo_region_release(hpfi_halo_region **halo);

/* One of the first two is set. */
typedef struct {
    hpfi_schedule *reflect;
    hpfi_halo_region *halo;
    const hpf_array *view; /* NULL, or the view of the array that was reflected */
    uint64_t fingerprint;
    /* The array may have changed since, so loops fetch the cells again. The record stays, since a
     * kernel that reads them through "*" is not known to be wrong. */
    bool doubted;
} hpfi_fresh_record;

enum { HPFI_FRESH_RECORDS = 16 };

typedef struct {
    int64_t writes; /* the array's count when the records were made */
    uint64_t state; /* of the records that are not doubted, in order; 0 if there are none */
    int64_t call;   /* the group's loop_calls when those were last known to hold */
    int count;
    hpfi_fresh_record record[HPFI_FRESH_RECORDS];
} hpfi_fresh;

/* A view has no records, so these calls go to its parent's.
 *
 * Drop the records if the array was stored to since they were made, and return what is left. */
const hpfi_fresh *hpfi_fresh_of(hpf_array *array);
void hpfi_fresh_clear(hpf_array *array);
void hpfi_fresh_doubt(hpf_array *array);
/* Whether nothing can have changed the array unseen since the records that count were made. */
bool hpfi_fresh_is_certain(hpf_array *array);
/* Drop the records of reflects of a view that is going. */
void hpfi_fresh_forget_view(const hpf_array *view);
void hpfi_fresh_add_region(hpf_array *array, hpfi_halo_region *halo);
/* A plan has stored to the array's shadow: a copy of its own elements, or else something other. */
void hpfi_fresh_add_transfer(hpf_array *array, hpfi_schedule *schedule, bool own_elements);

#endif
