/* The boundary cells of device arrays, filled in one launch for all arrays, faces, layers and
 * corners.
 *
 * The host fills a corner from the boundary cells of an earlier dimension. Here it takes its value
 * straight from where those boundary cells take theirs, so that no copy depends on another. That
 * cannot be done through a computed rule, or a boundary cell that arrives from another rank to be
 * negated; an array with one of those is filled a dimension at a time. */
#ifndef HPFI_LOOP_BOUNDARY_FILL_DEVICE_H
#define HPFI_LOOP_BOUNDARY_FILL_DEVICE_H

#include "loop/boundary/fill.h"

typedef struct hpfi_device_fills hpfi_device_fills;

/* Add a fill on each box of a region, making `*all` if it is NULL. An array's fills come together,
 * in the order in which they must run. */
hpf_status hpfi_device_fills_add(hpfi_device_fills **all, hpfi_fill fill,
                                 const hpfi_vector *region);
/* Make the launches, once all fills are added. */
hpf_status hpfi_device_fills_prepare(hpfi_device_fills *all);
/* Put them on the stream, without waiting for it. */
hpf_status hpfi_device_fills_run(hpfi_device_fills *all, hpf_index step);
/* Accepts NULL, leaves NULL. The arrays may be gone. */
void hpfi_device_fills_destroy(hpfi_device_fills **all);

#endif
