/* A radix sort from the highest digit down. Each level looks at which bits differ among its words,
 * so skewed keys, narrow ranges and runs that are in order already cost few passes. */
#include "kernel/radix_sort.h"

#include "base/arith.h"
#include "base/threads.h"
#include "kernel/clones.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_DIGIT_BITS = 11,
    FEW_WORDS = 32,         /* sorted by insertion */
    THREAD_WORDS = 1 << 16, /* the least that are worth a thread */
};

/* The bits by which one level deals its words into buckets. */
typedef struct {
    int shift;
    unsigned buckets;
} digit;

/* The highest of the bits that differ, with about one bucket per word. */
static digit digit_for(hpfi_word differing, hpf_index count)
{
    const int bits = hpfi_bit_length(differing);
    const int width =
        (int)hpfi_min(hpfi_min(hpfi_bit_length((hpfi_word)count), bits), MOST_DIGIT_BITS);

    return (digit){bits - width, 1U << width};
}

static int threads_for(hpf_index count)
{
    return (int)hpfi_max(hpfi_min(count / THREAD_WORDS, hpfi_threads()), 1);
}

/* WIDE is at least as wide as a key. */
#define WORD uint32_t
#define WIDE uint64_t
#define NAMED(name) name##_32
#include "kernel/radix_sort_of_width.h"

#define WORD uint64_t
#define WIDE uint64_t
#define NAMED(name) name##_64
#include "kernel/radix_sort_of_width.h"

#define WORD hpfi_word
#define WIDE hpfi_word
#define NAMED(name) name##_128
#include "kernel/radix_sort_of_width.h"

const hpfi_words *hpfi_words_of(int bits)
{
    return bits <= 32 ? &words_32 : bits <= 64 ? &words_64 : &words_128;
}
