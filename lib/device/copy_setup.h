/* From the shape of a copy to the task that a kernel runs. */
#ifndef HPFI_DEVICE_COPY_SETUP_H
#define HPFI_DEVICE_COPY_SETUP_H

#include "base/memory.h"
#include "device/kernel_args.h"
#include "kernel/copy.h"

/* A task on the host, before its tables are on the device. */
typedef struct {
    hpfi_copy_args task;
    /* Positions in the tables, from 1; 0 for none. */
    size_t table[HPFI_COPY_ARGS_LOOPS][2], group;
    uint64_t offset_bits; /* all steps and offsets, ORed, which tells their alignment */
    bool plain, could_cross;
} hpfi_copy_args_draft;

/* `tables` is a vector of int64_t, which only shapes with lists or repeated targets add to. A draft
 * with no cells must not be run. */
hpf_status hpfi_copy_args_describe(const hpfi_copy_shape *shape, hpfi_vector *tables,
                                   hpfi_copy_args_draft *draft);
/* Settle all that depends on the addresses in the task, and on those of the tables. */
void hpfi_copy_args_settle(const hpfi_copy_args_draft *draft, const int64_t *tables,
                           hpfi_copy_args *task);
/* If it copies evenly spaced rows, unchanged and contiguous on both sides, their bytes; else 0. */
int64_t hpfi_copy_args_row_bytes(const hpfi_copy_args_draft *draft);

#endif
