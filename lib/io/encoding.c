/* Between the elements of a file and those of an array. */
#include "io/encoding.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

/* Each element is loaded before it is stored, and the last goes first, so it may grow in place. */
#define TRANSFORM(To, to, From, from, count, expression)                                           \
    for (hpf_index i = (count); i-- > 0;) {                                                        \
        From value;                                                                                \
        memcpy(&value, (const char *)(from) + (size_t)i * sizeof(From), sizeof value);             \
        const To result = (To)(expression);                                                        \
        memcpy((char *)(to) + (size_t)i * sizeof(To), &result, sizeof result);                     \
    }

void hpfi_swap_bytes(void *to, const void *from, size_t size, hpf_index count)
{
    if (size == 8)
        TRANSFORM(uint64_t, to, uint64_t, from, count, __builtin_bswap64(value))
    else if (size == 4)
        TRANSFORM(uint32_t, to, uint32_t, from, count, __builtin_bswap32(value))
    else if (size == 2)
        TRANSFORM(uint16_t, to, uint16_t, from, count, __builtin_bswap16(value))
    else if (to != from)
        memcpy(to, from, (size_t)count);
}

void hpfi_encode(const hpfi_file *file, void *to, const void *from, hpf_index count)
{
    const int words = hpfi_type_is_complex(file->stored.type) ? 2 : 1;

    if (file->encoding.swapped)
        hpfi_swap_bytes(to, from, hpfi_encoded_size(file) / (size_t)words, count * words);
}

static float from_half(uint16_t bits)
{
    const int exponent = bits >> 10 & 31, fraction = bits & 1023;
    const float size = exponent == 31 ? (fraction ? NAN : INFINITY)
                       : exponent == 0
                           ? (float)fraction * 0x1p-24F
                           : (float)(1024 + fraction) * (float)(1 << exponent) * 0x1p-25F;
    return bits >> 15 ? -size : size;
}

void hpfi_decode(const hpfi_file *file, void *buffer, hpf_index count)
{
    const size_t size = file->encoding.size;

    hpfi_encode(file, buffer, buffer, count);
    if (file->encoding.kind == HPFI_HALF)
        TRANSFORM(float, buffer, uint16_t, buffer, count, from_half(value))
    else if (file->encoding.kind == HPFI_TRUTH)
        TRANSFORM(uint8_t, buffer, uint8_t, buffer, count, value != 0)
    else if (file->encoding.kind != HPFI_UNSIGNED)
        return;
    else if (size == 1)
        TRANSFORM(int16_t, buffer, uint8_t, buffer, count, value)
    else if (size == 2)
        TRANSFORM(int32_t, buffer, uint16_t, buffer, count, value)
    else if (size == 4)
        TRANSFORM(int64_t, buffer, uint32_t, buffer, count, value)
    else if (file->stored.type == HPF_DOUBLE)
        TRANSFORM(double, buffer, uint64_t, buffer, count, value)
}

static const char *name_of_stored_type(const hpfi_file *file)
{
    if (file->encoding.kind == HPFI_UNSIGNED)
        return "unsigned integers";
    if (file->encoding.kind == HPFI_HALF)
        return "float16";
    if (file->stored.needs_convert)
        return hpfi_type_is_integer(file->stored.type) ? "an enumeration" : "pairs of numbers";
    return hpfi_type_name(file->stored.type);
}

hpf_status hpfi_file_match_type(hpfi_file *file, hpfi_element element, const char *label,
                                bool convert)
{
    hpf_stored_array *stored = &file->stored;
    const bool is_number = hpfi_type_is_numeric(stored->type) || file->encoding.kind == HPFI_TRUTH;
    const bool convertible = is_number && hpfi_type_is_numeric(element.type) && !file->writing;

    if ((hpfi_type_is_logical(stored->type) && hpfi_type_is_logical(element.type)) ||
        (stored->type == element.type && stored->element_size == element.size &&
         !stored->needs_convert))
        return HPF_SUCCESS;
    if (!convertible || !convert)
        return HPFI_FAIL(HPF_ERR_ARG, "it holds %s of %zu bytes, but %s holds %s of %zu%s",
                         name_of_stored_type(file), hpfi_encoded_size(file), label,
                         hpfi_type_name(element.type), element.size,
                         convertible ? "; the option `convert` allows that" : "");
    if (file->encoding.kind == HPFI_TRUTH)
        stored->type = HPF_INT8;
    /* No integer type holds every uint64. */
    if (file->encoding.kind == HPFI_UNSIGNED && file->encoding.size == 8 &&
        hpfi_type_is_floating(element.type))
        stored->type = HPF_DOUBLE;
    return HPF_SUCCESS;
}

static bool has_doubles(hpf_type type)
{
    return type == HPF_DOUBLE || type == HPF_DOUBLE_COMPLEX;
}

bool hpfi_may_not_fit(const hpfi_file *file, hpf_type type)
{
    const hpf_type from = file->stored.type;
    const bool is_unsigned = file->encoding.kind == HPFI_UNSIGNED;

    if (hpfi_type_is_integer(type))
        return hpfi_type_is_floating(from) ||
               hpfi_encoded_size(file) + is_unsigned > hpfi_types[type].size;
    return has_doubles(from) && !is_unsigned && !has_doubles(type);
}

static int64_t integer_at(const void *values, size_t size, hpf_index i)
{
    return size == 8   ? ((const int64_t *)values)[i]
           : size == 4 ? ((const int32_t *)values)[i]
                       : ((const int16_t *)values)[i];
}

enum { VALUE_SIZE = 32 };

/* Both return `count` if all fit; or else the first that does not, and print it. */
static hpf_index find_integer(const hpfi_file *file, const void *values, hpf_index count,
                              hpf_type type, char text[VALUE_SIZE])
{
    const bool is_unsigned = file->encoding.kind == HPFI_UNSIGNED;
    const int64_t most = INT64_MAX >> (64 - 8 * hpfi_types[type].size);
    const int64_t least = is_unsigned ? 0 : -most - 1;

    for (hpf_index i = 0; i < count; i++) {
        const int64_t value = integer_at(values, file->stored.element_size, i);
        if (value >= least && value <= most)
            continue;
        if (is_unsigned)
            snprintf(text, VALUE_SIZE, "%" PRIu64, (uint64_t)value);
        else
            snprintf(text, VALUE_SIZE, "%" PRId64, value);
        return i;
    }
    return count;
}

static hpf_index find_real(const hpfi_file *file, const void *values, hpf_index count,
                           hpf_type type, char text[VALUE_SIZE])
{
    const hpf_type from = file->stored.type;
    const int words = hpfi_type_is_complex(from) ? 2 : 1;
    const int step = hpfi_type_is_complex(type) ? 1 : words; /* an imaginary part may be dropped */
    const bool to_integer = hpfi_type_is_integer(type);
    /* The least size that rounds to a float's infinity, or that is past the integers. */
    const double limit = to_integer ? ldexp(1, 8 * (int)hpfi_types[type].size - 1) : 0x1.ffffffp127;

    for (hpf_index i = 0; i < count * words; i += step) {
        const double value =
            has_doubles(from) ? ((const double *)values)[i] : ((const float *)values)[i];
        if (isless(fabs(value), limit) || (to_integer ? trunc(value) == -limit : !isfinite(value)))
            continue;
        snprintf(text, VALUE_SIZE, "%.17g", value);
        return i / words;
    }
    return count;
}

hpf_status hpfi_check_fit(const hpfi_file *file, const hpfi_file_box *box, const void *values,
                          hpf_type type, const char *label)
{
    const hpf_stored_array *stored = &file->stored;
    const hpf_index count = hpfi_file_box_count(box);
    char value[VALUE_SIZE] = "", place[HPF_MAX_DIMS * 24] = "";
    hpf_index index[HPF_MAX_DIMS] = {0};
    hpf_index found = hpfi_type_is_integer(stored->type)
                          ? find_integer(file, values, count, type, value)
                          : find_real(file, values, count, type, value);

    if (found == count)
        return HPF_SUCCESS;
    for (int p = 0; p < stored->ndims; found /= box->span[p++].count)
        index[hpfi_stored_dim_by_speed(stored, p)] =
            box->span[p].first + found % box->span[p].count * box->span[p].step;
    return HPFI_FAIL(
        HPF_ERR_LIMIT, "its value %s at (%s), counting from 0, does not fit %s, which holds %s",
        value, hpfi_indices_text(stored->ndims, index, place), label, hpfi_type_name(type));
}
