/* Where each rank's part lies in long runs of the file, it moves them itself. Any other map goes in
 * rounds through a small staging array, whose parts do. */
#include "io/transfer.h"

#include "base/fatal.h"
#include "comm/collective.h"
#include "ops/move/assign.h"
#include "plan/runtime.h"

#include <inttypes.h>
#include <stdio.h>

enum { LONG_RUN = 32 << 10, SMALLEST_CHUNK = 32 << 10, LARGEST_CHUNK = 2 << 20 };

static const char *shape_text(int ndims, const hpf_index extent[], char text[], size_t size)
{
    size_t used = 0;

    text[0] = '\0';
    for (int d = 0; d < ndims; d++)
        used += (size_t)snprintf(text + used, size - used, "%s%" PRId64, d ? ", " : "", extent[d]);
    return text;
}

hpf_status hpfi_file_conform(const hpf_stored_array *stored, hpfi_file_section *section)
{
    const int ndims = section->array->map->ndims;
    hpf_index extent[HPF_MAX_DIMS] = {0};
    char theirs[HPF_MAX_DIMS * 24], ours[HPF_MAX_DIMS * 24];
    bool conforms = true;
    int d = 0;

    section->dim[0] = -1; /* for a scalar */
    for (int e = 0; e < ndims; e++)
        extent[e] = section->span[e].count;
    for (int s = 0; s < stored->ndims && conforms; s++) {
        while (d < ndims && extent[d] == 1)
            d++;
        conforms = stored->extent[s] == 1 || (d < ndims && extent[d] == stored->extent[s]);
        section->dim[s] = stored->extent[s] == 1 ? -1 : d++;
    }
    for (; d < ndims; d++)
        conforms &= extent[d] == 1;
    if (!conforms)
        return HPFI_FAIL(HPF_ERR_SHAPE, "its shape is (%s), but that of %s is (%s)",
                         shape_text(stored->ndims, stored->extent, theirs, sizeof theirs),
                         section->array->label, shape_text(ndims, extent, ours, sizeof ours));
    return HPF_SUCCESS;
}

static bool has_long_runs(const hpf_stored_array *stored, const hpfi_file_section *section)
{
    const hpfi_map *map = section->array->map;
    hpf_index run = (hpf_index)stored->element_size, all = 0;

    hpfi_stored_bytes(stored, &all);
    for (int d = 0; d < map->ndims; d++)
        if (!map->dim[d].contiguous)
            return false;
    for (int position = 0; position < stored->ndims; position++) {
        const int s = hpfi_stored_dim_by_speed(stored, position), d = section->dim[s];
        run *= stored->extent[s];
        if (d >= 0 && map->dim[d].parts > 1)
            return run == all || run / map->dim[d].parts >= LONG_RUN;
    }
    return true;
}

/* In a round, the ranks take consecutive chunks of `length` along the dimension at `cut`. */
typedef struct {
    hpf_array *array;
    int cut;
    hpf_index length;
} stage;

static hpf_status make_stage(const hpfi_file *file, const hpf_array *array, stage *made)
{
    const hpf_stored_array *stored = &file->stored;
    const hpf_array_options options = {
        .order = stored->order, .element_size = array->element.size, .dense = true};
    hpf_distribution distribution = {0};
    hpf_bounds bounds[HPF_MAX_DIMS];
    hpfi_map *map = NULL;

    for (int position = 0; position < stored->ndims; position++) {
        const int s = hpfi_stored_dim_by_speed(stored, position);
        bounds[s] = (hpf_bounds){0, position > made->cut ? 0 : stored->extent[s] - 1};
        if (position == made->cut) {
            bounds[s].hi = hpfi_min(bounds[s].hi, made->length * file->group->size - 1);
            distribution.dim[s].format = HPF_BLOCK;
        }
    }
    hpf_status status =
        hpfi_map_create_struct(file->group->size, stored->ndims, bounds, &distribution, &map);
    status = hpfi_array_create(file->group, status, map, array->element.type, &options, NULL,
                               &made->array);
    hpfi_map_release(&map);
    return status;
}

static hpf_range range_of(hpfi_span span, hpf_index first, hpf_index count)
{
    return (hpf_range){span.first + first * span.step, span.first + (first + count - 1) * span.step,
                       span.step};
}

static hpf_status run_round(hpfi_file *file, const hpfi_file_section *section, hpf_array *staging,
                            const hpf_index at[], hpf_index chunk)
{
    hpfi_file_section staged = {.array = staging};
    hpf_range of_array[HPF_MAX_DIMS], of_stage[HPF_MAX_DIMS];
    const hpfi_assignment out = {
        staging, section->array, HPF_COPY, {.section = {of_stage, of_array}}};
    const hpfi_assignment in = {
        section->array, staging, HPF_COPY, {.section = {of_array, of_stage}}};
    hpf_status status = HPF_SUCCESS;

    for (int d = 0; d < section->array->map->ndims; d++)
        of_array[d] = range_of(section->span[d], 0, 1);
    for (int s = 0; s < file->stored.ndims; s++) {
        const hpf_index count =
            hpfi_min(staging->map->dim[s].extent, file->stored.extent[s] - at[s]);
        staged.span[s] = (hpfi_span){0, count, 1};
        staged.dim[s] = s;
        staged.start[s] = at[s];
        of_stage[s] = range_of(staged.span[s], 0, count);
        if (section->dim[s] >= 0)
            of_array[section->dim[s]] = range_of(section->span[section->dim[s]], at[s], count);
    }
    if (file->writing)
        HPFI_TRY(hpfi_assign(1, &out));
    HPFI_TRY(hpfi_agree(file->group, hpfi_move_part(file, &staged, chunk)));
    if (!file->writing)
        status = hpfi_assign(1, &in);
done:
    /* No round's plan is used again, and they would push the caller's out of the cache. */
    hpfi_array_drop_dependents(staging);
    return status;
}

/* A read that has begun may have stored some elements. */
static hpf_status after_moving(const hpfi_file *file, hpf_status status)
{
    return file->writing ? status : hpfi_fatal_if_no_memory(status);
}

static hpf_status move_in_rounds(hpfi_file *file, const hpfi_file_section *section, hpf_index chunk)
{
    const hpf_stored_array *stored = &file->stored;
    hpf_index at[HPF_MAX_DIMS] = {0};
    stage staging = {0};
    hpf_status status;

    staging.cut = hpfi_chunk_position(stored, stored->extent, chunk, &staging.length);
    HPFI_PASS(make_stage(file, section->array, &staging));
    do
        status = run_round(file, section, staging.array, at, chunk);
    while (status == HPF_SUCCESS && hpfi_next_chunk(stored, stored->extent, staging.cut,
                                                    staging.length * file->group->size, at));
    hpfi_array_destroy(&staging.array);
    return after_moving(file, status);
}

hpf_status hpfi_file_transfer(hpfi_file *file, const hpfi_file_section *section)
{
    hpf_index bytes = 0;

    hpfi_stored_bytes(&file->stored, &bytes);
    if (bytes == 0)
        return HPF_SUCCESS;
    if (file->stored.ndims == 0) {
        file->stored.ndims = 1; /* as the formats can move it, and a map can hold it */
        file->stored.extent[0] = 1;
    }
    /* A round holds a chunk in the stage, in two mailbox slots and in a buffer. */
    const hpf_index chunk =
        hpfi_max(SMALLEST_CHUNK, hpfi_min(LARGEST_CHUNK, bytes / file->group->size / 8));
    if (!file->writing)
        hpfi_array_written(section->array);
    if (!hpfi_array_on_device(section->array) && has_long_runs(&file->stored, section))
        return after_moving(file, hpfi_agree(file->group, hpfi_move_part(file, section, chunk)));
    file->group->stats.arrays_staged += hpfi_array_on_device(section->array);
    return move_in_rounds(file, section, chunk);
}
