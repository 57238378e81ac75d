/* Writing and reading what a file holds. Arguments are checked, on all ranks, before it is touched.
 */
#include "base/key.h"
#include "comm/collective.h"
#include "io/file.h"
#include "io/npy_header.h"
#include "io/transfer.h"
#include "io/xdmf.h"

#include <inttypes.h>
#include <string.h>

/* HDF5 keeps an attribute in a record of at most 64 KiB, and a name costs it a few blocks. */
enum { LARGEST_ATTRIBUTE = 60000, LONGEST_NAME = 1000, HDF5_RECORD = 8 << 10 };

static uint64_t hash_text(uint64_t hash, const char *text)
{
    return hpfi_hash_bytes(hash, text, text ? strlen(text) : 0);
}

static hpf_status check_use(const hpfi_file *file, bool writing, const char *name)
{
    if (file->writing != writing)
        return HPFI_FAIL(HPF_ERR_STATE, "it is open for %s", writing ? "reading" : "writing");
    if (file->write_failed)
        return HPFI_FAIL(HPF_ERR_STATE, "an earlier write to it failed; close it");
    if (name && strnlen(name, LONGEST_NAME + 1) > LONGEST_NAME)
        return HPFI_FAIL(HPF_ERR_LIMIT, "a name exceeds the limit of %d bytes", LONGEST_NAME);
    return HPF_SUCCESS;
}

static hpf_status agree_on_section(hpfi_file *file, hpf_status local, const char *name,
                                   const hpfi_file_section *section)
{
    const uint64_t serial = section->array ? (uint64_t)section->array->serial : 0;
    const uint64_t seed = 2 * serial + (file->stored.order == HPF_FIRST_FASTEST);

    return hpfi_agree_on(
        file->group, local,
        hpfi_hash_bytes(hash_text(seed, name), section->span, sizeof section->span),
        "names, arrays or sections, or their orders");
}

/* Collective. */
static hpf_status reserve(hpfi_file *file, hpf_index bytes)
{
    const bool hdf5 = file->format != &hpfi_npy_format;
    const hpf_index slack = hdf5 ? HPFI_HDF5_SLACK : 0;

    file->bytes += bytes + (hdf5 ? HDF5_RECORD : HPFI_NPY_WRITTEN_HEADER);
    return hpfi_agree(file->group,
                      file->group->rank == 0
                          ? hpfi_replace_reserve(&file->replacement, file->bytes + slack)
                          : HPF_SUCCESS);
}

static hpf_status describe(hpfi_file *file, const char *name, const hpf_range from[],
                           hpfi_file_section *section, hpf_index *bytes)
{
    const hpf_array *src = section->array;

    HPFI_PASS(check_use(file, true, name));
    HPFI_PASS(file->format->check_name(file, name));
    HPFI_PASS(hpfi_map_section(src->map, from, src->label, section->span));
    /* NumPy and h5py know one boolean. */
    const hpfi_element element =
        hpfi_type_is_logical(src->element.type) ? HPFI_BOOLEAN : src->element;
    file->stored = (hpf_stored_array){.ndims = src->map->ndims,
                                      .type = element.type,
                                      .element_size = element.size,
                                      .order = src->options.order};
    for (int d = 0; d < src->map->ndims; d++)
        file->stored.extent[d] = section->span[d].count;
    if (!hpfi_stored_bytes(&file->stored, bytes))
        return HPFI_FAIL(HPF_ERR_LIMIT, "%s exceeds the limit of 2^60 bytes", src->label);
    return hpfi_file_conform(&file->stored, section);
}

hpf_status hpfi_file_write(hpfi_file *file, hpf_status local, const char *name,
                           const hpf_array *src, const hpf_range from[])
{
    hpfi_file_section section = {.array = (hpf_array *)src};
    hpf_index bytes = 0;
    hpf_status status = local == HPF_SUCCESS ? describe(file, name, from, &section, &bytes) : local;

    HPFI_TRY(agree_on_section(file, status, name, &section));
    file->write_failed = true;
    HPFI_TRY(reserve(file, bytes));
    status = file->format->select(file, name);
    HPFI_TRY(hpfi_agree(file->group, status == HPF_SUCCESS ? hpfi_xdmf_note(file, name) : status));
    HPFI_TRY(hpfi_file_transfer(file, &section));
    file->write_failed = false;
done:
    return hpfi_file_blame(file, status);
}

static hpf_status find(hpfi_file *file, const char *name)
{
    HPFI_PASS(check_use(file, false, name));
    return file->format->select(file, name);
}

/* The same elements, with the dimensions numbered from the other end. */
static hpf_stored_array as_first_fastest(const hpf_stored_array *listed)
{
    hpf_stored_array reversed = *listed;

    reversed.order = HPF_FIRST_FASTEST;
    for (int d = 0; d < listed->ndims; d++)
        reversed.extent[d] = listed->extent[listed->ndims - 1 - d];
    return reversed;
}

static bool order_matters(const hpf_stored_array *stored)
{
    int long_dims = 0;

    for (int d = 0; d < stored->ndims; d++) {
        if (stored->extent[d] == 0)
            return false;
        long_dims += stored->extent[d] > 1;
    }
    return long_dims > 1;
}

/* HDF5's Fortran interface lists the dimensions in reverse, and leaves no sign of that. */
static hpf_status settle_order(hpfi_file *file, const char *name, const hpf_order *given,
                               hpfi_file_section *section)
{
    const hpf_stored_array reversed = as_first_fastest(&file->stored);

    if (given) {
        if (*given == HPF_FIRST_FASTEST)
            file->stored = reversed;
        return HPF_SUCCESS;
    }
    if (section->array->options.order != HPF_FIRST_FASTEST ||
        hpfi_file_conform(&reversed, section) != HPF_SUCCESS)
        return HPF_SUCCESS;
    if (order_matters(&reversed) && hpfi_file_conform(&file->stored, section) == HPF_SUCCESS)
        return HPFI_FAIL(HPF_ERR_ARG,
                         "'%s' fits %s both as it is and transposed, and does not record which is "
                         "meant; set the option `stored_order` to HPF_FIRST_FASTEST if Fortran "
                         "wrote it, or to HPF_LAST_FASTEST if C or h5py did",
                         name, section->array->label);
    file->stored = reversed;
    return HPF_SUCCESS;
}

static hpf_status match(hpfi_file *file, const char *name, const hpf_range to[],
                        const hpf_read_options *options, hpfi_file_section *section)
{
    const hpf_stored_array *stored = &file->stored;
    const hpf_array *dst = section->array;

    HPFI_PASS(HPFI_CHECK_RESERVED(options, "the read's options"));
    const hpf_order *order = options->stored_order;
    if (order && *order != HPF_FIRST_FASTEST && *order != HPF_LAST_FASTEST)
        return HPFI_FAIL(HPF_ERR_ARG, "%d is not a storage order", (int)*order);
    HPFI_PASS(hpfi_array_check_at_rest(dst));
    HPFI_PASS(hpfi_map_section(dst->map, to, dst->label, section->span));
    HPFI_PASS(find(file, name));
    const bool numbers =
        hpfi_type_is_numeric(stored->type) && hpfi_type_is_numeric(dst->element.type);
    const bool truths =
        hpfi_type_is_logical(stored->type) && hpfi_type_is_logical(dst->element.type);
    if ((stored->type != dst->element.type || stored->element_size != dst->element.size) &&
        !(numbers && options->convert) && !truths)
        return HPFI_FAIL(HPF_ERR_ARG, "it holds %s of %zu bytes, but %s holds %s of %zu%s",
                         hpfi_type_name(stored->type), stored->element_size, dst->label,
                         hpfi_type_name(dst->element.type), dst->element.size,
                         numbers ? "; the option `convert` allows that" : "");
    if (file->order_is_unknown)
        HPFI_PASS(settle_order(file, name, order, section));
    return hpfi_file_conform(stored, section);
}

hpf_status hpfi_file_read(hpfi_file *file, hpf_status local, const char *name, hpf_array *dst,
                          const hpf_range to[], const hpf_read_options *options)
{
    hpfi_file_section section = {.array = dst};
    hpf_status status = local;

    if (status == HPF_SUCCESS)
        status = match(file, name, to, options ? options : &(hpf_read_options){0}, &section);
    status = agree_on_section(file, status, name, &section);
    return hpfi_file_blame(file,
                           status == HPF_SUCCESS ? hpfi_file_transfer(file, &section) : status);
}

hpf_status hpfi_file_inquire(hpfi_file *file, hpf_status local, const char *name)
{
    return hpfi_file_blame(file, hpfi_agree_on(file->group,
                                               local == HPF_SUCCESS ? find(file, name) : local,
                                               hash_text(0, name), "names"));
}

static hpf_status check_attribute(const hpfi_file *file, bool writing,
                                  const hpfi_attribute *attribute, uint64_t *fingerprint)
{
    hpfi_element element = {.size = 1};

    HPFI_PASS(check_use(file, writing, attribute->name));
    HPFI_PASS(check_use(file, writing, attribute->owner));
    if (!file->format->attribute)
        return HPFI_FAIL(HPF_ERR_UNSUPPORTED, "a .npy file has no attributes; use HDF5");
    if (!attribute->name || !*attribute->name || !attribute->values || attribute->count < 1)
        return HPFI_FAIL(HPF_ERR_ARG, "an attribute needs a name, and room for at least one value");
    if (!attribute->is_text)
        HPFI_PASS(hpfi_element_make(attribute->type, 0, &element));
    *fingerprint = hash_text(hash_text(attribute->type, attribute->owner), attribute->name);
    if (!writing)
        return HPF_SUCCESS;
    if (attribute->count > LARGEST_ATTRIBUTE / (hpf_index)element.size)
        return HPFI_FAIL(HPF_ERR_LIMIT, "attribute '%s' exceeds the limit of %d bytes",
                         attribute->name, LARGEST_ATTRIBUTE);
    *fingerprint =
        hpfi_hash_bytes(*fingerprint, attribute->values, (size_t)attribute->count * element.size);
    return HPF_SUCCESS;
}

hpf_status hpfi_file_attribute(hpfi_file *file, bool writing, const hpfi_attribute *attribute)
{
    uint64_t fingerprint = 0;
    hpf_status status = check_attribute(file, writing, attribute, &fingerprint);

    HPFI_TRY(hpfi_agree_on(file->group, status, fingerprint, "attributes"));
    status = writing ? reserve(file, attribute->count * HPFI_LARGEST_SCALAR) : HPF_SUCCESS;
    if (status == HPF_SUCCESS)
        status = hpfi_agree(file->group, file->format->attribute(file, attribute));
    file->write_failed = writing && status == HPF_ERR_IO;
done:
    return hpfi_file_blame(file, status);
}
