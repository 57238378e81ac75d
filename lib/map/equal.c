/* Maps in the same form are equal at once. Others are told apart by their hashes, or else compared
 * run by run and rank by rank. */
#include "map/equal.h"

#include "base/key.h"

enum { SAMPLES = 8 };

/* The `i`th of SAMPLES + 1 numbers from 0 to `last`. */
static hpf_index sample(hpf_index last, int i)
{
    return hpfi_share_start(last, i, SAMPLES);
}

static uint64_t hash_dim(uint64_t hash, const hpfi_dim *dim)
{
    const hpf_index words[] = {dim->lo, dim->extent, dim->parts, dim->contiguous};

    hash = hpfi_hash_bytes(hash, words, sizeof words);
    if (dim->directory)
        return hpfi_hash_word(hash, dim->directory->fingerprint);
    for (int i = 0; i <= SAMPLES && dim->parts > 1 && dim->extent > 0; i++) {
        const int part = (int)sample(dim->parts - 1, i);
        const hpf_index index = dim->lo + sample(dim->extent - 1, i);
        hash = hpfi_hash_word(hash, (uint64_t)hpfi_dim_count(dim, part));
        hash = hpfi_hash_word(hash, (uint64_t)hpfi_dim_first(dim, part));
        hash = hpfi_hash_word(hash, (uint64_t)hpfi_dim_owner(dim, index));
    }
    return hash;
}

uint64_t hpfi_map_hash(const hpfi_map *map)
{
    uint64_t hash = hpfi_hash_word((uint64_t)map->ndims, (uint64_t)map->copies);

    for (int d = 0; d < map->ndims; d++)
        hash = hash_dim(hash, &map->dim[d]);
    /* Along each dimension in turn, and then along the copies. */
    for (int d = 0; d <= map->ndims; d++) {
        const int last = (d < map->ndims ? map->dim[d].parts : map->copies) - 1;
        for (int i = 0; i <= hpfi_min(last, SAMPLES); i++) {
            hpfi_place place = {.holds = true};
            if (d < map->ndims)
                place.part[d] = (int)sample(last, i);
            else
                place.copy = (int)sample(last, i);
            hash = hpfi_hash_word(hash, (uint64_t)hpfi_map_rank(map, &place));
        }
    }
    return hash;
}

static bool same_rule(const hpfi_rule *a, const hpfi_rule *b)
{
    return a->stride == b->stride && a->offset == b->offset && a->block == b->block &&
           a->leading_block == b->leading_block && a->first == b->first && a->leading == b->leading;
}

bool hpfi_dim_equal(const hpfi_dim *a, const hpfi_dim *b)
{
    if (a->lo != b->lo || a->extent != b->extent || a->parts != b->parts ||
        a->contiguous != b->contiguous)
        return false;
    if (a->directory || b->directory)
        return a->directory && b->directory &&
               a->directory->fingerprint == b->directory->fingerprint;
    if (!a->starts && !b->starts && same_rule(&a->rule, &b->rule))
        return true;

    const hpfi_span all = {a->lo, a->extent, 1};
    const hpf_index period_a = hpfi_dim_period(a, all), period_b = hpfi_dim_period(b, all);
    /* Two periodic sequences that agree for the sum of their periods agree for ever. */
    const hpf_index enough =
        period_a && period_b ? hpfi_min(period_a + period_b, all.count) : all.count;
    hpfi_run in_a = {0}, in_b = {0};
    for (hpf_index at = 0; at < enough;
         at = hpfi_min(in_a.position + in_a.count, in_b.position + in_b.count)) {
        if (at == in_a.position + in_a.count)
            in_a = hpfi_dim_run_at(a, all, at);
        if (at == in_b.position + in_b.count)
            in_b = hpfi_dim_run_at(b, all, at);
        if (in_a.part != in_b.part)
            return false;
    }
    return true;
}

/* The first axis from `axis` on with more than one coordinate. */
static int next_real_axis(const hpfi_map *map, int axis)
{
    while (axis < map->axes && map->axis[axis].size == 1)
        axis++;
    return axis;
}

static bool same_axes(const hpfi_map *a, const hpfi_map *b)
{
    int i = next_real_axis(a, 0), j = next_real_axis(b, 0);

    for (; i < a->axes && j < b->axes; i = next_real_axis(a, i + 1), j = next_real_axis(b, j + 1)) {
        const hpfi_axis *x = &a->axis[i], *y = &b->axis[j];
        if (x->size != y->size || x->dim != y->dim || x->mirrored != y->mirrored ||
            !hpfi_rank_list_equal(&x->holders, &y->holders))
            return false;
    }
    return i == a->axes && j == b->axes;
}

static bool same_ranks(const hpfi_map *a, const hpfi_map *b)
{
    hpfi_place place = {.holds = true};

    if (same_axes(a, b) && hpfi_rank_list_equal(&a->root->members, &b->root->members))
        return true;
    do {
        if (hpfi_map_rank(a, &place) != hpfi_map_rank(b, &place))
            return false;
    } while (hpfi_map_next_place(a, &place));
    return true;
}

bool hpfi_map_equal(const hpfi_map *a, const hpfi_map *b)
{
    if (a == b)
        return true;
    if (a->hash != b->hash || a->ndims != b->ndims || a->copies != b->copies ||
        a->ranks != b->ranks)
        return false;
    for (int d = 0; d < a->ndims; d++)
        if (!hpfi_dim_equal(&a->dim[d], &b->dim[d]))
            return false;
    return same_ranks(a, b);
}
