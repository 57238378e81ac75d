/* A loop that is ready to run. */
#ifndef HPFI_LOOP_LOOP_H
#define HPFI_LOOP_LOOP_H

#include "hpfrt/nest_device.h"
#include "loop/call_kernel.h"
#include "loop/check/record.h"
#include "loop/declaration.h"
#include "loop/gather.h"
#include "loop/halo/update.h"
#include "loop/ordered/pipeline.h"
#include "loop/reduction.h"

/* What may differ between the runs of one loop. */
typedef struct {
    hpf_kernel kernel;
    void *argument;
    const char *name;
    const hpf_scalars *results;
    hpf_kernel back;
} hpfi_call;

typedef struct {
    hpfi_group *group;
    hpfi_declaration declaration;
    hpfi_place place; /* in the home */
    hpfi_totals totals;
    hpfi_kernel_caller caller;
    hpf_field *field;
    bool on_device; /* its arrays are, so its kernel launches the work, from one thread */
    struct hpf_device_nest device_nest;
    hpfi_checks checks;
    /* The kernels with which it may wait in the queue, and its number there, from 1. */
    struct {
        hpf_kernel kernel[HPFI_PASSED_KERNELS];
        unsigned kernels; /* so far; a new one takes the place of the oldest */
        int64_t serial;
        bool has_gained; /* by waiting */
        int64_t pause;   /* the next runs that are not to wait, as it has not */
    } deferrable;
    /* These depend on the arrays' boundary rules. */
    hpfi_halo_requests requests;
    hpfi_halo_region *stored[HPF_MAX_USES]; /* shadow cells that a use leaves fresh, or NULL */
    hpfi_vector iterations;                 /* hpfi_cells */
    bool overlaps;                          /* the next two divide the iterations */
    hpfi_cells interior;                    /* reads no cell that travels */
    hpfi_vector edges;
    hpfi_gathers *gathers;   /* NULL unless a use is copied or wraps */
    hpfi_pipeline *pipeline; /* NULL unless it has an order */
} hpfi_loop;

/* Check a loop's declarations. Local. */
hpf_status hpfi_loop_create(hpfi_group *group, const hpf_loop *declared, const hpfi_map *home,
                            hpfi_loop **loop);
/* Work out its halo requests, anew if it had any. Collective; all ranks have the same loop. */
hpf_status hpfi_loop_prepare(hpfi_loop *loop);
/* Accepts NULL, leaves NULL. The arrays may be gone. */
void hpfi_loop_destroy(hpfi_loop **loop);

/* Collective. */
hpf_status hpfi_loop_run(hpfi_loop *loop, const hpfi_call *call, hpf_index step);

/* The parts of a run, for those who order the work otherwise. Starting sets up the caller and the
 * partials, work shares boxes among the threads, and reducing is collective. */
hpf_status hpfi_loop_start(hpfi_loop *loop, const hpfi_call *call, hpf_index step);
void hpfi_loop_work(const hpfi_loop *loop, const hpfi_kernel_caller *caller,
                    const hpfi_cells boxes[], size_t count);
void hpfi_loop_mark_written(const hpfi_loop *loop);
hpf_status hpfi_loop_reduce(hpfi_loop *loop, const hpfi_call *call);

/* How work shares boxes: whether it starts threads, and along which dimension they take even shares
 * of one. That is the slowest that gives each a share, or else the longest; -1 if there is none. */
bool hpfi_loop_is_worth_threads(const hpfi_loop *loop, const hpfi_cells boxes[], size_t count);
int hpfi_dimension_to_split(const hpfi_declaration *declaration, const hpfi_cells *box,
                            int threads);

/* Put a loop's name, or else its kernel's, before the message of a failure. */
hpf_status hpfi_loop_blame(const char *name, hpf_kernel kernel, hpf_status status);

#endif
