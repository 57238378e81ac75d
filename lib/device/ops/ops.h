/* One rank's share of an operation, on its GPU. All is put on the device's stream, and nothing
 * waits for it. Where a launcher needs `room`, that is device memory of the size that its plan
 * gives. */
#ifndef HPFI_DEVICE_OPS_OPS_H
#define HPFI_DEVICE_OPS_OPS_H

#include "base/arith.h"
#include "device/device.h"
#include "device/ops/args.h"
#include "device/ops/radix_sort.h"
#include "kernel/product.h"

/* Enough threads to fill any GPU. It is the same for all, and so is the rounding of a sum. */
enum { HPFI_BUSY_THREADS = 1 << 17 };

/* log2 of the least power of two that reaches `count`, but no more than `most`. */
static inline int hpfi_shift_for(hpf_index count, int most)
{
    int shift = 0;

    while (shift < most && (hpf_index)1 << shift < count)
        shift++;
    return shift;
}

static inline unsigned hpfi_blocks_for(hpf_index threads)
{
    return (unsigned)hpfi_ceil_div(threads, HPFI_BLOCK_THREADS);
}

static inline hpfi_device_nest hpfi_device_nest_of(hpfi_device_loop loop)
{
    return (hpfi_device_nest){.trips = loop.count, .loops = 1, .loop = {loop}};
}

/* Whether neighbouring lines lie closer in memory than the cells of one. */
static inline bool hpfi_lines_interleave(const hpfi_device_nest *lines,
                                         const hpfi_device_loop *along)
{
    return lines->loop->count > 1 &&
           hpfi_abs(lines->loop->step[HPFI_ARG_SOURCE]) < hpfi_abs(along->step[HPFI_ARG_SOURCE]);
}

/* ---- Reductions. There is at least one line. */

size_t hpfi_device_plan_reduce(hpfi_reduce_args *task);
hpf_status hpfi_device_reduce(hpfi_device *device, const hpfi_reduce_args *task, char *room);
/* Store the results of a state for each line. */
hpf_status hpfi_device_finish(hpfi_device *device, const hpfi_reduce_args *task, char *states);

/* ---- Scans. There is at least one line. */

/* Each level scans the totals of the pieces of the one before. */
typedef struct {
    hpfi_scan_args level[4];
    int levels;
    bool shared;  /* other ranks have parts of the lines */
    char *totals; /* then: a state for each line, or just one if they are chained */
} hpfi_device_scan;

size_t hpfi_device_plan_scan(const hpfi_scan_args *task, bool shared, hpfi_device_scan *scan);
/* Between these two, the caller replaces any totals by those of all that precedes them. */
hpf_status hpfi_device_begin_scan(hpfi_device *device, hpfi_device_scan *scan, char *room);
hpf_status hpfi_device_end_scan(hpfi_device *device, const hpfi_device_scan *scan);

/* ---- PACK and UNPACK. The room lasts from the count, which waits, to the move. */

size_t hpfi_device_plan_choice(const hpfi_choice_args *task);
hpf_status hpfi_device_count_chosen(hpfi_device *device, hpfi_choice_args *task, char *room,
                                    hpf_index *count);
hpf_status hpfi_device_move_chosen(hpfi_device *device, const hpfi_choice_args *task);

/* ---- Sorts. */

/* Widen `range`, the least and the greatest key, to the cells' keys. It waits. The room is as large
 * as the range. */
hpf_status hpfi_device_measure_keys(hpfi_device *device, const hpfi_word_args *task, char *room,
                                    int64_t range[2]);
hpf_status hpfi_device_make_words(hpfi_device *device, const hpfi_word_args *task);
hpf_status hpfi_device_read_words(hpfi_device *device, const hpfi_word_args *task);
/* The first call loads CUB's sort. */
hpf_status hpfi_device_radix_sort(hpfi_device *device, hpfi_radix_task *task);
/* less[i] receives how many of the sorted words are below limit i, of 128 bits. Both lists are in
 * pinned memory. It waits. */
hpf_status hpfi_device_count_less(hpfi_device *device, const hpfi_radix_task *sorted,
                                  const void *limits, hpf_index less[], hpf_index count);
/* Of up to HPFI_NETWORK_CELLS cells each. */
hpf_status hpfi_device_sort_lines(hpfi_device *device, hpfi_network_args *task);

/* ---- Matrix products. */

/* Products of reals and complex numbers need this first. */
hpf_status hpfi_device_load_cublas(hpfi_device *device);
/* cuBLAS needs a step of 1, either down or across. */
bool hpfi_device_product_takes(hpfi_element element, hpfi_matrix matrix);
/* As hpfi_product(). If `a` has no columns, the cells of `c` are adjacent. */
hpf_status hpfi_device_product(hpfi_device *device, hpfi_element element, hpfi_matrix c,
                               hpfi_matrix a, hpfi_matrix b, bool adds);

#endif
