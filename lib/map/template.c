/* Checking a distribution, and making its template. */
#include "map/template.h"

#include "base/key.h"
#include "map/internal.h"

#include <inttypes.h>
#include <limits.h>
#include <string.h>

const char *hpfi_format_name(hpf_format format)
{
    static const char *const names[] = {"*",      "BLOCK",     "BALANCED",
                                        "CYCLIC", "GEN_BLOCK", "INDIRECT"};
    return names[format];
}

hpf_index hpfi_bounds_extent(hpf_bounds bounds)
{
    return hpfi_max(bounds.hi - bounds.lo + 1, 0);
}

hpf_status hpfi_ndims_check(int ndims)
{
    if (ndims < 1 || ndims > HPF_MAX_DIMS)
        return HPFI_FAIL(HPF_ERR_ARG, "ndims is %d; a map has 1 to %d dimensions", ndims,
                         HPF_MAX_DIMS);
    return HPF_SUCCESS;
}

hpf_status hpfi_bounds_check(int ndims, const hpf_bounds bounds[])
{
    hpf_index elements = 1;

    HPFI_PASS(hpfi_ndims_check(ndims));
    if (!bounds)
        return HPFI_FAIL(HPF_ERR_ARG, "bounds is NULL");
    for (int d = 0; d < ndims; d++) {
        if (!hpfi_within_limit(bounds[d].lo) || !hpfi_within_limit(bounds[d].hi))
            return HPFI_FAIL(HPF_ERR_LIMIT,
                             "the bounds %" PRId64 ":%" PRId64
                             " of the %s dimension are past the limit of 2^60",
                             bounds[d].lo, bounds[d].hi, hpfi_ordinal(d));
        const hpf_index extent = hpfi_bounds_extent(bounds[d]);
        if (!hpfi_mul_fits(elements, hpfi_max(extent, 1), &elements))
            return HPFI_FAIL(HPF_ERR_LIMIT,
                             "with the extent %" PRId64 " of the %s dimension, the number of "
                             "elements overflows the limit of 2^60",
                             extent, hpfi_ordinal(d));
    }
    return HPF_SUCCESS;
}

static const char *unused_member(const hpf_dim_format *given)
{
    if (given->parts > 1 && given->format == HPF_COLLAPSED)
        return "parts";
    if (given->block != 0 && given->format != HPF_BLOCK && given->format != HPF_CYCLIC)
        return "block";
    if (given->first != 0 && given->format != HPF_CYCLIC)
        return "first";
    if (given->sizes && given->format != HPF_GEN_BLOCK)
        return "sizes";
    return given->owners && given->format != HPF_INDIRECT ? "owners" : NULL;
}

static hpf_status check_format(const hpf_dim_format *given, int d)
{
    HPFI_PASS(HPFI_CHECK_RESERVED(given, "a dimension's format"));
    if ((unsigned)given->format > HPF_INDIRECT)
        return HPFI_FAIL(HPF_ERR_ARG, "the format %d of the %s dimension is no hpf_format",
                         (int)given->format, hpfi_ordinal(d));
    if (unused_member(given))
        return HPFI_FAIL(HPF_ERR_ARG,
                         "the %s dimension sets '%s', which its format %s does not use",
                         hpfi_ordinal(d), unused_member(given), hpfi_format_name(given->format));
    if (given->parts < 0 || given->block < 0 || given->first < 0)
        return HPFI_FAIL(HPF_ERR_ARG,
                         "the %s dimension has parts %d, block %" PRId64
                         " and first %d; none may be negative",
                         hpfi_ordinal(d), given->parts, given->block, given->first);
    if (!hpfi_within_limit(given->block))
        return HPFI_FAIL(HPF_ERR_LIMIT,
                         "the block size %" PRId64 " of the %s dimension is past the limit of 2^60",
                         given->block, hpfi_ordinal(d));
    return HPF_SUCCESS;
}

static hpf_status copy_sizes(hpfi_template_dim *dim, const hpf_dim_format *given, int d)
{
    hpf_index left = dim->extent;

    if (!given->sizes || given->parts == 0)
        return HPFI_FAIL(HPF_ERR_ARG, "GEN_BLOCK in the %s dimension needs sizes and parts",
                         hpfi_ordinal(d));
    HPFI_PASS(HPFI_ALLOC(dim->sizes, given->parts));
    for (int p = 0; p < given->parts; p++) {
        if (given->sizes[p] < 0)
            return HPFI_FAIL(HPF_ERR_ARG,
                             "the GEN_BLOCK size %" PRId64 " in the %s dimension is negative",
                             given->sizes[p], hpfi_ordinal(d));
        dim->sizes[p] = hpfi_min(given->sizes[p], left);
        left -= dim->sizes[p];
    }
    if (left > 0)
        return HPFI_FAIL(HPF_ERR_ARG,
                         "the GEN_BLOCK sizes of the %s dimension sum to %" PRId64
                         ", less than its extent of %" PRId64,
                         hpfi_ordinal(d), dim->extent - left, dim->extent);
    return HPF_SUCCESS;
}

/* `used` is one more than the highest owner. */
static hpf_status copy_owners(hpfi_template_dim *dim, const hpf_dim_format *given, int d,
                              int most_parts, hpf_index *used)
{
    if (!given->owners && dim->extent > 0)
        return HPFI_FAIL(HPF_ERR_ARG, "INDIRECT in the %s dimension needs owners", hpfi_ordinal(d));
    HPFI_PASS(HPFI_ALLOC(dim->owners, dim->extent));
    *used = 1;
    for (hpf_index t = 0; t < dim->extent; t++) {
        const int owner = dim->owners[t] = given->owners[t];
        if (owner < 0 || owner >= most_parts)
            return HPFI_FAIL(HPF_ERR_ARG,
                             "INDIRECT gives index %" PRId64 " of the %s dimension the owner %d, "
                             "but grid coordinates run from 0 to %d",
                             dim->lo + t, hpfi_ordinal(d), owner, most_parts - 1);
        *used = hpfi_max(*used, owner + 1);
    }
    return HPF_SUCCESS;
}

/* Check and copy one format, and say what it asks of the grid. */
static hpf_status take_format(hpfi_template *root, const hpf_dim_format *given, int d,
                              hpfi_grid_need *need)
{
    hpfi_template_dim *dim = &root->dim[d];
    const int most_parts = given->parts > 0 ? given->parts : root->members.count;

    HPFI_PASS(check_format(given, d));
    dim->format = given->format;
    dim->block = given->block;
    dim->first = given->first;
    *need = (hpfi_grid_need){dim->extent, (hpf_index)given->first + 1, INT_MAX,
                             hpfi_ceil_div(dim->extent, hpfi_max(given->block, 1))};
    if (given->first >= most_parts)
        return HPFI_FAIL(HPF_ERR_ARG,
                         "CYCLIC in the %s dimension starts at %d, but grid coordinates run from 0 "
                         "to %d",
                         hpfi_ordinal(d), given->first, most_parts - 1);
    if (dim->format == HPF_BLOCK && given->block > 0) {
        need->least = hpfi_max(need->useful, 1);
        if (need->least > most_parts)
            return HPFI_FAIL(HPF_ERR_ARG,
                             "BLOCK(%" PRId64 ") on %d rank%s cannot hold the %" PRId64
                             " indices of the %s dimension",
                             given->block, most_parts, most_parts == 1 ? "" : "s", dim->extent,
                             hpfi_ordinal(d));
    }
    if (dim->format == HPF_GEN_BLOCK)
        HPFI_PASS(copy_sizes(dim, given, d));
    if (dim->format == HPF_INDIRECT) {
        HPFI_PASS(copy_owners(dim, given, d, most_parts, &need->useful));
        need->least = need->useful;
    }
    if (given->parts > 0 || dim->format == HPF_COLLAPSED)
        need->least = need->most = hpfi_max(given->parts, 1);
    return HPF_SUCCESS;
}

static hpf_status take_ranks(hpfi_template *root, const hpf_distribution *distribution)
{
    const int count = distribution->rank_count;

    if (!distribution->ranks && count == 0) {
        root->members = hpfi_rank_list_spaced(0, root->ranks, 1);
        return HPF_SUCCESS;
    }
    if (!distribution->ranks || count < 1)
        return HPFI_FAIL(HPF_ERR_ARG, "rank_count is %d and ranks is %s; give both or neither",
                         count, distribution->ranks ? "set" : "NULL");
    for (int i = 0; i < count; i++)
        if (distribution->ranks[i] < 0 || distribution->ranks[i] >= root->ranks)
            return HPFI_FAIL(HPF_ERR_ARG, "rank %d is listed, but ranks run from 0 to %d",
                             distribution->ranks[i], root->ranks - 1);
    return hpfi_rank_list_make(distribution->ranks, count, &root->members);
}

static hpf_status take_formats(hpfi_template *root, const hpf_distribution *distribution)
{
    hpfi_grid_need needs[HPF_MAX_DIMS];
    int parts[HPF_MAX_DIMS];
    bool distributed = false;

    for (int d = 0; d < root->ndims; d++) {
        HPFI_PASS(take_format(root, &distribution->dim[d], d, &needs[d]));
        distributed |= root->dim[d].format != HPF_COLLAPSED;
    }
    HPFI_PASS(hpfi_grid_choose(distributed ? root->members.count : 1, root->ndims, needs, parts));
    for (int d = 0; d < root->ndims; d++) {
        hpfi_template_dim *dim = &root->dim[d];
        dim->parts = parts[d];
        if (dim->format == HPF_BLOCK && dim->block == 0)
            dim->block = hpfi_ceil_div(dim->extent, dim->parts);
        dim->block = hpfi_max(dim->block, 1);
    }
    return HPF_SUCCESS;
}

static void add_table(hpfi_template *root, const void *table, size_t bytes)
{
    root->fingerprint = hpfi_hash_bytes(root->fingerprint, table, bytes);
    root->bytes += table ? bytes : 0;
}

static void measure(hpfi_template *root)
{
    const int grid[] = {root->ndims, root->members.count, root->members.first, root->members.step};

    root->bytes = sizeof *root;
    root->fingerprint = hpfi_hash_bytes(0, grid, sizeof grid);
    add_table(root, root->members.table, hpfi_rank_list_bytes(&root->members));
    for (int d = 0; d < root->ndims; d++) {
        const hpfi_template_dim *dim = &root->dim[d];
        const hpf_index words[] = {dim->format, dim->lo,    dim->extent,
                                   dim->parts,  dim->block, dim->first};
        root->fingerprint = hpfi_hash_bytes(root->fingerprint, words, sizeof words);
        add_table(root, dim->sizes, (size_t)dim->parts * sizeof *dim->sizes);
        add_table(root, dim->owners, (size_t)dim->extent * sizeof *dim->owners);
    }
}

hpf_status hpfi_template_create(int ranks, int ndims, const hpf_bounds bounds[],
                                const hpf_distribution *distribution, const hpfi_rank_list *spaced,
                                hpfi_template **made)
{
    hpfi_template *root = NULL;
    hpf_status status;

    *made = NULL;
    HPFI_PASS(hpfi_bounds_check(ndims, bounds));
    if (!distribution)
        return HPFI_FAIL(HPF_ERR_ARG, "distribution is NULL");
    HPFI_PASS(HPFI_CHECK_RESERVED(distribution, "the distribution"));
    HPFI_PASS(HPFI_ALLOC(root, 1));
    *root = (hpfi_template){.references = 1, .ndims = ndims, .ranks = ranks};
    for (int d = 0; d < ndims; d++) {
        root->dim[d].lo = bounds[d].lo;
        root->dim[d].extent = hpfi_bounds_extent(bounds[d]);
    }
    if (spaced)
        root->members = *spaced;
    else
        HPFI_TRY(take_ranks(root, distribution));
    HPFI_TRY(take_formats(root, distribution));
    measure(root);
done:
    if (status != HPF_SUCCESS)
        hpfi_template_release(&root);
    *made = root;
    return status;
}

hpf_status hpfi_template_of_directory(hpf_index lo, const hpfi_directory *directory,
                                      hpfi_template **made)
{
    const hpf_index words = 2 * (directory->parts + directory->block) +
                            hpfi_directory_count(directory, directory->part);

    HPFI_PASS(HPFI_ALLOC(*made, 1));
    **made = (hpfi_template){.references = 1,
                             .ndims = 1,
                             .dim = {{HPF_INDIRECT, lo, directory->extent, directory->parts, 1,
                                      .directory = hpfi_directory_retain(directory)}},
                             .ranks = directory->parts,
                             .members = hpfi_rank_list_spaced(0, directory->parts, 1)};
    measure(*made);
    (*made)->fingerprint = hpfi_hash_word((*made)->fingerprint, directory->fingerprint);
    (*made)->bytes += (size_t)words * sizeof(hpf_index);
    return HPF_SUCCESS;
}

hpfi_template *hpfi_template_retain(const hpfi_template *root)
{
    hpfi_template *shared = (hpfi_template *)root;
    shared->references++;
    return shared;
}

void hpfi_template_release(hpfi_template **root)
{
    hpfi_template *old = *root;

    *root = NULL;
    if (!old || --old->references > 0)
        return;
    for (int d = 0; d < old->ndims; d++) {
        free(old->dim[d].sizes);
        free(old->dim[d].owners);
        hpfi_directory_release(&old->dim[d].directory);
    }
    hpfi_rank_list_free(&old->members);
    free(old);
}
