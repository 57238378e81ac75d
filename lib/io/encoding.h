/* Elements as files have them: other byte orders, and types that arrays lack. */
#ifndef HPFI_IO_ENCODING_H
#define HPFI_IO_ENCODING_H

#include "io/format.h"

#define HPFI_BIG_ENDIAN_IS_SWAPPED (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__)

/* Give a stored array the type that is nearest to an encoding's; false if there is none. */
static inline bool hpfi_encoding_describe(hpfi_encoding encoding, hpf_stored_array *stored)
{
    static const hpf_type wider[] = {
        [1] = HPF_INT16, [2] = HPF_INT32, [4] = HPF_INT64, [8] = HPF_INT64};
    const hpf_type type = encoding.kind == HPFI_HALF    ? (encoding.size == 2 ? HPF_FLOAT : 0)
                          : encoding.kind == HPFI_TRUTH ? (encoding.size == 1 ? HPF_BOOL : 0)
                          : encoding.size <= 8          ? wider[encoding.size]
                                                        : 0;
    if (!type)
        return false;
    stored->type = type;
    stored->element_size = hpfi_types[type].size;
    stored->needs_convert = encoding.kind != HPFI_TRUTH;
    return true;
}

/* The bytes of an element, as the format moves it. */
static inline size_t hpfi_encoded_size(const hpfi_file *file)
{
    return file->encoding.kind == HPFI_PLAIN ? file->stored.element_size : file->encoding.size;
}

/* Reverse the bytes of each of `count` words. `to` may be `from`. */
void hpfi_swap_bytes(void *to, const void *from, size_t size, hpf_index count);

/* Between this machine's doubles and big-endian ones. */
static inline void hpfi_flip_doubles(double values[], hpf_index count)
{
    if (HPFI_BIG_ENDIAN_IS_SWAPPED)
        hpfi_swap_bytes(values, values, sizeof *values, count);
}

/* From the stored array's type to the encoding, which must be plain. `to` may be `from`. */
void hpfi_encode(const hpfi_file *file, void *to, const void *from, hpf_index count);
/* The other way, in a buffer that has room for the result. */
void hpfi_decode(const hpfi_file *file, void *buffer, hpf_index count);

/* Refuse to move between the selected array and one of another type, called `label`. It may choose
 * the type that elements are decoded to. */
hpf_status hpfi_file_match_type(hpfi_file *file, hpfi_element element, const char *label,
                                bool convert);

/* Whether the selected array may have values beyond the range of `type`. */
bool hpfi_may_not_fit(const hpfi_file *file, hpf_type type);
/* Refuse the first such value of a decoded box. */
hpf_status hpfi_check_fit(const hpfi_file *file, const hpfi_file_box *box, const void *values,
                          hpf_type type, const char *label);

#endif
