/* What a loop does otherwise when its arrays are on a GPU. */
#ifndef HPFI_LOOP_DEVICE_LOOP_H
#define HPFI_LOOP_DEVICE_LOOP_H

#include "loop/loop.h"

/* Tell the nests of this run its stream, and where the reductions go. The totals have started. */
void hpfi_device_loop_start(hpfi_loop *loop);

/* The exchange and the iterations of a loop that `overlaps`. Collective. */
hpf_status hpfi_device_loop_overlap(hpfi_loop *loop, hpf_index step);

/* Open a range for NVIDIA's profilers, if one is there. True if it is to be closed. */
bool hpfi_device_loop_open_range(const hpfi_loop *loop, const hpfi_call *call);

#endif
