/* The element type that a dataset is read as. */
#include "io/encoding.h"
#include "io/hdf5/common.h"

#include <string.h>
#include <strings.h>

static void take_type(hpfi_file *file, hpf_type type, size_t size, hid_t memory_type)
{
    file->stored.type = type;
    file->stored.element_size = size;
    ((hpfi_hdf5_file *)file->state)->memory_type = memory_type;
}

static bool match_ours(hpfi_file *file, hid_t type)
{
    hid_t native = H5Tget_native_type(type, H5T_DIR_ASCEND);
    const size_t size = H5Tget_size(type);

    HPFI_FOR_TYPES(ours) {
        hpfi_element element;
        if (file->stored.type || ours == HPF_OPAQUE ||
            hpfi_element_make(ours, size, &element) != HPF_SUCCESS)
            continue;
        hid_t candidate = hpfi_hdf5_type(ours, size);
        if (H5Tequal(native, candidate) > 0)
            take_type(file, ours, size, candidate);
        else
            hpfi_hdf5_release(&candidate);
    }
    hpfi_hdf5_release(&native);
    return file->stored.type != 0;
}

/* HDF5 hands over the bytes as they are. */
static bool match_encoding(hpfi_file *file, hid_t type, hpfi_encoding encoding)
{
    encoding.size = H5Tget_size(type);
    encoding.swapped = (H5Tget_order(type) == H5T_ORDER_BE) == HPFI_BIG_ENDIAN_IS_SWAPPED;
    if (H5Tget_precision(type) != 8 * encoding.size)
        return false;
    if (encoding.kind == HPFI_PLAIN) {
        HPFI_FOR_TYPES(ours)
            if (hpfi_type_is_integer(ours) && hpfi_types[ours].size == encoding.size)
                file->stored.type = ours;
        file->stored.element_size = encoding.size;
        file->stored.needs_convert = true;
    } else {
        hpfi_encoding_describe(encoding, &file->stored);
    }
    file->encoding = encoding;
    ((hpfi_hdf5_file *)file->state)->memory_type = H5Tcopy(type);
    return file->stored.type != 0;
}

static bool is_matlab_logical(hid_t dataset)
{
    char text[16] = "";
    const hpfi_attribute class = {NULL, "MATLAB_class", true, 0, sizeof text, text};

    return hpfi_hdf5_get_attribute(dataset, &class) == HPF_SUCCESS && strcmp(text, "logical") == 0;
}

static bool is_half(hid_t type)
{
    size_t sign, exponent, exponent_bits, fraction, fraction_bits;

    return H5Tget_fields(type, &sign, &exponent, &exponent_bits, &fraction, &fraction_bits) >= 0 &&
           sign == 15 && exponent == 10 && fraction_bits == 10 && H5Tget_ebias(type) == 15;
}

/* 0 for the name of a real part, 1 for an imaginary one's, and otherwise -1. */
static int part_of_complex(const char *name)
{
    static const char *const names[] = {"r", "i", "re", "im", "real", "imag"};

    for (int n = 0; name && n < 6; n++)
        if (strcasecmp(name, names[n]) == 0)
            return n % 2;
    return -1;
}

/* HDF5 converts the members, which it pairs by name. */
static bool match_complex(hpfi_file *file, hid_t type)
{
    char *names[2] = {NULL};
    bool numbers = H5Tget_nmembers(type) == 2, wide = false;

    for (unsigned m = 0; m < 2 && numbers; m++) {
        hid_t member = H5Tget_member_type(type, m);
        const H5T_class_t class = H5Tget_class(member);
        const size_t size = H5Tget_size(member);
        names[m] = H5Tget_member_name(type, m);
        numbers = (class == H5T_FLOAT || class == H5T_INTEGER) && size <= sizeof(double);
        wide |= size > (class == H5T_FLOAT ? sizeof(float) : sizeof(int16_t));
        hpfi_hdf5_release(&member);
    }
    const bool matches = numbers && part_of_complex(names[0]) + part_of_complex(names[1]) == 1;
    if (matches) {
        const hpf_type ours = wide ? HPF_DOUBLE_COMPLEX : HPF_FLOAT_COMPLEX;
        const size_t size = hpfi_types[ours].size;
        const hid_t pair = H5Tcreate(H5T_COMPOUND, size);
        for (int m = 0; m < 2; m++)
            H5Tinsert(pair, names[m], part_of_complex(names[m]) ? size / 2 : 0,
                      wide ? H5T_NATIVE_DOUBLE : H5T_NATIVE_FLOAT);
        take_type(file, ours, size, pair);
        file->stored.needs_convert = true;
    }
    H5free_memory(names[0]);
    H5free_memory(names[1]);
    return matches;
}

static bool match_foreign(hpfi_file *file, hid_t type)
{
    const hpfi_hdf5_file *hdf5 = file->state;
    const H5T_class_t class = H5Tget_class(type);

    if (class == H5T_COMPOUND)
        return match_complex(file, type);
    if (class == H5T_FLOAT)
        return is_half(type) && match_encoding(file, type, (hpfi_encoding){.kind = HPFI_HALF});
    if (class != H5T_INTEGER && class != H5T_ENUM && class != H5T_BITFIELD)
        return false;
    if (H5Tget_size(type) == 1 && is_matlab_logical(hdf5->dataset))
        return match_encoding(file, type, (hpfi_encoding){.kind = HPFI_TRUTH});
    const bool is_signed = class != H5T_BITFIELD && H5Tget_sign(type) == H5T_SGN_2;
    return match_encoding(file, type,
                          (hpfi_encoding){.kind = is_signed ? HPFI_PLAIN : HPFI_UNSIGNED});
}

hpf_status hpfi_hdf5_match_type(hpfi_file *file, hid_t type)
{
    const H5T_class_t class = H5Tget_class(type);
    const size_t size = H5Tget_size(type);

    /* Opaque types convert only if their tags agree. */
    if (class == H5T_OPAQUE)
        take_type(file, HPF_OPAQUE, size, H5Tcopy(type));
    else if (!match_ours(file, type) && !match_foreign(file, type))
        return HPFI_FAIL(HPF_ERR_IO, "it holds %s of %zu bytes, which match no element type",
                         class == H5T_STRING                       ? "texts"
                         : class == H5T_COMPOUND                   ? "records"
                         : class == H5T_REFERENCE                  ? "references"
                         : class == H5T_VLEN || class == H5T_ARRAY ? "lists"
                                                                   : "numbers",
                         size);
    return HPF_SUCCESS;
}
