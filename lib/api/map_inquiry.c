/* Questions about a map. */
#include "api/handles.h"
#include "comm/collective.h"
#include "ops/irregular/locate.h"

#include <inttypes.h>
#include <string.h>

hpf_context *hpf_map_context(const hpf_map *map)
{
    return map ? map->context : NULL;
}

hpf_map_info hpf_map_inquire(const hpf_map *map)
{
    if (!map)
        return (hpf_map_info){0};

    const hpfi_map *inner = map->map;
    hpf_map_info info = {.ndims = inner->ndims,
                         .elements = 1,
                         .copies = inner->copies,
                         .aligned = inner->aligned,
                         .grid_axes = inner->axes};
    hpfi_map_bounds(inner, info.bounds);
    for (int d = 0; d < inner->ndims; d++) {
        info.elements *= inner->dim[d].extent;
        info.contiguous[d] = inner->dim[d].contiguous;
    }
    for (int a = 0; a < inner->axes; a++) {
        info.grid_shape[a] = inner->axis[a].size;
        info.grid_dim[a] = inner->axis[a].dim;
    }
    return info;
}

bool hpf_map_equal(const hpf_map *a, const hpf_map *b)
{
    return a && b && a->context == b->context && hpfi_map_equal(a->map, b->map);
}

static hpf_status check_number(const char *what, hpf_index number, hpf_index count)
{
    if (number >= 0 && number < count)
        return HPF_SUCCESS;
    return HPFI_FAIL(HPF_ERR_ARG,
                     "%s %" PRId64 " is out of range: there are %" PRId64 ", counted from 0", what,
                     number, count);
}

static hpf_status place_of(const hpfi_map *map, int rank, hpfi_place *place)
{
    *place = hpfi_map_place(map, rank);
    return check_number("rank", rank, map->ranks);
}

static hpf_index count_of(const hpfi_map *map, const hpfi_place *place, int d)
{
    return place->holds ? hpfi_dim_count(&map->dim[d], place->part[d]) : 0;
}

static hpf_status check_element(const hpfi_map *map, const hpf_index index[])
{
    HPFI_PASS(HPFI_NOT_NULL(index));
    for (int d = 0; d < map->ndims; d++)
        HPFI_PASS(hpfi_map_check_index(map, d, index[d], "the map"));
    return HPF_SUCCESS;
}

/* A rank knows only its own indices of a distributed table. */
static hpf_status check_owner_known(const hpfi_map *map, const hpf_index index[])
{
    HPFI_PASS(check_element(map, index));
    for (int d = 0; d < map->ndims; d++) {
        const hpfi_dim *dim = &map->dim[d];
        if (dim->directory && !hpfi_dim_holds(dim, dim->directory->part, index[d]))
            return hpfi_map_check_whole_table(map, "this inquiry");
    }
    return HPF_SUCCESS;
}

static hpf_status check_part_known(const hpfi_map *map, const hpfi_place *place, int d)
{
    const hpfi_directory *directory = map->dim[d].directory;

    if (directory && directory->part != place->part[d] && count_of(map, place, d) > 0)
        return hpfi_map_check_whole_table(map, "this inquiry");
    return HPF_SUCCESS;
}

static hpf_status describe_part(const hpfi_map *map, int rank, hpf_part *part)
{
    hpfi_place place;

    HPFI_PASS(HPFI_NOT_NULL(part));
    HPFI_PASS(place_of(map, rank, &place));
    *part = (hpf_part){.elements = 1, .copy = place.holds ? place.copy : -1};
    hpfi_map_coordinates(map, rank, part->coordinates);
    for (int d = 0; d < map->ndims; d++) {
        part->count[d] = count_of(map, &place, d);
        part->first[d] = place.holds ? hpfi_dim_first(&map->dim[d], place.part[d]) : map->dim[d].lo;
        part->elements *= part->count[d];
    }
    return HPF_SUCCESS;
}

hpf_status hpf_map_part(const hpf_map *map, int rank, hpf_part *part)
{
    HPFI_NEED_HANDLE(map);
    return HPFI_FINISH(map->context, describe_part(map->map, rank, part));
}

static hpf_status find_rank(const hpfi_map *map, const int coordinates[], int *rank)
{
    int position = 0;

    HPFI_PASS(HPFI_NOT_NULL(coordinates));
    HPFI_PASS(HPFI_NOT_NULL(rank));
    for (int a = 0; a < map->axes; a++) {
        HPFI_PASS(check_number("grid coordinate", coordinates[a], map->axis[a].size));
        position += coordinates[a] * map->axis[a].stride;
    }
    *rank = hpfi_rank_list_at(&map->root->members, position);
    return HPF_SUCCESS;
}

hpf_status hpf_map_rank_at(const hpf_map *map, const int coordinates[], int *rank)
{
    HPFI_NEED_HANDLE(map);
    return HPFI_FINISH(map->context, find_rank(map->map, coordinates, rank));
}

static hpf_status find_owner(const hpfi_map *map, const hpf_index index[], int copy, int *rank)
{
    hpfi_place place = {.holds = true, .copy = copy};

    HPFI_PASS(check_owner_known(map, index));
    HPFI_PASS(check_number("copy", copy, map->copies));
    HPFI_PASS(HPFI_NOT_NULL(rank));
    for (int d = 0; d < map->ndims; d++)
        place.part[d] = hpfi_dim_owner(&map->dim[d], index[d]);
    *rank = hpfi_map_rank(map, &place);
    return HPF_SUCCESS;
}

hpf_status hpf_map_owner(const hpf_map *map, const hpf_index index[], int copy, int *rank)
{
    HPFI_NEED_HANDLE(map);
    return HPFI_FINISH(map->context, find_owner(map->map, index, copy, rank));
}

hpf_status hpf_map_locate(const hpf_map *map, hpf_index count, const hpf_index indices[],
                          int ranks[], hpf_index local[])
{
    HPFI_NEED_HANDLE(map);
    return HPFI_FINISH(map->context, hpfi_map_locate(&map->context->runtime.group, map->map, count,
                                                     indices, ranks, local));
}

static hpf_status to_local(const hpfi_map *map, const hpf_index index[], hpf_index local[])
{
    HPFI_PASS(check_owner_known(map, index));
    HPFI_PASS(HPFI_NOT_NULL(local));
    for (int d = 0; d < map->ndims; d++)
        local[d] = hpfi_dim_local(&map->dim[d], index[d]);
    return HPF_SUCCESS;
}

hpf_status hpf_map_to_local(const hpf_map *map, const hpf_index index[], hpf_index local[])
{
    HPFI_NEED_HANDLE(map);
    return HPFI_FINISH(map->context, to_local(map->map, index, local));
}

static hpf_status to_global(const hpfi_map *map, int rank, const hpf_index local[],
                            hpf_index index[])
{
    hpfi_place place;

    HPFI_PASS(place_of(map, rank, &place));
    HPFI_PASS(HPFI_NOT_NULL(local));
    HPFI_PASS(HPFI_NOT_NULL(index));
    for (int d = 0; d < map->ndims; d++)
        if (check_number("local index", local[d], count_of(map, &place, d)) != HPF_SUCCESS)
            return HPFI_FAIL(HPF_ERR_ARG, "in the %s dimension on rank %d, %s", hpfi_ordinal(d),
                             rank, hpfi_message());
    for (int d = 0; d < map->ndims; d++)
        HPFI_PASS(check_part_known(map, &place, d));
    for (int d = 0; d < map->ndims; d++)
        index[d] = hpfi_dim_global(&map->dim[d], place.part[d], local[d]);
    return HPF_SUCCESS;
}

hpf_status hpf_map_to_global(const hpf_map *map, int rank, const hpf_index local[],
                             hpf_index index[])
{
    HPFI_NEED_HANDLE(map);
    return HPFI_FINISH(map->context, to_global(map->map, rank, local, index));
}

static hpf_status owned_stretches(const hpfi_map *map, int rank, int dim, hpf_range range,
                                  hpfi_vector *stretches)
{
    hpfi_place place;
    hpfi_span span;

    HPFI_PASS(place_of(map, rank, &place));
    HPFI_PASS(check_number("dimension", dim, map->ndims));
    HPFI_PASS(hpfi_map_range(map, dim, range, "the map", &span));
    HPFI_PASS(check_part_known(map, &place, dim));
    if (count_of(map, &place, dim) == 0)
        return HPF_SUCCESS;
    return hpfi_dim_stretches(&map->dim[dim], place.part[dim], hpfi_span_ascending(span),
                              stretches);
}

hpf_status hpf_map_indices(const hpf_map *map, int rank, int dim, hpf_index indices[])
{
    hpfi_vector found = {0};
    hpf_status status;

    HPFI_NEED_HANDLE(map);
    HPFI_TRY(owned_stretches(map->map, rank, dim, (hpf_range)HPF_ALL, &found));
    for (size_t s = 0; s < found.count; s++) {
        const hpfi_stretch *one = (const hpfi_stretch *)found.items + s;
        HPFI_TRY(HPFI_NOT_NULL(indices));
        for (hpf_index i = 0; i < one->local.count; i++)
            indices[one->local.first + i * one->local.step] =
                one->global.first + i * one->global.step;
    }
done:
    hpfi_vector_free(&found);
    return HPFI_FINISH(map->context, status);
}

hpf_status hpf_map_blocks(const hpf_map *map, int rank, int dim, hpf_index capacity,
                          hpf_bounds blocks[], hpf_index *count)
{
    hpfi_vector checked = {0};
    hpf_status status;

    HPFI_NEED_HANDLE(map);
    HPFI_TRY(HPFI_NOT_NULL(count));
    HPFI_TRY(capacity > 0 ? HPFI_NOT_NULL(blocks) : HPF_SUCCESS);
    HPFI_TRY(owned_stretches(map->map, rank, dim, (hpf_range){1, 0, 1}, &checked));

    const hpfi_dim *along = &map->map->dim[dim];
    const hpfi_place place = hpfi_map_place(map->map, rank);
    const hpf_index owned = count_of(map->map, &place, dim);
    *count = 0;
    for (hpf_index local = 0, previous = 0; local < owned; local++) {
        const hpf_index index = hpfi_dim_global(along, place.part[dim], local);
        if ((local == 0 || index != previous + 1) && ++*count <= capacity)
            blocks[*count - 1].lo = local;
        if (along->contiguous)
            local = owned - 1;
        if (*count <= capacity)
            blocks[*count - 1].hi = local;
        previous = index;
    }
done:
    hpfi_vector_free(&checked);
    return HPFI_FINISH(map->context, status);
}

static hpf_range as_range(hpfi_span span)
{
    return (hpf_range){span.first, hpfi_span_last(span), span.step};
}

hpf_status hpf_map_stretches(const hpf_map *map, int rank, int dim, const hpf_range *range,
                             hpf_index capacity, hpf_stretch stretches[], hpf_index *count)
{
    hpfi_vector found = {0};
    hpf_status status;

    HPFI_NEED_HANDLE(map);
    HPFI_TRY(HPFI_NOT_NULL(count));
    HPFI_TRY(owned_stretches(map->map, rank, dim, range ? *range : (hpf_range)HPF_ALL, &found));
    *count = (hpf_index)found.count;
    for (hpf_index s = 0; s < hpfi_min(capacity, *count); s++) {
        const hpfi_stretch *one = (const hpfi_stretch *)found.items + s;
        HPFI_TRY(HPFI_NOT_NULL(stretches));
        stretches[s] = (hpf_stretch){as_range(one->global), as_range(one->local)};
    }
done:
    hpfi_vector_free(&found);
    return HPFI_FINISH(map->context, status);
}

static hpf_status split(hpfi_group *group, const hpfi_map *map, const bool along[], MPI_Comm *comm)
{
    int coordinates[HPF_MAX_DIMS], colour = 0, position = 0;
    const bool member = hpfi_map_coordinates(map, group->rank, coordinates);
    uint64_t fingerprint = map->fingerprint;

    if (!comm)
        return hpfi_agree(group, HPFI_NOT_NULL(comm));
    *comm = MPI_COMM_NULL;
    for (int a = 0; a < map->axes; a++) {
        const bool kept = !along || along[a];
        if (kept)
            position += coordinates[a] * map->axis[a].stride;
        else
            colour += coordinates[a] * map->axis[a].stride;
        fingerprint = hpfi_hash_word(fingerprint, kept);
    }
    HPFI_PASS(hpfi_agree_on(group, HPF_SUCCESS, fingerprint, "maps or axes"));
    HPFI_PASS(
        hpfi_mpi(MPI_Comm_split(group->comm, member ? colour : MPI_UNDEFINED, position, comm)));
    /* It would inherit the library's handler, and the caller's errors would pass in silence. */
    return member ? hpfi_mpi(MPI_Comm_set_errhandler(*comm, MPI_ERRORS_ARE_FATAL)) : HPF_SUCCESS;
}

hpf_status hpf_map_comm(const hpf_map *map, const bool along[], MPI_Comm *comm)
{
    HPFI_NEED_HANDLE(map);
    return HPFI_FINISH(map->context, split(&map->context->runtime.group, map->map, along, comm));
}

hpf_status hpf_map_template(const hpf_map *map, hpf_map **template_map)
{
    hpfi_map *made = NULL;

    HPFI_CLEAR(template_map);
    HPFI_NEED_HANDLE(map);
    if (!template_map)
        return HPFI_FINISH(map->context, HPFI_NOT_NULL(template_map));
    const hpf_status status = hpfi_map_of_template(map->map->root, &made);
    return HPFI_FINISH(map->context, hpfi_map_handle(map->context, status, made, template_map));
}

hpf_status hpf_map_text(const hpf_map *map, size_t size, char text[], size_t *length)
{
    char *whole = NULL;
    hpf_status status;

    HPFI_NEED_HANDLE(map);
    HPFI_TRY(size > 0 ? HPFI_NOT_NULL(text) : HPF_SUCCESS);
    HPFI_TRY(hpfi_map_text(map->map, &whole));
    if (size > 0)
        *(char *)mempcpy(text, whole, strnlen(whole, size - 1)) = '\0';
    if (length)
        *length = strlen(whole);
done:
    free(whole);
    return HPFI_FINISH(map->context, status);
}
