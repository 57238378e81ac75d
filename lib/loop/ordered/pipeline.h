/* Running an ordered loop as a pipeline of ranks and threads. */
#ifndef HPFI_LOOP_ORDERED_PIPELINE_H
#define HPFI_LOOP_ORDERED_PIPELINE_H

#include "loop/call_kernel.h"
#include "loop/reduction.h"

typedef struct hpfi_pipeline hpfi_pipeline;

/* The declaration has an order, and must outlive the pipeline. Collective. */
hpf_status hpfi_pipeline_create(const hpfi_declaration *declaration, hpfi_group *group,
                                hpfi_pipeline **pipeline);
/* Accepts NULL, leaves NULL. The loop's arrays may be gone. It does not wait. */
void hpfi_pipeline_destroy(hpfi_pipeline **pipeline);
/* About the memory that it holds; the same on all ranks. Accepts NULL. */
size_t hpfi_pipeline_bytes(const hpfi_pipeline *pipeline);

/* Run the caller's kernel, and then `back` if the loop has one. The shadows hold the old values
 * that are read. Collective. */
hpf_status hpfi_pipeline_run(hpfi_pipeline *pipeline, const hpfi_kernel_caller *caller,
                             hpf_kernel back, const hpfi_totals *totals);

#endif
