/* The interface of the module that holds CUB's radix sort. CUB launches its kernels through the
 * CUDA runtime, which libhpfrt does not link. */
#ifndef HPFI_DEVICE_OPS_RADIX_SORT_H
#define HPFI_DEVICE_OPS_RADIX_SORT_H

#include <stddef.h>
#include <stdint.h>

/* A stable sort of unsigned words of 4, 8 or 16 bytes, by their bits from `first_bit` to before
 * `end_bit`. */
typedef struct {
    char *words, *spare; /* they may trade places */
    int64_t count;
    int word_size, first_bit, end_bit;
    char *room; /* if NULL, nothing is sorted, and `room_bytes` receives what it takes */
    size_t room_bytes;
} hpfi_radix_task;

/* Gives NULL, or the reason of a failure. */
typedef const char *hpfi_radix_sorter(hpfi_radix_task *task, void *stream);

#endif
