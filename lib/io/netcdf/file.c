/* The variables and attributes of a classic NetCDF file. A series writes through the same calls. */
#include "io/netcdf/file.h"

#include "comm/collective.h"
#include "io/encoding.h"
#include "kernel/copy.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { FIRST_GUESS = 64 << 10 };

/* A variable's text is read as bytes. */
static const hpf_type plain_types[] = {
    [HPFI_NC_BYTE] = HPF_INT8,   [HPFI_NC_CHAR] = HPF_OPAQUE, [HPFI_NC_SHORT] = HPF_INT16,
    [HPFI_NC_INT] = HPF_INT32,   [HPFI_NC_FLOAT] = HPF_FLOAT, [HPFI_NC_DOUBLE] = HPF_DOUBLE,
    [HPFI_NC_INT64] = HPF_INT64, [HPFI_NC_UINT64] = 0};

hpfi_netcdf_type hpfi_netcdf_type_of(hpf_type type)
{
    if (hpfi_type_is_logical(type))
        return HPFI_NC_BYTE;
    for (hpfi_netcdf_type theirs = HPFI_NC_BYTE; theirs < HPFI_NC_UINT64; theirs++)
        if (plain_types[theirs] == type && hpfi_type_is_ordered(type))
            return theirs;
    return 0;
}

/* The header does not give its own length. */
static hpf_status read_header(hpfi_netcdf_file *netcdf, char **start)
{
    const int64_t all = netcdf->flat.bytes;

    for (int64_t guess = FIRST_GUESS; guess <= HPFI_NETCDF_LONGEST_HEADER; guess *= 4) {
        const int64_t bytes = hpfi_min(guess, all);
        bool wants_more = false;
        free(*start);
        hpfi_netcdf_free(&netcdf->header);
        HPFI_PASS(HPFI_ALLOC(*start, bytes));
        HPFI_PASS(hpfi_flat_read(&netcdf->flat, 0, *start, bytes));
        const hpf_status status =
            hpfi_netcdf_parse(*start, (size_t)bytes, all, &netcdf->header, &wants_more);
        if (!wants_more)
            return status;
    }
    return HPFI_FAIL(HPF_ERR_LIMIT, "its header exceeds the limit of %d bytes",
                     HPFI_NETCDF_LONGEST_HEADER);
}

static hpf_status open_netcdf(hpfi_file *file, const char *path)
{
    hpfi_group *group = file->group;
    char *start = NULL;
    hpf_status status;

    HPFI_PASS(hpfi_flat_open(file, path, sizeof(hpfi_netcdf_file)));
    hpfi_netcdf_file *netcdf = file->state;
    HPFI_TRY(hpfi_agree(group, group->rank == 0 ? read_header(netcdf, &start) : HPF_SUCCESS));
    int64_t length = netcdf->header.length;
    HPFI_TRY(hpfi_broadcast(group, &length, sizeof length, 0));
    HPFI_TRY(hpfi_agree(group, group->rank == 0 ? HPF_SUCCESS : HPFI_ALLOC(start, length)));
    HPFI_TRY(hpfi_broadcast(group, start, (size_t)length, 0));
    if (group->rank != 0)
        status = hpfi_netcdf_parse(start, (size_t)length, netcdf->flat.bytes, &netcdf->header,
                                   &(bool){false});
done:
    free(start);
    return status;
}

static void select_type(hpfi_file *file, hpfi_netcdf_type type, bool is_unsigned)
{
    const size_t size = hpfi_netcdf_size(type);

    file->stored.type = plain_types[type];
    file->stored.element_size = size;
    file->encoding = (hpfi_encoding){HPFI_PLAIN, size, HPFI_BIG_ENDIAN_IS_SWAPPED && size > 1};
    if (!plain_types[type] || (is_unsigned && hpfi_type_is_integer(plain_types[type]))) {
        file->encoding.kind = HPFI_UNSIGNED;
        hpfi_encoding_describe(file->encoding, &file->stored);
    }
}

hpf_status hpfi_netcdf_select(hpfi_file *file, const hpfi_netcdf_variable *variable,
                              int64_t records)
{
    hpfi_netcdf_file *netcdf = file->state;
    const hpfi_netcdf_header *header = &netcdf->header;
    const char *order = hpfi_netcdf_text(header, variable, HPFI_NETCDF_ORDER);
    const bool first = strcmp(order, HPFI_NETCDF_FIRST) == 0;
    hpf_stored_array *stored = &file->stored;

    if (variable->ndims > HPF_MAX_DIMS)
        return HPFI_FAIL(HPF_ERR_LIMIT, "'%s' has more than the limit of %d dimensions",
                         variable->name, HPF_MAX_DIMS);
    hpfi_file_select(file,
                     &(hpf_stored_array){.ndims = (int)variable->ndims,
                                         .order = first ? HPF_FIRST_FASTEST : HPF_LAST_FASTEST});
    file->order_is_unknown = !first && strcmp(order, HPFI_NETCDF_LAST) != 0;
    file->order_is_mixed = strcmp(order, HPFI_NETCDF_MIXED) == 0;
    for (int p = 0; p < stored->ndims; p++) {
        const int64_t length =
            hpfi_netcdf_dimension_of(header, variable, stored->ndims - 1 - p)->length;
        stored->extent[hpfi_stored_dim_by_speed(stored, p)] = length ? length : records;
    }
    select_type(file, variable->type,
                strcmp(hpfi_netcdf_text(header, variable, "_Unsigned"), "true") == 0);
    if (stored->type == HPF_INT8 &&
        strcmp(hpfi_netcdf_text(header, variable, HPFI_NETCDF_DTYPE), "bool") == 0) {
        stored->type = HPF_BOOL;
        file->encoding.kind = HPFI_TRUTH;
    }
    netcdf->flat.start = variable->start;
    netcdf->flat.record_bytes = variable->in_records ? header->record_bytes : 0;
    if (!hpfi_stored_bytes(stored, &(hpf_index){0}))
        return HPFI_FAIL(HPF_ERR_LIMIT, "'%s' exceeds the limit of 2^60 bytes", variable->name);
    return HPF_SUCCESS;
}

hpf_status hpfi_netcdf_check_length(const hpfi_netcdf_file *netcdf,
                                    const hpfi_netcdf_variable *variable)
{
    const hpfi_netcdf_header *header = &netcdf->header;
    int64_t earlier = 0;

    if (variable->in_records && header->records == 0)
        return HPF_SUCCESS;
    if ((variable->in_records &&
         !hpfi_mul_fits(header->records - 1, header->record_bytes, &earlier)) ||
        variable->start + earlier + variable->bytes > netcdf->flat.bytes)
        return HPFI_FAIL(HPF_ERR_IO, "it is truncated: its %" PRId64 " bytes end before '%s' does",
                         netcdf->flat.bytes, variable->name);
    return HPF_SUCCESS;
}

static hpf_status find_named(const hpfi_netcdf_header *header, const char *name,
                             const hpfi_netcdf_variable **variable)
{
    if (!name)
        return HPFI_FAIL(HPF_ERR_ARG, "it is a NetCDF file, whose arrays go by name");
    *variable = hpfi_netcdf_find(header, name + (name[0] == '/'));
    return *variable ? HPF_SUCCESS : HPFI_FAIL(HPF_ERR_IO, "it has no array called '%s'", name);
}

static hpf_status find_variable(hpfi_file *file, const char *name)
{
    const hpfi_netcdf_file *netcdf = file->state;
    const hpfi_netcdf_variable *variable = NULL;

    HPFI_PASS(find_named(&netcdf->header, name, &variable));
    HPFI_PASS(hpfi_netcdf_check_length(netcdf, variable));
    return hpfi_netcdf_select(file, variable, netcdf->header.records);
}

static hpf_status list_variables(hpfi_file *file)
{
    const hpfi_vector *variables = &((const hpfi_netcdf_file *)file->state)->header.variables;

    for (size_t v = 0; v < variables->count; v++)
        HPFI_PASS(
            hpfi_file_note_name(file, ((const hpfi_netcdf_variable *)variables->items)[v].name));
    return HPF_SUCCESS;
}

static hpf_status get_text(const hpfi_netcdf_attribute *found, const hpfi_attribute *attribute)
{
    const size_t bytes = strlen(found->values) + 1;

    if (bytes > (size_t)attribute->count)
        return HPFI_FAIL(HPF_ERR_LIMIT, "attribute '%s' needs %zu bytes, and there are %" PRId64,
                         attribute->name, bytes, attribute->count);
    memcpy(attribute->values, found->values, bytes);
    return HPF_SUCCESS;
}

static hpf_status get_numbers(hpfi_file *file, const hpfi_netcdf_attribute *found,
                              const hpfi_attribute *attribute)
{
    const hpfi_element wanted = {attribute->type, hpfi_types[attribute->type].size};
    const hpfi_file_box all = {1, {{0, found->count, 1}}};
    char label[128];
    int64_t *values = NULL;
    hpfi_copy *copy = NULL;
    hpf_status status;

    if (found->count != attribute->count)
        return HPFI_FAIL(HPF_ERR_SHAPE, "attribute '%s' has %" PRId64 " values, not %" PRId64,
                         attribute->name, found->count, attribute->count);
    hpfi_file_select(file, &(hpf_stored_array){.ndims = 1, .extent = {found->count}});
    select_type(file, found->type, false);
    snprintf(label, sizeof label, "the room for attribute '%.80s'", attribute->name);
    HPFI_PASS(hpfi_file_match_type(file, wanted, label, true));
    HPFI_TRY(HPFI_ALLOC(values, found->count));
    memcpy(values, found->values, (size_t)found->count * hpfi_netcdf_size(found->type));
    hpfi_decode(file, values, found->count);
    if (hpfi_may_not_fit(file, wanted.type))
        HPFI_TRY(hpfi_check_fit(file, &all, values, wanted.type, label));
    const hpfi_element given = {file->stored.type, file->stored.element_size};
    const hpfi_copy_loop each = {.count = found->count,
                                 .to.step = (ptrdiff_t)wanted.size,
                                 .from.step = (ptrdiff_t)given.size};
    HPFI_TRY(hpfi_copy_create(
        &(hpfi_copy_shape){.to = wanted, .from = given, .loops = 1, .loop = {each}}, &copy));
    hpfi_copy_run(copy, attribute->values, values);
done:
    hpfi_copy_destroy(&copy);
    free(values);
    return status;
}

static hpf_status get_attribute(hpfi_file *file, const hpfi_attribute *attribute)
{
    const hpfi_netcdf_header *header = &((const hpfi_netcdf_file *)file->state)->header;
    const hpfi_netcdf_variable *owner = NULL;

    if (attribute->owner)
        HPFI_PASS(find_named(header, attribute->owner, &owner));
    const hpfi_netcdf_attribute *found = hpfi_netcdf_find_attribute(header, owner, attribute->name);
    if (!found)
        return HPFI_FAIL(HPF_ERR_IO, "it has no attribute called '%s'", attribute->name);
    if ((found->type == HPFI_NC_CHAR) != attribute->is_text)
        return HPFI_FAIL(HPF_ERR_IO, "attribute '%s' is %s", attribute->name,
                         attribute->is_text ? "not text" : "text");
    return attribute->is_text ? get_text(found, attribute) : get_numbers(file, found, attribute);
}

static hpf_status close_netcdf(hpfi_file *file, bool keep)
{
    if (file->state)
        hpfi_netcdf_free(&((hpfi_netcdf_file *)file->state)->header);
    return hpfi_flat_close(file, keep);
}

const hpfi_file_format hpfi_netcdf_format = {.open = open_netcdf,
                                             .find = find_variable,
                                             .list = list_variables,
                                             .move = hpfi_flat_move,
                                             .attribute = get_attribute,
                                             .close = close_netcdf};
