/* The loops of scans. `total` holds what came before, and is brought up to date. `to` may be `from`
 * or `mask`. HPF_SUM of HPF_BOOL counts, into hpf_index. The total of a real maximum or minimum may
 * be unset (kernel/extreme.h); across lines with no mask, all are so or none. */
#ifndef HPFI_KERNEL_SCAN_H
#define HPFI_KERNEL_SCAN_H

#include "base/element.h"

/* Steps are in bytes. `mask` may be NULL. */
typedef struct {
    char *to;
    const char *from, *mask;
    ptrdiff_t to_step, from_step, mask_step;
    hpf_index count;
    bool exclusive;
} hpfi_scan_run;

/* The elements follow one another in one scan. */
void hpfi_scan_along(hpf_op op, hpf_type type, void *total, const hpfi_scan_run *run);
/* Each element is the next of a scan of its own, with its own total. */
void hpfi_scan_across(hpf_op op, hpf_type type, void *totals, const hpfi_scan_run *run);

#endif
