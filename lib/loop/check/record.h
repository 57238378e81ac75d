/* What a loop remembers about the checks of its kernels. */
#ifndef HPFI_LOOP_CHECK_RECORD_H
#define HPFI_LOOP_CHECK_RECORD_H

#include "hpfrt/box.h"

enum { HPFI_PASSED_KERNELS = 4 };

typedef struct {
    hpf_kernel passed[HPFI_PASSED_KERNELS]; /* the latest first */
    hpf_kernel pending;                     /* its samples changed nothing, so proved too little */
    int64_t pending_runs;
    /* A bit for each dimension along which an iteration may read what another stores. */
    unsigned meets;
    /* The bits of a sum depend on the boxes, so every run cuts out the samples, watched or not. */
    bool fixed_boxes;
    bool reduces_floats;
    bool tiled;  /* a sequence may cut it along any dimension that is not whole */
    bool agreed; /* all ranks know that a run has passed; the same on all */
} hpfi_checks;

/* From now on tiles may cut the loop, so what passed the laxer checks has to pass again. */
static inline void hpfi_checks_expect_tiles(hpfi_checks *checks)
{
    if (checks->tiled)
        return;
    for (int k = 0; k < HPFI_PASSED_KERNELS; k++)
        checks->passed[k] = NULL;
    checks->pending = NULL;
    checks->tiled = true;
    checks->agreed = false;
}

#endif
