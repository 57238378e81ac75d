/* Parsing and writing the header, after the grammar of NetCDF's format specification. */
#include "io/netcdf/header.h"

#include "base/arith.h"

#include <string.h>

enum { DIMENSIONS = 10, VARIABLES = 11, ATTRIBUTES = 12, PAGE = 4096 };

bool hpfi_netcdf_has_magic(const char start[4])
{
    return memcmp(start, "CDF", 3) == 0 && (start[3] == 1 || start[3] == 2 || start[3] == 5);
}

size_t hpfi_netcdf_size(hpfi_netcdf_type type)
{
    static const size_t sizes[] = {0, 1, 1, 2, 4, 4, 8, 1, 2, 4, 8, 8};
    return sizes[type];
}

static size_t count_size(const hpfi_netcdf_header *header)
{
    return header->version == 5 ? 8 : 4;
}

const hpfi_netcdf_variable *hpfi_netcdf_find(const hpfi_netcdf_header *header, const char *name)
{
    const hpfi_netcdf_variable *variables = header->variables.items;

    for (size_t v = 0; v < header->variables.count; v++)
        if (strcmp(variables[v].name, name) == 0)
            return &variables[v];
    return NULL;
}

const hpfi_netcdf_attribute *hpfi_netcdf_find_attribute(const hpfi_netcdf_header *header,
                                                        const hpfi_netcdf_variable *owner,
                                                        const char *name)
{
    const hpfi_netcdf_attribute *attributes = header->attributes.items;
    const int64_t number =
        owner ? owner - (const hpfi_netcdf_variable *)header->variables.items : HPFI_NETCDF_GLOBAL;

    for (size_t a = 0; a < header->attributes.count; a++)
        if (attributes[a].owner == number && strcmp(attributes[a].name, name) == 0)
            return &attributes[a];
    return NULL;
}

const char *hpfi_netcdf_text(const hpfi_netcdf_header *header, const hpfi_netcdf_variable *owner,
                             const char *name)
{
    const hpfi_netcdf_attribute *found = hpfi_netcdf_find_attribute(header, owner, name);

    return found && found->type == HPFI_NC_CHAR ? found->values : "";
}

/* Find each variable's `bytes` and `in_records`, and the header's `record_bytes`. */
static hpf_status measure(hpfi_netcdf_header *header)
{
    hpfi_netcdf_variable *variables = header->variables.items;
    int64_t slices = 0, last = 0;

    header->record_bytes = 0;
    for (size_t v = 0; v < header->variables.count; v++) {
        hpfi_netcdf_variable *variable = &variables[v];
        bool fits = true;
        variable->bytes = (int64_t)hpfi_netcdf_size(variable->type);
        for (int64_t d = 0; d < variable->ndims && fits; d++) {
            const int64_t length = hpfi_netcdf_dimension_of(header, variable, d)->length;
            if (length == 0 && d > 0)
                return HPFI_FAIL(HPF_ERR_IO, "its header is damaged: '%s' has an empty dimension",
                                 variable->name);
            variable->in_records |= length == 0;
            fits = hpfi_mul_fits(variable->bytes, hpfi_max(length, 1), &variable->bytes);
        }
        if (fits && variable->in_records) {
            last = variable->bytes;
            slices++;
            fits =
                hpfi_add_fits(header->record_bytes, hpfi_round_up(last, 4), &header->record_bytes);
        }
        if (!fits)
            return HPFI_FAIL(HPF_ERR_LIMIT, "'%s' exceeds the limit of 2^60 bytes", variable->name);
    }
    /* The format leaves a single variable's slices unpadded. */
    if (slices == 1)
        header->record_bytes = last;
    return HPF_SUCCESS;
}

/* After the first failure nothing more is taken. */
typedef struct {
    hpfi_netcdf_header *header;
    const unsigned char *start;
    size_t at, bytes;
    hpf_status status;
    bool ran_out;
} parser;

static bool require(parser *in, bool condition, const char *expected)
{
    if (in->status == HPF_SUCCESS && !condition)
        in->status = HPFI_FAIL(HPF_ERR_IO, "its header is damaged: expected %s before byte %zu",
                               expected, in->at);
    return in->status == HPF_SUCCESS;
}

static bool has_room(parser *in, int64_t count, size_t size)
{
    if (in->status == HPF_SUCCESS && (uint64_t)count > (in->bytes - in->at) / size) {
        in->ran_out = true;
        in->status = HPFI_FAIL(HPF_ERR_IO, "it is truncated inside its header");
    }
    return in->status == HPF_SUCCESS;
}

static uint64_t take_bits(parser *in, size_t size)
{
    uint64_t bits = 0;

    if (has_room(in, 1, size))
        while (size-- > 0)
            bits = bits << 8 | in->start[in->at++];
    return bits;
}

static int64_t take_number(parser *in, size_t size)
{
    const uint64_t bits = take_bits(in, size);

    return require(in, bits <= HPFI_INDEX_LIMIT, "a number of at most 2^60") ? (int64_t)bits : 0;
}

static int64_t take_count(parser *in)
{
    return take_number(in, count_size(in->header));
}

static void *allocate(parser *in, size_t bytes)
{
    void *room = hpfi_arena_copy(&in->header->arena, NULL, bytes);

    in->status = room ? in->status : HPF_ERR_NOMEM;
    return room;
}

static const void *take_values(parser *in, int64_t count, size_t size)
{
    if (!has_room(in, count, size))
        return NULL;
    const size_t bytes = (size_t)count * size;
    const int64_t padded = hpfi_round_up((int64_t)bytes, 4);
    void *copy = has_room(in, padded, 1) ? allocate(in, bytes + 1) : NULL;
    if (copy) {
        memcpy(copy, in->start + in->at, bytes);
        in->at += (size_t)padded;
    }
    return copy;
}

static const char *take_name(parser *in)
{
    return take_values(in, take_count(in), 1);
}

static hpfi_netcdf_type take_type(parser *in)
{
    const int64_t type = take_number(in, 4);

    return require(in, type >= HPFI_NC_BYTE && type <= HPFI_NC_UINT64, "a type")
               ? (hpfi_netcdf_type)type
               : HPFI_NC_BYTE;
}

static int64_t take_list(parser *in, int64_t tag)
{
    const int64_t found = take_number(in, 4), count = take_count(in);

    return require(in, found == tag || (found == 0 && count == 0), "a list") ? count : 0;
}

static void keep(parser *in, hpfi_vector *list, const void *item, size_t size)
{
    if (in->status == HPF_SUCCESS)
        in->status = hpfi_vector_append(list, item, 1, size);
}

static void take_attributes(parser *in, int64_t owner)
{
    for (int64_t n = take_list(in, ATTRIBUTES); n > 0 && in->status == HPF_SUCCESS; n--) {
        hpfi_netcdf_attribute attribute = {.owner = owner, .name = take_name(in)};
        attribute.type = take_type(in);
        attribute.count = take_count(in);
        attribute.values = take_values(in, attribute.count, hpfi_netcdf_size(attribute.type));
        keep(in, &in->header->attributes, &attribute, sizeof attribute);
    }
}

static void take_variable(parser *in)
{
    hpfi_netcdf_header *header = in->header;
    hpfi_netcdf_variable variable = {.name = take_name(in)};

    variable.ndims = take_count(in);
    if (!has_room(in, variable.ndims, count_size(header)))
        return;
    int64_t *dim = allocate(in, (size_t)(variable.ndims + 1) * sizeof *dim);
    for (int64_t d = 0; dim && d < variable.ndims; d++) {
        dim[d] = take_count(in);
        require(in, dim[d] < (int64_t)header->dimensions.count, "a dimension's number");
    }
    variable.dim = dim;
    take_attributes(in, (int64_t)header->variables.count);
    variable.type = take_type(in);
    take_bits(in, count_size(header)); /* its size, which may have overflowed */
    variable.start = take_number(in, header->version == 1 ? 4 : 8);
    keep(in, &header->variables, &variable, sizeof variable);
}

/* A writer to a stream cannot go back to store the count. */
static int64_t count_by_size(const hpfi_netcdf_header *header, int64_t file_bytes)
{
    const hpfi_netcdf_variable *variables = header->variables.items;
    int64_t first = file_bytes;

    for (size_t v = 0; v < header->variables.count; v++)
        if (variables[v].in_records)
            first = hpfi_min(first, variables[v].start);
    return (file_bytes - first) / hpfi_max(header->record_bytes, 1);
}

hpf_status hpfi_netcdf_parse(const char *start, size_t bytes, int64_t file_bytes,
                             hpfi_netcdf_header *header, bool *wants_more)
{
    parser in = {.header = header, .start = (const unsigned char *)start, .at = 4, .bytes = bytes};

    *header = (hpfi_netcdf_header){0};
    *wants_more = false;
    if (bytes < 4 || !hpfi_netcdf_has_magic(start))
        return HPFI_FAIL(HPF_ERR_IO, "it is not a classic NetCDF file");
    header->version = in.start[3];
    const uint64_t records = take_bits(&in, count_size(header));
    const bool streamed = records == (header->version == 5 ? UINT64_MAX : UINT32_MAX);
    require(&in, streamed || records <= HPFI_INDEX_LIMIT, "a count of records");
    for (int64_t n = take_list(&in, DIMENSIONS); n > 0 && in.status == HPF_SUCCESS; n--) {
        hpfi_netcdf_dimension dimension = {.name = take_name(&in)};
        dimension.length = take_count(&in);
        keep(&in, &header->dimensions, &dimension, sizeof dimension);
    }
    take_attributes(&in, HPFI_NETCDF_GLOBAL);
    for (int64_t n = take_list(&in, VARIABLES); n > 0 && in.status == HPF_SUCCESS; n--)
        take_variable(&in);
    *wants_more = in.ran_out && (int64_t)bytes < file_bytes;
    HPFI_PASS(in.status);
    HPFI_PASS(measure(header));
    header->length = (int64_t)in.at;
    header->records = streamed ? count_by_size(header, file_bytes) : (int64_t)records;
    return HPF_SUCCESS;
}

typedef struct {
    const hpfi_netcdf_header *header;
    hpfi_vector *bytes;
    size_t attributes; /* that have been printed */
    hpf_status status;
} printer;

static void put_bytes(printer *out, const void *data, size_t bytes)
{
    if (out->status == HPF_SUCCESS && bytes > 0)
        out->status = hpfi_vector_append(out->bytes, data, bytes, 1);
}

static void store_number(char bytes[], int64_t number, size_t size)
{
    for (size_t b = 0; b < size; b++)
        bytes[b] = (char)(number >> 8 * (size - 1 - b) & 255);
}

static void put_number(printer *out, int64_t number, size_t size)
{
    char bytes[8];

    store_number(bytes, number, size);
    put_bytes(out, bytes, size);
}

static void put_count(printer *out, int64_t count)
{
    put_number(out, count, count_size(out->header));
}

static void put_values(printer *out, const void *values, size_t count, size_t size)
{
    put_count(out, (int64_t)count);
    put_bytes(out, values, count * size);
    put_bytes(out, "\0\0\0", -(count * size) % 4);
}

static void put_list(printer *out, int64_t tag, size_t count)
{
    put_number(out, count ? tag : 0, 4);
    put_count(out, (int64_t)count);
}

static void put_attributes(printer *out, int64_t owner)
{
    const hpfi_netcdf_attribute *all = out->header->attributes.items;
    size_t end = out->attributes;

    while (end < out->header->attributes.count && all[end].owner == owner)
        end++;
    put_list(out, ATTRIBUTES, end - out->attributes);
    for (; out->attributes < end; out->attributes++) {
        const hpfi_netcdf_attribute *attribute = &all[out->attributes];
        put_values(out, attribute->name, strlen(attribute->name), 1);
        put_number(out, attribute->type, 4);
        put_values(out, attribute->values, (size_t)attribute->count,
                   hpfi_netcdf_size(attribute->type));
    }
}

static hpf_status put_header(const hpfi_netcdf_header *header, hpfi_vector *bytes)
{
    const hpfi_netcdf_dimension *dimensions = header->dimensions.items;
    const hpfi_netcdf_variable *variables = header->variables.items;
    printer out = {.header = header, .bytes = bytes};

    bytes->count = 0;
    put_bytes(&out, (char[]){'C', 'D', 'F', (char)header->version}, 4);
    put_count(&out, header->records);
    put_list(&out, DIMENSIONS, header->dimensions.count);
    for (size_t d = 0; d < header->dimensions.count; d++) {
        put_values(&out, dimensions[d].name, strlen(dimensions[d].name), 1);
        put_count(&out, dimensions[d].length);
    }
    put_attributes(&out, HPFI_NETCDF_GLOBAL);
    put_list(&out, VARIABLES, header->variables.count);
    for (size_t v = 0; v < header->variables.count; v++) {
        put_values(&out, variables[v].name, strlen(variables[v].name), 1);
        put_count(&out, variables[v].ndims);
        for (int64_t d = 0; d < variables[v].ndims; d++)
            put_count(&out, variables[v].dim[d]);
        put_attributes(&out, (int64_t)v);
        put_number(&out, variables[v].type, 4);
        put_count(&out, hpfi_round_up(variables[v].bytes, 4));
        put_number(&out, variables[v].start, 8);
    }
    return out.status;
}

hpf_status hpfi_netcdf_print(hpfi_netcdf_header *header, hpfi_vector *bytes)
{
    hpfi_netcdf_variable *variables = header->variables.items;

    HPFI_PASS(measure(header));
    /* Version 2 allows 4 GiB, but some readers take a size for a signed number. */
    header->version = 2;
    for (size_t v = 0; v < header->variables.count; v++)
        if (variables[v].type > HPFI_NC_DOUBLE || variables[v].bytes > INT32_MAX - 3)
            header->version = 5;
    HPFI_PASS(put_header(header, bytes));
    int64_t at = header->length = (int64_t)bytes->count;
    for (size_t v = 0; v < header->variables.count; v++) {
        if (v == 0 || variables[v].in_records != variables[v - 1].in_records)
            at = hpfi_round_up(at, variables[v].in_records ? PAGE : 8);
        variables[v].start = at;
        if (!hpfi_add_fits(at, hpfi_round_up(variables[v].bytes, 4), &at))
            return HPFI_FAIL(HPF_ERR_LIMIT, "it would exceed the limit of 2^60 bytes");
    }
    return put_header(header, bytes);
}

size_t hpfi_netcdf_print_count(const hpfi_netcdf_header *header, int64_t records, char bytes[8])
{
    store_number(bytes, records, count_size(header));
    return count_size(header);
}

void hpfi_netcdf_free(hpfi_netcdf_header *header)
{
    hpfi_vector_free(&header->dimensions);
    hpfi_vector_free(&header->attributes);
    hpfi_vector_free(&header->variables);
    hpfi_arena_free(&header->arena);
    *header = (hpfi_netcdf_header){0};
}
