/* Writing and reading what a file holds. Arguments are checked, on all ranks, before it is touched.
 */
#include "base/key.h"
#include "comm/collective.h"
#include "io/conform.h"
#include "io/file.h"
#include "io/npy_header.h"
#include "io/tiles.h"
#include "io/transfer.h"
#include "io/xdmf.h"

#include <inttypes.h>
#include <string.h>

/* HDF5 keeps an attribute in a record of at most 64 KiB, and a name costs it a few blocks. */
enum { LARGEST_ATTRIBUTE = 60000, LONGEST_NAME = 1000, HDF5_RECORD = 8 << 10 };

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
    uint64_t hash = hpfi_hash_text(section->array ? (uint64_t)section->array->serial : 0, name);

    hash = hpfi_hash_bytes(hash, section->span, sizeof section->span);
    hash = hpfi_hash_bytes(hash, section->box.span, sizeof section->box.span);
    hash = hpfi_hash_bytes(hash, section->dim, sizeof section->dim);
    return hpfi_agree_on(file->group, local, hash, "names, arrays or sections, or their orders");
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

static hpf_status describe_new(hpfi_file *file, const char *name, const hpf_stored_array *given,
                               hpf_index *bytes)
{
    hpf_stored_array stored = {.ndims = given->ndims, .order = given->order};
    hpfi_element element;

    HPFI_PASS(check_use(file, true, name));
    HPFI_PASS(file->format->check_name(file, name));
    HPFI_PASS(HPFI_CHECK_RESERVED(given, "the stored array"));
    HPFI_PASS(hpfi_element_make(given->type, given->element_size, &element));
    HPFI_PASS(hpfi_check_stored_order(&given->order));
    if (given->ndims < 1 || given->ndims > HPF_MAX_DIMS)
        return HPFI_FAIL(HPF_ERR_ARG, "an array has 1 to %d dimensions, not %d", HPF_MAX_DIMS,
                         given->ndims);
    for (int d = 0; d < given->ndims; d++)
        if ((stored.extent[d] = given->extent[d]) < 0)
            return HPFI_FAIL(HPF_ERR_ARG, "the %s extent is negative", hpfi_ordinal(d));
    /* NumPy and h5py know one boolean. */
    element = hpfi_type_is_logical(element.type) ? HPFI_BOOLEAN : element;
    stored.type = element.type;
    stored.element_size = element.size;
    hpfi_file_select(file, &stored);
    if (!hpfi_stored_bytes(&stored, bytes))
        return HPFI_FAIL(HPF_ERR_LIMIT, "the array exceeds the limit of 2^60 bytes");
    return HPF_SUCCESS;
}

/* Collective. */
static hpf_status add(hpfi_file *file, const char *name, hpf_index bytes, bool zeroed)
{
    /* Chunks may not shrink, overhang the edges, and take the place of compressed zeros. */
    HPFI_PASS(reserve(file, bytes + (file->options.compression ? bytes / 16 : 0)));
    const hpf_status status = file->format->add(file, name, zeroed);
    return hpfi_agree(file->group, status == HPF_SUCCESS ? hpfi_xdmf_note(file, name) : status);
}

static hpf_status describe(hpfi_file *file, const char *name, const hpf_range from[],
                           hpfi_file_section *section, hpf_index *bytes)
{
    const hpf_array *src = section->array;
    hpf_stored_array stored = {.ndims = src->map->ndims,
                               .type = src->element.type,
                               .element_size = src->element.size,
                               .order = src->options.order};

    HPFI_PASS(hpfi_map_section(src->map, from, src->label, section->span));
    for (int d = 0; d < stored.ndims; d++)
        stored.extent[d] = section->span[d].count;
    HPFI_PASS(describe_new(file, name, &stored, bytes));
    return hpfi_file_conform(file, name, &(hpf_read_options){0}, section);
}

hpf_status hpfi_file_write(hpfi_file *file, hpf_status local, const char *name,
                           const hpf_array *src, const hpf_range from[])
{
    hpfi_file_section section = {.array = (hpf_array *)src};
    hpf_index bytes = 0;
    hpf_status status = local == HPF_SUCCESS ? describe(file, name, from, &section, &bytes) : local;

    HPFI_TRY(agree_on_section(file, status, name, &section));
    file->write_failed = true;
    HPFI_TRY(add(file, name, bytes, false));
    HPFI_TRY(hpfi_file_transfer(file, &section));
    file->write_failed = false;
done:
    return hpfi_file_blame(file, status);
}

hpf_status hpfi_file_define(hpfi_file *file, hpf_status local, const char *name,
                            const hpf_stored_array *stored)
{
    const hpf_stored_array *made = &file->stored;
    hpf_index bytes = 0;
    hpf_status status = local == HPF_SUCCESS ? describe_new(file, name, stored, &bytes) : local;
    const uint64_t kind = hpfi_hash_word(2 * made->type + made->order, made->element_size);

    HPFI_TRY(hpfi_agree_on(
        file->group, status,
        hpfi_hash_bytes(hpfi_hash_text(kind, name), made->extent, sizeof made->extent),
        "names, types or shapes"));
    status = add(file, name, bytes, true);
    file->write_failed = status != HPF_SUCCESS;
done:
    return hpfi_file_blame(file, status);
}

static hpf_status find(hpfi_file *file, bool writing, const char *name)
{
    HPFI_PASS(check_use(file, writing, name));
    return file->format->find(file, name);
}

static hpf_status match(hpfi_file *file, bool writing, const char *name, const hpf_range ranges[],
                        const hpf_read_options *options, hpfi_file_section *section)
{
    const hpf_array *array = section->array;

    HPFI_PASS(HPFI_CHECK_RESERVED(options, "the read's options"));
    HPFI_PASS(hpfi_check_stored_order(options->stored_order));
    if (!writing)
        HPFI_PASS(hpfi_array_check_at_rest(array));
    HPFI_PASS(hpfi_map_section(array->map, ranges, array->label, section->span));
    HPFI_PASS(find(file, writing, name));
    HPFI_PASS(hpfi_file_match_type(file, array->element, array->label, options->convert));
    return hpfi_file_conform(file, name, options, section);
}

/* HDF5 writes a compressed chunk anew, in another place if it has grown. */
static hpf_index bytes_of_chunks(const hpfi_file *file, const hpfi_file_box *box)
{
    hpf_index bytes = (hpf_index)file->stored.element_size;

    if (!file->chunk[0] || hpfi_file_box_count(box) == 0)
        return 0;
    for (int p = 0; p < box->ndims; p++)
        if (!hpfi_mul_fits(bytes, hpfi_chunks_extent(box->span[p], file->chunk[p]), &bytes))
            return HPFI_INDEX_LIMIT;
    return bytes + bytes / 16;
}

hpf_status hpfi_file_write_section(hpfi_file *file, hpf_status local, const char *name,
                                   const hpf_array *src, const hpf_range from[],
                                   const hpf_read_options *options)
{
    hpfi_file_section section = {.array = (hpf_array *)src};
    hpf_status status =
        local == HPF_SUCCESS ? match(file, true, name, from, options, &section) : local;

    HPFI_TRY(agree_on_section(file, status, name, &section));
    file->write_failed = true;
    HPFI_TRY(reserve(file, bytes_of_chunks(file, &section.box)));
    HPFI_TRY(hpfi_file_transfer(file, &section));
    file->write_failed = false;
done:
    return hpfi_file_blame(file, status);
}

hpf_status hpfi_file_read(hpfi_file *file, hpf_status local, const char *name, hpf_array *dst,
                          const hpf_range to[], const hpf_read_options *options)
{
    hpfi_file_section section = {.array = dst};
    hpf_status status = local;

    if (status == HPF_SUCCESS)
        status = match(file, false, name, to, options ? options : &(hpf_read_options){0}, &section);
    status = agree_on_section(file, status, name, &section);
    return hpfi_file_blame(file,
                           status == HPF_SUCCESS ? hpfi_file_transfer(file, &section) : status);
}

hpf_status hpfi_file_list(hpfi_file *file, hpf_status local)
{
    const bool listed = file->names.count > 0;
    hpf_status status = local == HPF_SUCCESS ? check_use(file, false, NULL) : local;

    if (status == HPF_SUCCESS && !listed)
        status = file->format->list(file);
    status = hpfi_agree(file->group, status);
    if (status != HPF_SUCCESS && !listed)
        hpfi_file_forget_names(file);
    return hpfi_file_blame(file, status);
}

hpf_status hpfi_file_inquire(hpfi_file *file, hpf_status local, const char *name)
{
    return hpfi_file_blame(
        file,
        hpfi_agree_on(file->group, local == HPF_SUCCESS ? find(file, file->writing, name) : local,
                      hpfi_hash_text(0, name), "names"));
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
    *fingerprint =
        hpfi_hash_text(hpfi_hash_text(attribute->type, attribute->owner), attribute->name);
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
