/* Sorting unsigned words of 32, 64 or 128 bits. A word holds a key above whatever breaks its ties,
 * so that a sort needs no payload and no care for stability. */
#ifndef HPFI_KERNEL_RADIX_SORT_H
#define HPFI_KERNEL_RADIX_SORT_H

#include "hpfrt/types.h"

__extension__ typedef unsigned __int128 hpfi_word;

/* Word i is `((keys[i] - least) << shift) + first + i * step`. */
typedef struct {
    int64_t least;
    int shift;
    hpfi_word first, step;
} hpfi_word_recipe;

typedef struct {
    size_t size;
    void (*make)(void *words, const int64_t keys[], hpf_index count,
                 const hpfi_word_recipe *recipe);
    /* fields[i] = (words[i] & mask) + offset. */
    void (*read)(int64_t fields[], const void *words, hpf_index count, uint64_t mask,
                 int64_t offset);
    /* In place, with room for as many in `spare`. It uses threads, as does the merge. */
    void (*sort)(void *words, void *spare, hpf_index count);
    /* Two sorted runs, the second right after the first. */
    void (*merge)(void *to, const void *from, hpf_index first_count, hpf_index count);
    /* How many of the sorted words are less than `limit`. */
    hpf_index (*count_less)(const void *words, hpf_index count, hpfi_word limit);
} hpfi_words;

/* The narrowest that have so many bits. */
const hpfi_words *hpfi_words_of(int bits);

/* The bits that it takes to write a number. */
static inline int hpfi_bit_length(hpfi_word number)
{
    const uint64_t high = (uint64_t)(number >> 64), low = (uint64_t)number;
    return high ? 128 - __builtin_clzll(high) : low ? 64 - __builtin_clzll(low) : 0;
}

#endif
