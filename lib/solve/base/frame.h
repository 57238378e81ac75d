/* What the direct solvers have in common: the arrays that they were planned for, where those are
 * worked on, and the steps of making, running and freeing a solver. */
#ifndef HPFS_BASE_FRAME_H
#define HPFS_BASE_FRAME_H

#include "solve/base/backend.h"
#include "solve/base/layout.h"

/* Arrays of one kind, and a map that the solver can work on. */
typedef struct {
    hpf_type type;
    hpf_memory memory;
    hpf_order order;
    bool padded; /* its arrays are to be transformed */
    hpfs_layout layout;
    hpf_map *map;
    hpf_array *work; /* on that map; NULL until it is needed */
} hpfs_site;

/* The first member of a solver. */
typedef struct {
    hpf_context *context;
    hpf_cleanup *cleanup;
    hpfs_backend *backend;
    hpfs_site site;
    int by_speed[HPF_MAX_DIMS]; /* the dimensions of `like`, the fastest first */
    /* Whether the site starts with the layout of `like`, and then that one's thinnest parts. */
    bool regular;
    hpf_index thinnest[HPF_MAX_DIMS];
} hpfs_frame;

/* Make a solver of `size` bytes of zeros and fill in its frame, but for the site's map. Local; the
 * solver may be there after a failure too. `release` ends with hpfs_frame_free(). */
hpf_status hpfs_frame_create(const hpf_array *like, size_t size, void (*release)(void *solver),
                             void **solver);
void hpfs_frame_free(hpfs_frame *frame);
/* Call the solver's `release`. Accepts NULL. */
void hpfs_frame_destroy(void *solver);

/* Make the site's map: that of `like`, or if this is NULL, that of the layout. Collective. */
hpf_status hpfs_site_map(hpfs_site *site, hpf_context *context, const hpf_array *like);
void hpfs_site_free(hpfs_site *site);

/* Refuse an array of another context or other bounds; and of another type or memory. */
hpf_status hpfs_check_bounds(const hpfs_site *site, const hpf_array *array, const char *what);
hpf_status hpfs_site_check(const hpfs_site *site, const hpf_array *array, const char *what);

/* Whether the array can be worked on where it is. */
bool hpfs_site_holds(const hpfs_site *site, const hpf_array *array);
/* These are collective. A new array, and the work array. */
hpf_status hpfs_site_create_array(const hpfs_site *site, const char *name, hpf_array **array);
hpf_status hpfs_site_need_work(hpfs_site *site);
/* `array` if the site holds it and it overlaps no `other`, which may be NULL or the same array.
 * Otherwise the work array, which with `load` gets its elements. Collective. */
hpf_status hpfs_site_take(hpfs_site *site, const hpf_array *array, bool load,
                          const hpf_array *other, hpf_array **taken);

/* Say that `taken` has been stored to, and bring its elements to `array` if that is another. */
hpf_status hpfs_deliver(hpf_array *array, hpf_array *taken);

/* This rank's part. */
hpfs_block hpfs_block_of(const hpf_array *array);

/* Wait for the backend, and fail on all ranks if it did on any, or inspected a value that is not
 * finite: then with this message. Collective. */
hpf_status hpfs_frame_verdict(const hpfs_frame *frame, const char *call, const char *message);

/* For the status of a call that has begun to store: as in libhpfrt, no memory then ends the job. */
hpf_status hpfs_irreversible(hpf_status status);

/* Fold values into a fingerprint of the arguments, for hpf_agree_on(). */
uint64_t hpfs_hash(uint64_t hash, hpf_index count, const double values[]);
uint64_t hpfs_frame_hash(const hpfs_frame *frame);

#endif
