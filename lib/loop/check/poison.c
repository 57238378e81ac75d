/* Making poison, and finding it again. */
#include "loop/check/poison.h"

#include "hpfrt/loop.h"

#include <string.h>

/* A tag has the 22 bits of a float's payload, which are the highest of a double's, so that it
 * survives conversions. */
enum { TAG_BITS = 0x3fffff, FIRST_MARK = 0x2a8000, MARKS = 1024, DOUBLE_SHIFT = 29 };
static const uint32_t float_exponent = UINT32_C(0x7f800000);
static const uint64_t double_exponent = UINT64_C(0x7ff0000000000000);

uint32_t hpfi_poison_mark(void)
{
    static _Thread_local uint32_t calls;

    return FIRST_MARK + calls++ % MARKS * HPF_MAX_USES;
}

size_t hpfi_real_size(hpfi_element element)
{
    if (hpfi_type_is_complex(element.type))
        return element.size / 2;
    return hpfi_type_is_real(element.type) ? element.size : 0;
}

double hpfi_real_at(const char *real, size_t size)
{
    float narrow;
    double wide;

    if (size == sizeof narrow) {
        memcpy(&narrow, real, sizeof narrow);
        return narrow;
    }
    memcpy(&wide, real, sizeof wide);
    return wide;
}

void hpfi_poison(hpfi_element element, char *cells, size_t bytes, uint32_t tag)
{
    const uint32_t narrow = float_exponent | tag;
    const uint64_t wide = double_exponent | (uint64_t)tag << DOUBLE_SHIFT;
    const size_t size = hpfi_real_size(element);

    if (size == sizeof narrow)
        for (size_t at = 0; at < bytes; at += sizeof narrow)
            memcpy(cells + at, &narrow, sizeof narrow);
    else if (size == sizeof wide)
        for (size_t at = 0; at < bytes; at += sizeof wide)
            memcpy(cells + at, &wide, sizeof wide);
    else
        memset(cells, 0x5b, bytes);
}

/* 0 unless it is a NaN with room for a tag. Sign and quietness do not matter. */
static uint32_t tag_of(const char *real, size_t size)
{
    uint32_t narrow;
    uint64_t wide;

    if (size == sizeof narrow) {
        memcpy(&narrow, real, sizeof narrow);
        return (narrow & float_exponent) == float_exponent ? narrow & TAG_BITS : 0;
    }
    memcpy(&wide, real, sizeof wide);
    const uint64_t low = (UINT64_C(1) << DOUBLE_SHIFT) - 1;
    return (wide & (double_exponent | low)) == double_exponent ? wide >> DOUBLE_SHIFT & TAG_BITS
                                                               : 0;
}

int hpfi_poison_find(const char *cells, size_t bytes, size_t size, uint32_t mark)
{
    for (size_t at = 0; size > 0 && at + size <= bytes; at += size) {
        const uint32_t number = tag_of(cells + at, size) - mark;
        if (number < HPF_MAX_USES)
            return (int)number;
    }
    return -1;
}

int hpfi_poison_find_in(hpfi_element element, const char *cells, size_t bytes, uint32_t mark)
{
    return hpfi_poison_find(
        cells, bytes, element.type == HPF_OPAQUE ? sizeof(double) : hpfi_real_size(element), mark);
}
