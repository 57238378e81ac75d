/* Asking for memory before a loop reaches it. */
#ifndef HPFI_KERNEL_PREFETCH_H
#define HPFI_KERNEL_PREFETCH_H

#include <stddef.h>
#include <stdint.h>

/* The place `ahead` bytes past the address need not exist. */
static inline __attribute__((always_inline)) void hpfi_prefetch(const void *address,
                                                                ptrdiff_t ahead)
{
    const uintptr_t place = (uintptr_t)address + (uintptr_t)ahead;

    __builtin_prefetch((const void *)place); /* NOLINT(performance-no-int-to-ptr) */
}

#endif
