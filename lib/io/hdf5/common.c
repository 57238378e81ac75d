/* HDF5's errors, handles and element types. */
#include "io/hdf5/common.h"

#include <stdio.h>
#include <string.h>

enum { REASON_SIZE = 256 };

static herr_t keep_innermost(unsigned depth, const H5E_error2_t *error, void *reason)
{
    if (depth == 0 && error->desc)
        snprintf(reason, REASON_SIZE, "%s", error->desc);
    return 0;
}

hpf_status hpfi_hdf5_checked(int64_t result, const char *action)
{
    char reason[REASON_SIZE] = "HDF5 failed";

    if (result >= 0)
        return HPF_SUCCESS;
    H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, keep_innermost, reason);
    return HPFI_FAIL(HPF_ERR_IO, "cannot %s: %s", action, reason);
}

void hpfi_hdf5_release(hid_t *handle)
{
    if (*handle > 0)
        H5Idec_ref(*handle);
    *handle = -1;
}

static hid_t complex_of(hid_t part, size_t size)
{
    const hid_t pair = H5Tcreate(H5T_COMPOUND, size);

    H5Tinsert(pair, "r", 0, part);
    H5Tinsert(pair, "i", size / 2, part);
    return pair;
}

static hid_t truth_in(hid_t integer, const void *one)
{
    const hid_t choice = H5Tenum_create(integer);

    H5Tenum_insert(choice, "FALSE", &(int32_t){0});
    H5Tenum_insert(choice, "TRUE", one);
    return choice;
}

hid_t hpfi_hdf5_type(hpf_type type, size_t size)
{
    const hid_t plain[] = {[HPF_INT8] = H5T_NATIVE_INT8,   [HPF_INT16] = H5T_NATIVE_INT16,
                           [HPF_INT32] = H5T_NATIVE_INT32, [HPF_INT64] = H5T_NATIVE_INT64,
                           [HPF_FLOAT] = H5T_NATIVE_FLOAT, [HPF_DOUBLE] = H5T_NATIVE_DOUBLE};

    if (hpfi_type_is_ordered(type))
        return H5Tcopy(plain[type]);
    if (hpfi_type_is_numeric(type))
        return complex_of(plain[type == HPF_FLOAT_COMPLEX ? HPF_FLOAT : HPF_DOUBLE], size);
    if (type == HPF_BOOL)
        return truth_in(H5T_NATIVE_INT8, &(int8_t){1});
    if (type == HPF_LOGICAL)
        return truth_in(H5T_NATIVE_INT32, &(int32_t){1});
    return H5Tcreate(H5T_OPAQUE, size);
}
