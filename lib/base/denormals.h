/* Denormal numbers on the calling thread: treating them as zeros, and noticing them. */
#ifndef HPFI_BASE_DENORMALS_H
#define HPFI_BASE_DENORMALS_H

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    uint64_t control, status;
} hpfi_float_state;

#if defined(__x86_64__)
#include <xmmintrin.h>

enum { HPFI_CAN_FLUSH = 1, HPFI_DENORMAL_FLAG = 1 << 1, HPFI_FLUSH_BITS = 1 << 15 | 1 << 6 };

/* One register holds both. */
static inline hpfi_float_state hpfi_float_state_get(void)
{
    const unsigned both = _mm_getcsr(), flags = 0x3f;
    return (hpfi_float_state){both & ~flags, both & flags};
}

static inline void hpfi_float_state_set(hpfi_float_state state)
{
    _mm_setcsr((unsigned)(state.control | state.status));
}

#elif defined(__aarch64__)
/* The flag is that of underflow, since denormal operands raise none. */
enum { HPFI_CAN_FLUSH = 1, HPFI_DENORMAL_FLAG = 1 << 3, HPFI_FLUSH_BITS = 1 << 24 };

static inline hpfi_float_state hpfi_float_state_get(void)
{
    hpfi_float_state state;

    __asm__ volatile("mrs %0, fpcr\n\tmrs %1, fpsr" : "=r"(state.control), "=r"(state.status));
    return state;
}

static inline void hpfi_float_state_set(hpfi_float_state state)
{
    __asm__ volatile("msr fpcr, %0\n\tmsr fpsr, %1" : : "r"(state.control), "r"(state.status));
}

#else
enum { HPFI_CAN_FLUSH = 0, HPFI_DENORMAL_FLAG = 0, HPFI_FLUSH_BITS = 0 };

static inline hpfi_float_state hpfi_float_state_get(void)
{
    return (hpfi_float_state){0, 0};
}

static inline void hpfi_float_state_set(hpfi_float_state state)
{
    (void)state;
}
#endif

static inline hpfi_float_state hpfi_denormals_begin(bool flush)
{
    const hpfi_float_state before = hpfi_float_state_get();

    hpfi_float_state_set((hpfi_float_state){before.control | (flush ? HPFI_FLUSH_BITS : 0),
                                            before.status & ~(uint64_t)HPFI_DENORMAL_FLAG});
    return before;
}

/* Put the mode back, and keep all flags. True if there were denormals meanwhile. */
static inline bool hpfi_denormals_end(hpfi_float_state before)
{
    const uint64_t status = hpfi_float_state_get().status;

    hpfi_float_state_set((hpfi_float_state){before.control, before.status | status});
    return (status & HPFI_DENORMAL_FLAG) != 0;
}

#endif
