/* Numbering the distinct values of a list: by a bitmap of their range, or else by sorting. */
#include "base/renumber.h"

#include "base/arith.h"

#include <string.h>

/* A bitmap of the values' range beats sorting them unless it is this many times as long. */
enum { SPARSE = 512, WORD_BITS = 64 };

typedef struct {
    uint64_t present;
    hpf_index before; /* distinct values in the earlier words */
} word;

/* The builtin is a call into the compiler's library on the oldest x86-64. */
static hpf_index ones_in(uint64_t bits)
{
    bits -= bits >> 1 & UINT64_C(0x5555555555555555);
    bits = (bits & UINT64_C(0x3333333333333333)) + (bits >> 2 & UINT64_C(0x3333333333333333));
    bits = (bits + (bits >> 4)) & UINT64_C(0x0f0f0f0f0f0f0f0f);
    return (hpf_index)(bits * UINT64_C(0x0101010101010101) >> 56);
}

static hpf_status by_bitmap(hpf_index values[], hpf_index count, hpf_bounds range,
                            hpfi_distinct *distinct)
{
    const hpf_index words = (range.hi - range.lo) / WORD_BITS + 1;
    word *map = NULL;
    hpf_status status;

    HPFI_TRY(HPFI_ALLOC(map, words));
    for (hpf_index i = 0; i < count; i++) {
        const uint64_t at = (uint64_t)(values[i] - range.lo);
        const uint64_t bit = UINT64_C(1) << at % WORD_BITS;
        map[at / WORD_BITS].present |= bit;
    }
    for (hpf_index w = 0; w < words; w++) {
        map[w].before = distinct->count;
        distinct->count += ones_in(map[w].present);
    }
    HPFI_TRY(HPFI_ALLOC(distinct->value, distinct->count));
    for (hpf_index w = 0, n = 0; w < words; w++)
        for (uint64_t left = map[w].present; left; left &= left - 1)
            distinct->value[n++] = range.lo + w * WORD_BITS + __builtin_ctzll(left);
    for (hpf_index i = 0; i < count; i++) {
        const uint64_t at = (uint64_t)(values[i] - range.lo);
        const word *in = &map[at / WORD_BITS];
        values[i] = in->before + ones_in(in->present & ((UINT64_C(1) << at % WORD_BITS) - 1));
    }
done:
    free(map);
    return status;
}

static int ascending(const void *left, const void *right)
{
    const hpf_index a = *(const hpf_index *)left, b = *(const hpf_index *)right;
    return (a > b) - (a < b);
}

static hpf_status by_sorting(hpf_index values[], hpf_index count, hpfi_distinct *distinct)
{
    HPFI_PASS(HPFI_ALLOC(distinct->value, count));
    hpf_index *sorted = memcpy(distinct->value, values, (size_t)count * sizeof *values);

    qsort(sorted, (size_t)count, sizeof *sorted, ascending);
    for (hpf_index i = 0; i < count; i++)
        if (i == 0 || sorted[i] != sorted[i - 1])
            sorted[distinct->count++] = sorted[i];
    for (hpf_index i = 0; i < count; i++)
        values[i] = hpfi_count_less(sorted, distinct->count, values[i]);
    return HPF_SUCCESS;
}

hpf_status hpfi_renumber(hpf_index values[], hpf_index count, hpfi_distinct *distinct)
{
    hpf_bounds range = {INT64_MAX, 0};

    *distinct = (hpfi_distinct){0};
    if (count == 0)
        return HPFI_ALLOC(distinct->value, 0);
    for (hpf_index i = 0; i < count; i++)
        range = (hpf_bounds){hpfi_min(range.lo, values[i]), hpfi_max(range.hi, values[i])};
    if ((range.hi - range.lo) / SPARSE <= count)
        return by_bitmap(values, count, range, distinct);
    return by_sorting(values, count, distinct);
}

hpf_status hpfi_groups_make(hpf_index keys[], hpf_index count, hpfi_groups *groups)
{
    *groups = (hpfi_groups){0};
    HPFI_PASS(hpfi_renumber(keys, count, &groups->key));
    HPFI_PASS(HPFI_ALLOC(groups->start, groups->key.count + 2));
    HPFI_PASS(HPFI_ALLOC(groups->member, count));

    /* Dealing the members out moves each of these up to the start of the next group. */
    hpf_index *next = groups->start + 1;
    for (hpf_index i = 0; i < count; i++)
        next[keys[i] + 1]++;
    for (hpf_index g = 0; g < groups->key.count; g++)
        next[g + 1] += next[g];
    for (hpf_index i = 0; i < count; i++)
        groups->member[next[keys[i]]++] = i;
    return HPF_SUCCESS;
}

void hpfi_groups_free(hpfi_groups *groups)
{
    free(groups->key.value);
    free(groups->start);
    free(groups->member);
    *groups = (hpfi_groups){0};
}
