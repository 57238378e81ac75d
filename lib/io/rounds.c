/* A round is one ordinary assignment, so it serves any map, and device arrays too. */
#include "io/rounds.h"

#include "ops/move/assign.h"
#include "plan/runtime.h"

/* Give the ranks to the dimensions in turn, from the one at `start`. */
static hpfi_rounds deal_ranks(const hpfi_file_tiles *tiles, int ndims, int ranks, int start)
{
    hpfi_rounds made = {.tiles = *tiles, .count = 1};

    for (int n = 0; n < ndims; n++) {
        const int p = (start + n) % ndims;
        const hpf_index turns = hpfi_ceil_div(tiles->count[p], ranks);
        made.ranks[p] = (int)hpfi_ceil_div(tiles->count[p], turns);
        made.count *= turns;
        ranks /= made.ranks[p];
    }
    return made;
}

hpfi_rounds hpfi_rounds_of(const hpfi_file *file, const hpfi_file_box *box, hpf_index bytes)
{
    const hpfi_file_tiles tiles = hpfi_file_tiles_of(file, box, bytes);
    hpfi_rounds best = deal_ranks(&tiles, box->ndims, file->group->size, 0);

    /* A collective write is best if the ranks' runs adjoin, as they do with the first choice. */
    for (int start = 1; start < box->ndims && (file->chunk[0] || !file->together); start++) {
        const hpfi_rounds other = deal_ranks(&tiles, box->ndims, file->group->size, start);
        best = other.count < best.count ? other : best;
    }
    return best;
}

/* The stage has the array's dimensions, in the storage order that is nearer to the file's. */
static hpf_status make_stage(const hpfi_file *file, const hpfi_file_section *section,
                             const hpfi_rounds *rounds, hpf_array **stage)
{
    const hpf_array *array = section->array;
    hpf_array_options options = {.element_size = array->element.size, .dense = true};
    hpf_distribution distribution = {.rank_count = 1};
    hpf_bounds bounds[HPF_MAX_DIMS] = {{0}};
    int *ranks = NULL, slowest = -1;
    hpfi_map *map = NULL;

    for (int p = section->box.ndims - 1; p >= 0; p--) {
        const int d = section->dim[p];
        const hpf_index length = rounds->tiles.length[p];
        if (d < 0)
            continue;
        slowest = slowest < 0 ? d : slowest;
        options.order = d > slowest ? HPF_LAST_FASTEST : HPF_FIRST_FASTEST;
        bounds[d].hi = length * rounds->ranks[p] - 1;
        distribution.dim[d] = (hpf_dim_format){.format = HPF_BLOCK, .parts = rounds->ranks[p]};
        distribution.rank_count *= rounds->ranks[p];
    }
    if (slowest < 0)
        distribution.dim[0] = (hpf_dim_format){.format = HPF_BLOCK, .parts = 1};
    hpf_status status = HPFI_ALLOC(ranks, distribution.rank_count);
    /* Where not all ranks have a tile, those that do are spread over the nodes. */
    for (int r = 0; ranks && r < distribution.rank_count; r++)
        ranks[r] = (int)((int64_t)r * file->group->size / distribution.rank_count);
    distribution.ranks = ranks;
    if (status == HPF_SUCCESS)
        status = hpfi_map_create_struct(file->group->size, array->map->ndims, bounds, &distribution,
                                        &map);
    status =
        hpfi_array_create(file->group, status, map, array->element.type, &options, NULL, stage);
    hpfi_map_release(&map);
    free(ranks);
    return status;
}

static hpf_range range_of(hpfi_span span)
{
    return (hpf_range){span.first, hpfi_span_last(span), span.step};
}

static hpf_status run_round(hpfi_file *file, const hpfi_file_section *section,
                            const hpfi_rounds *rounds, hpf_index number, hpf_array *stage,
                            hpfi_tile_buffer *buffer)
{
    const hpfi_file_tiles *tiles = &rounds->tiles;
    hpfi_file_section staged = *section;
    hpf_range of_array[HPF_MAX_DIMS], of_stage[HPF_MAX_DIMS];
    const hpfi_assignment out = {
        stage, section->array, HPF_COPY, {.section = {of_stage, of_array}}};
    const hpfi_assignment in = {section->array, stage, HPF_COPY, {.section = {of_array, of_stage}}};
    hpf_status status = HPF_SUCCESS;

    staged.array = stage;
    for (int d = 0; d < stage->map->ndims; d++) {
        staged.span[d] = (hpfi_span){0, 1, 1};
        of_array[d] = range_of(section->span[d]);
        of_stage[d] = range_of(staged.span[d]);
    }
    for (int p = 0; p < section->box.ndims; p++) {
        const int d = section->dim[p];
        const hpf_index turns = hpfi_ceil_div(tiles->count[p], rounds->ranks[p]);
        const hpf_index first = number % turns * rounds->ranks[p];
        const hpfi_span range =
            hpfi_file_tile_range(tiles, p, section->box.span[p].count, first, rounds->ranks[p]);
        number /= turns;
        if (d < 0)
            continue;
        staged.box.span[p] = hpfi_span_slice(section->box.span[p], range.first, range.count);
        staged.span[d] = (hpfi_span){first == 0 ? tiles->phase[p] : 0, range.count, 1};
        of_array[d] = range_of(hpfi_span_slice(section->span[d], range.first, range.count));
        of_stage[d] = range_of(staged.span[d]);
    }
    if (file->writing)
        HPFI_TRY(hpfi_assign(1, &out));
    HPFI_TRY(hpfi_move_part(file, &staged, HPFI_INDEX_LIMIT, buffer));
    if (!file->writing)
        status = hpfi_assign(1, &in);
done:
    /* No round's plan is used again, and they would push the caller's out of the cache. */
    hpfi_array_drop_dependents(stage);
    return status;
}

hpf_status hpfi_move_in_rounds(hpfi_file *file, const hpfi_file_section *section,
                               const hpfi_rounds *rounds, hpfi_tile_buffer *buffer, bool *begun)
{
    hpf_array *stage = NULL;
    hpf_status status = make_stage(file, section, rounds, &stage);

    *begun = status == HPF_SUCCESS;
    for (hpf_index n = 0; n < rounds->count && status == HPF_SUCCESS; n++)
        status = run_round(file, section, rounds, n, stage, buffer);
    hpfi_array_destroy(&stage);
    return status;
}
