/* The owners along a dimension, as they follow from the template and the alignment. */
#include "map/derive.h"

#include <string.h>

/* Cells from here on count from 0 at the template's lower bound. */

static hpfi_dim in_one_part(hpf_index lo, hpf_index extent, int parts, int part)
{
    return (hpfi_dim){.lo = lo,
                      .extent = extent,
                      .parts = parts,
                      .contiguous = true,
                      .takes_shadow = true,
                      .kind = HPFI_DIM_BLOCKS,
                      .rule = {.stride = 1, .block = hpfi_max(extent, 1), .first = part}};
}

hpfi_dim hpfi_dim_whole(hpf_index lo, hpf_index extent)
{
    return in_one_part(lo, extent, 1, 0);
}

/* Blocks of one size, dealt from coordinate `first` on, wrapping round if there are enough. */
static void derive_even(hpfi_dim *dim, hpf_index block, int first, hpfi_span cells)
{
    const int part = (int)((first + cells.first / block) % dim->parts);
    const hpf_index within = cells.first % block;
    const hpfi_wide cycle = (hpfi_wide)block * dim->parts;
    const hpf_index stride = (hpf_index)(hpfi_abs(cells.step) % cycle);
    const hpf_index offset = cells.step > 0 ? within : block - 1 - within;
    const hpf_index divisor = hpfi_gcd(stride, block);
    const hpf_index turns = (stride * (dim->extent - 1) + offset) / block;

    *dim = in_one_part(dim->lo, dim->extent, dim->parts,
                       cells.step > 0 ? part : dim->parts - 1 - part);
    if (turns == 0)
        return;
    dim->rule.stride = stride / divisor;
    dim->rule.offset = offset / divisor;
    dim->rule.block = block / divisor;
    if (dim->rule.first + turns >= dim->parts) {
        dim->kind = HPFI_DIM_CYCLIC;
        dim->contiguous = false;
    }
}

static void derive_balanced(hpfi_dim *dim, hpf_index extent, hpfi_span cells)
{
    const hpf_index small = extent / dim->parts;
    const int longer = (int)(extent % dim->parts);

    if (longer == 0 || small == 0) {
        derive_even(dim, hpfi_max(small, 1), 0, cells);
        return;
    }
    /* Seen from the far end, the short blocks lead. */
    const bool forward = cells.step > 0;
    const int leading = forward ? longer : dim->parts - longer;
    const hpf_index leading_block = small + forward, block = small + !forward;
    const hpf_index cell = forward ? cells.first : extent - 1 - cells.first;
    const hpf_index past = cell - leading * leading_block;

    dim->rule = (hpfi_rule){.stride = hpfi_abs(cells.step), .block = block};
    if (past >= 0) {
        dim->rule.first = leading + (int)(past / block);
        dim->rule.offset = past % block;
    } else {
        dim->rule.first = (int)(cell / leading_block);
        dim->rule.offset = cell % leading_block;
        dim->rule.leading = leading - dim->rule.first;
        dim->rule.leading_block = leading_block;
    }
}

static void accumulate_starts(hpfi_dim *dim)
{
    for (int p = 0; p < dim->parts; p++)
        dim->starts[p + 1] += dim->starts[p];
}

static hpf_status derive_sized(hpfi_dim *dim, const hpf_index sizes[], hpfi_span cells)
{
    hpf_index cell = 0;

    HPFI_PASS(HPFI_ALLOC(dim->starts, (size_t)dim->parts + 1));
    dim->kind = HPFI_DIM_STARTS;
    for (int c = 0; c < dim->parts; cell += sizes[c++]) {
        const int part = cells.step > 0 ? c : dim->parts - 1 - c;
        dim->starts[part + 1] = hpfi_span_positions(cells, cell, cell + sizes[c] - 1).count;
    }
    accumulate_starts(dim);
    return HPF_SUCCESS;
}

static int listed_part(const hpfi_dim *dim, const int owners[], hpfi_span cells, hpf_index t)
{
    const int coordinate = owners[cells.first + t * cells.step];
    return cells.step > 0 ? coordinate : dim->parts - 1 - coordinate;
}

static hpf_status derive_listed(hpfi_dim *dim, const int owners[], hpfi_span cells)
{
    HPFI_PASS(HPFI_ALLOC(dim->starts, (size_t)dim->parts + 1));
    for (hpf_index t = 1; t < dim->extent && dim->contiguous; t++)
        dim->contiguous =
            listed_part(dim, owners, cells, t - 1) <= listed_part(dim, owners, cells, t);
    dim->kind = dim->contiguous ? HPFI_DIM_STARTS : HPFI_DIM_LISTED;
    if (!dim->contiguous) {
        HPFI_PASS(HPFI_ALLOC(dim->owners, dim->extent));
        HPFI_PASS(HPFI_ALLOC(dim->locals, dim->extent));
        HPFI_PASS(HPFI_ALLOC(dim->members, dim->extent));
    }
    for (hpf_index t = 0; t < dim->extent; t++) {
        const int part = listed_part(dim, owners, cells, t);
        if (!dim->contiguous) {
            dim->owners[t] = part;
            dim->locals[t] = dim->starts[part + 1];
        }
        dim->starts[part + 1]++;
    }
    accumulate_starts(dim);
    for (hpf_index t = 0; t < dim->extent && !dim->contiguous; t++)
        dim->members[dim->starts[dim->owners[t]] + dim->locals[t]] = dim->lo + t;
    return HPF_SUCCESS;
}

static hpf_status derive_from_directory(hpfi_dim *dim, const hpfi_directory *directory,
                                        hpfi_span cells)
{
    if (cells.count != directory->extent || cells.step < 0)
        return HPFI_FAIL(HPF_ERR_UNSUPPORTED,
                         "an alignment with a map from hpf_map_from_owners must take all of its "
                         "indices, in order");
    HPFI_PASS(HPFI_ALLOC(dim->starts, (size_t)dim->parts + 1));
    memcpy(dim->starts, directory->starts, ((size_t)dim->parts + 1) * sizeof *dim->starts);
    dim->kind = HPFI_DIM_DIRECTORY;
    dim->contiguous = false;
    dim->directory = directory;
    return HPF_SUCCESS;
}

hpf_status hpfi_dim_derive(const hpfi_template_dim *source, hpfi_span cells, hpf_index lo,
                           hpfi_dim *dim, bool *mirrored)
{
    hpf_status status = HPF_SUCCESS;

    *dim = in_one_part(lo, cells.count, source->parts, 0);
    *mirrored = cells.step < 0 && source->parts > 1;
    cells.first -= source->lo;
    if (source->directory) {
        status = derive_from_directory(dim, source->directory, cells);
    } else if (source->parts > 1 && cells.count > 0) {
        if (source->format == HPF_GEN_BLOCK)
            status = derive_sized(dim, source->sizes, cells);
        else if (source->format == HPF_INDIRECT)
            status = derive_listed(dim, source->owners, cells);
        else if (source->format == HPF_BALANCED)
            derive_balanced(dim, source->extent, cells);
        else
            derive_even(dim, source->block, source->first, cells);
    }
    dim->takes_shadow = source->format != HPF_CYCLIC && source->format != HPF_INDIRECT;
    return status;
}

void hpfi_dim_free(hpfi_dim *dim)
{
    free(dim->starts);
    free(dim->owners);
    free(dim->locals);
    free(dim->members);
    *dim = (hpfi_dim){0};
}

size_t hpfi_dim_bytes(const hpfi_dim *dim)
{
    const size_t per_index = sizeof *dim->owners + sizeof *dim->locals + sizeof *dim->members;
    return (dim->starts ? ((size_t)dim->parts + 1) * sizeof *dim->starts : 0) +
           (dim->owners ? (size_t)dim->extent * per_index : 0);
}

/* A rule's owners are evenly spaced if it skips no block, or always the same number. */
static bool spaced_holders(const hpfi_dim *dim, hpfi_rank_list *holders)
{
    const hpfi_rule *rule = &dim->rule;
    const bool skips =
        rule->stride > rule->block || (rule->leading > 0 && rule->stride > rule->leading_block);

    if (dim->starts)
        return false;
    if (dim->contiguous) {
        const int last = hpfi_dim_owner(dim, hpfi_dim_hi(dim));
        *holders = skips ? hpfi_rank_list_spaced(rule->first, (int)dim->extent, (int)rule->stride)
                         : hpfi_rank_list_spaced(rule->first, last - rule->first + 1, 1);
        return !skips || (rule->block == 1 && rule->leading == 0);
    }
    const int step = skips ? (int)hpfi_gcd(rule->stride, dim->parts) : 1;
    *holders = hpfi_rank_list_spaced(rule->first % step, dim->parts / step, step);
    if (skips)
        return rule->block == 1 && dim->extent >= holders->count;
    return (rule->stride * (dim->extent - 1) + rule->offset) / rule->block >= dim->parts - 1;
}

static hpf_status listed_holders(const hpfi_dim *dim, hpfi_rank_list *holders)
{
    int *parts = NULL, count = 0;

    HPFI_PASS(HPFI_ALLOC(parts, dim->parts));
    for (int p = 0; p < dim->parts; p++)
        if (hpfi_dim_count(dim, p) > 0)
            parts[count++] = p;
    const hpf_status status = hpfi_rank_list_make(parts, count, holders);
    free(parts);
    return status;
}

hpf_status hpfi_dim_holders(const hpfi_template_dim *source, hpfi_span cells,
                            hpfi_rank_list *holders)
{
    hpfi_dim dim;
    bool mirrored;

    *holders = hpfi_rank_list_spaced(0, source->parts, 1);
    if (cells.count == 0)
        return HPF_SUCCESS;
    hpf_status status = hpfi_dim_derive(source, hpfi_span_ascending(cells), 0, &dim, &mirrored);
    if (status == HPF_SUCCESS && !spaced_holders(&dim, holders))
        status = listed_holders(&dim, holders);
    hpfi_dim_free(&dim);
    return status;
}
