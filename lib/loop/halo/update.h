/* Halo requests: shadow cells of several arrays that must be up to date before some work. What it
 * takes to meet them depends on what is fresh already, so an update is kept for each state that
 * turns up. */
#ifndef HPFI_LOOP_HALO_UPDATE_H
#define HPFI_LOOP_HALO_UPDATE_H

#include "loop/boundary/fill.h"
#include "loop/halo/valid.h"
#include "plan/plan.h"

typedef struct {
    hpf_array *array;
    hpfi_halo_region *wanted; /* what comes from owners */
    hpfi_halo_region *met;    /* that and the boundary cells: what is fresh afterwards */
    hpfi_vector fills;        /* hpfi_fill, on this rank */
} hpfi_halo_request;

typedef struct {
    uint64_t state;
    hpf_plan *plan;          /* NULL if nothing travels on any rank */
    hpfi_vector early, late; /* hpfi_fill: those that use no cell that travels, and the rest */
    /* Each NULL, or those of device arrays. Unless the requests say otherwise, all are late. */
    struct hpfi_device_fills *early_on_device, *on_device;
    bool *changes; /* for each request: some rank gets or fills a cell */
    bool *reuses;  /* for each request: some rank keeps a cell because a record says it is fresh */
} hpfi_halo_update;

enum { HPFI_HALO_UPDATES = 8 };

/* Empty when zeroed. */
typedef struct {
    hpfi_vector list; /* hpfi_halo_request */
    hpfi_trust trust;
    bool fills_early_on_device; /* at the cost of a launch; set before the first update */
    hpfi_halo_update update[HPFI_HALO_UPDATES];
    unsigned updates_made;
} hpfi_halo_requests;

/* Add the cells of a source. Those of a view become a request for its parent. Local. */
hpf_status hpfi_halo_requests_add(hpfi_halo_requests *requests, hpf_array *array,
                                  uint64_t fingerprint, hpfi_cell_source *source, void *argument);
/* Drop the requests that are empty on every rank. Collective; every rank has added without failure.
 */
hpf_status hpfi_halo_requests_settle(hpfi_halo_requests *requests, hpfi_group *group);
void hpfi_halo_requests_free(hpfi_halo_requests *requests);
/* The memory that they hold on this rank, with their plans. */
size_t hpfi_halo_requests_bytes(const hpfi_halo_requests *requests);

/* Start the exchange; `update` is NULL if there are no requests. Its early fills are the caller's
 * to run. Collective. */
hpf_status hpfi_halo_requests_begin(hpfi_halo_requests *requests, const hpfi_halo_update **update);
/* Finish the exchange, run the other fills, and record what is fresh. */
hpf_status hpfi_halo_requests_end(hpfi_halo_requests *requests, hpf_index step,
                                  const hpfi_halo_update *update);
hpf_status hpfi_halo_requests_meet(hpfi_halo_requests *requests, hpf_index step);

/* The same for a caller that runs the update's plan itself, between these two. */
hpf_status hpfi_halo_requests_find(hpfi_halo_requests *requests, const hpfi_halo_update **update);
hpf_status hpfi_halo_requests_complete(hpfi_halo_requests *requests, hpf_index step,
                                       const hpfi_halo_update *update);
hpf_status hpfi_halo_update_fill_early(const hpfi_halo_update *update, hpf_index step);

/* The cells of an array that do not wait for an exchange: those owned, and the boundary cells
 * beside them in dimensions that the rank has to itself. */
hpfi_cells hpfi_core_cells(const hpf_array *array);

/* Set each flag that any rank has set. Collective. */
hpf_status hpfi_any_rank(hpfi_group *group, bool flags[], size_t count);

#endif
