/* The public calls for ScaLAPACK's descriptors. */
#include "api/handles.h"
#include "comm/collective.h"
#include "map/block_cyclic.h"

#include <inttypes.h>
#include <limits.h>
#include <string.h>

/* The entries of a descriptor. Those of the columns follow those of the rows. */
enum { DTYPE, CTXT, M, N, MB, NB, RSRC, CSRC, LLD };
enum { DENSE = 1, OUTSIDE = -1 };

/* What each rank tells the others about a matrix. */
typedef struct {
    hpfi_dealing dealing[2];
    hpf_index position; /* in the grid, by columns, or OUTSIDE */
} standing;

static bool is_inside(const hpf_blacs_grid *grid)
{
    return grid->row >= 0 && grid->column >= 0;
}

static hpf_status read_dealing(const int descriptor[], int d, int parts, hpfi_dealing *dealing)
{
    *dealing = (hpfi_dealing){descriptor[M + d], descriptor[MB + d], parts, descriptor[RSRC + d]};
    if (dealing->extent >= 0 && dealing->block >= 1 && dealing->first >= 0 &&
        dealing->first < parts)
        return HPF_SUCCESS;
    return HPFI_FAIL(
        HPF_ERR_ARG,
        "the descriptor has %d %s in blocks of %d from process %d; the number must not "
        "be negative, a block is at least 1, and processes run from 0 to %d",
        descriptor[M + d], d ? "columns" : "rows", descriptor[MB + d], dealing->first, parts - 1);
}

static hpf_status read_standing(const int descriptor[], const hpf_blacs_grid *grid, int ranks,
                                standing *mine)
{
    *mine = (standing){.position = OUTSIDE};
    HPFI_PASS(HPFI_NOT_NULL(grid));
    if (!is_inside(grid))
        return HPF_SUCCESS;
    HPFI_PASS(HPFI_NOT_NULL(descriptor));
    if (grid->row >= grid->rows || grid->column >= grid->columns ||
        (hpf_index)grid->rows * grid->columns > ranks)
        return HPFI_FAIL(HPF_ERR_ARG, "there is no process (%d, %d) of a %d x %d grid on %d ranks",
                         grid->row, grid->column, grid->rows, grid->columns, ranks);
    if (descriptor[DTYPE] != DENSE)
        return HPFI_FAIL(HPF_ERR_ARG,
                         "the descriptor's type is %d; only dense matrices, of type 1, "
                         "can be wrapped",
                         descriptor[DTYPE]);
    if (descriptor[CTXT] != grid->context)
        return HPFI_FAIL(HPF_ERR_ARG, "the descriptor's BLACS context is %d, and the grid's is %d",
                         descriptor[CTXT], grid->context);
    mine->position = grid->row + (hpf_index)grid->column * grid->rows;
    HPFI_PASS(read_dealing(descriptor, 0, grid->rows, &mine->dealing[0]));
    return read_dealing(descriptor, 1, grid->columns, &mine->dealing[1]);
}

/* `members` has room for all ranks. */
static hpf_status assemble(int ranks, const standing all[], int members[], hpfi_map **map)
{
    const standing *first = NULL;
    int filled = 0;

    memset(members, 0xff, (size_t)ranks * sizeof *members);
    for (int rank = 0; rank < ranks; rank++) {
        if (all[rank].position == OUTSIDE)
            continue;
        first = first ? first : &all[rank];
        if (memcmp(first->dealing, all[rank].dealing, sizeof first->dealing) != 0)
            return HPFI_FAIL(HPF_ERR_MISMATCH,
                             "ranks %d and %d disagree: their descriptors or grids differ",
                             (int)(first - all), rank);
        if (members[all[rank].position] >= 0)
            return HPFI_FAIL(HPF_ERR_ARG, "ranks %d and %d claim the same place in the grid",
                             members[all[rank].position], rank);
        members[all[rank].position] = rank;
        filled++;
    }
    if (!first || filled < first->dealing[0].parts * first->dealing[1].parts)
        return HPFI_FAIL(HPF_ERR_ARG, "the context has only %d of the grid's processes", filled);
    return hpfi_map_from_dealings(ranks, first->dealing, members, map);
}

/* Collective, but the ranks may fail apart. */
static hpf_status map_of_matrix(hpfi_group *group, hpf_status status, const int descriptor[],
                                const hpf_blacs_grid *grid, hpfi_map **map)
{
    standing mine, *all = NULL;
    int *members = NULL;

    status = status == HPF_SUCCESS ? read_standing(descriptor, grid, group->size, &mine) : status;
    status = status == HPF_SUCCESS ? HPFI_ALLOC(all, group->size) : status;
    status = status == HPF_SUCCESS ? HPFI_ALLOC(members, group->size) : status;
    HPFI_TRY(hpfi_agree(group, status));
    HPFI_TRY(hpfi_allgather(group, &mine, sizeof mine, all));
    status = assemble(group->size, all, members, map);
done:
    free(all);
    free(members);
    return status;
}

static hpf_status check_leading(const hpfi_map *map, const hpf_blacs_grid *grid, int leading)
{
    const hpf_index least = hpfi_max(hpfi_dim_count(&map->dim[0], grid->row), 1);

    if (leading >= least)
        return HPF_SUCCESS;
    return HPFI_FAIL(HPF_ERR_ARG, "the leading dimension is %d, and must be at least %" PRId64,
                     leading, least);
}

static hpf_status check_options(const hpf_array_options *options)
{
    bool padded = options && options->irregular_halo;

    for (int d = 0; options && d < HPF_MAX_DIMS; d++)
        padded |= options->shadow[d].lo != 0 || options->shadow[d].hi != 0;
    if (padded || (options && options->order != HPF_FIRST_FASTEST))
        return HPFI_FAIL(HPF_ERR_ARG, "a ScaLAPACK matrix is stored by columns, with no shadow");
    return HPF_SUCCESS;
}

hpf_status hpf_scalapack_wrap(hpf_context *context, hpf_type type, const hpf_array_options *options,
                              void *data, const int descriptor[], const hpf_blacs_grid *grid,
                              hpf_array **array)
{
    hpf_index stride[] = {1, 1};
    hpfi_map *made = NULL;
    hpf_map *map = NULL;

    HPFI_CLEAR(array);
    HPFI_NEED_HANDLE(context);
    hpfi_group *group = &context->runtime.group;
    hpf_status status = map_of_matrix(group, array ? check_options(options) : HPFI_NOT_NULL(array),
                                      descriptor, grid, &made);
    if (made && is_inside(grid)) {
        stride[1] = descriptor[LLD];
        status = check_leading(made, grid, descriptor[LLD]);
    }
    status = hpfi_agree(group, hpfi_map_handle(context, status, made, &map));
    if (status == HPF_SUCCESS)
        status = hpfi_array_create(group, status, map->map, type, options,
                                   &(hpfi_wrapping){is_inside(grid) ? data : NULL, stride}, array);
    if (status == HPF_SUCCESS)
        hpfi_array_publish(*array, map);
    hpfi_map_handle_release(&map);
    return HPFI_FINISH(context, status);
}

static hpf_status list_grid(const hpfi_map *map, int *rows, int *columns, int ranks[])
{
    hpfi_place place = {.holds = true};
    hpfi_dealing dealing[2];

    HPFI_PASS(HPFI_NOT_NULL(rows));
    HPFI_PASS(HPFI_NOT_NULL(columns));
    HPFI_PASS(HPFI_NOT_NULL(ranks));
    HPFI_PASS(hpfi_map_dealings(map, "the map", dealing));
    *rows = dealing[0].parts;
    *columns = dealing[1].parts;
    do
        *ranks++ = hpfi_map_rank(map, &place);
    while (hpfi_map_next_place(map, &place));
    return HPF_SUCCESS;
}

hpf_status hpf_scalapack_grid(const hpf_map *map, int *rows, int *columns, int ranks[])
{
    HPFI_NEED_HANDLE(map);
    return HPFI_FINISH(map->context, list_grid(map->map, rows, columns, ranks));
}

static hpf_status check_grid(const hpf_array *array, const hpfi_dealing dealing[2],
                             const hpf_blacs_grid *grid)
{
    const hpfi_place *place = &array->place;

    HPFI_PASS(HPFI_NOT_NULL(grid));
    if (!place->holds && is_inside(grid))
        return HPFI_FAIL(HPF_ERR_SHAPE, "the BLACS grid has a rank that holds no part of %s",
                         array->label);
    if (place->holds && (grid->rows != dealing[0].parts || grid->columns != dealing[1].parts ||
                         grid->row != place->part[0] || grid->column != place->part[1]))
        return HPFI_FAIL(HPF_ERR_SHAPE,
                         "%s needs process (%d, %d) of a %d x %d grid, where BLACS has (%d, %d) of "
                         "%d x %d",
                         array->label, place->part[0], place->part[1], dealing[0].parts,
                         dealing[1].parts, grid->row, grid->column, grid->rows, grid->columns);
    return HPF_SUCCESS;
}

static hpf_status find_leading(const hpf_array *array, hpf_index *leading)
{
    const hpf_view *view = &array->view;
    const hpf_index least = hpfi_max(view->count[0], 1);
    const bool several_columns = view->count[0] > 0 && view->count[1] > 1;

    *leading = several_columns ? view->stride[1] : least;
    if (array->options.memory != HPF_HOST)
        return HPFI_FAIL(HPF_ERR_UNSUPPORTED, "%s is on a device", array->label);
    if (*leading < least || (view->count[0] > 1 && view->count[1] > 0 && view->stride[0] != 1))
        return HPFI_FAIL(HPF_ERR_SHAPE, "%s is not stored by columns", array->label);
    return HPF_SUCCESS;
}

static hpf_status describe(const hpf_array *array, const hpf_blacs_grid *grid, int descriptor[])
{
    hpfi_dealing dealing[2];
    hpf_index leading = 0;

    HPFI_PASS(hpfi_map_dealings(array->map, array->label, dealing));
    HPFI_PASS(check_grid(array, dealing, grid));
    HPFI_PASS(find_leading(array, &leading));
    const hpf_index largest = hpfi_max(leading, hpfi_max(dealing[0].extent, dealing[1].extent));
    if (largest > INT_MAX)
        return HPFI_FAIL(HPF_ERR_LIMIT, "%s has a dimension of %" PRId64 ", past ScaLAPACK's 2^31",
                         array->label, largest);
    descriptor[DTYPE] = DENSE;
    descriptor[CTXT] = array->place.holds ? grid->context : OUTSIDE;
    descriptor[LLD] = (int)leading;
    for (int d = 0; d < 2; d++) {
        descriptor[M + d] = (int)dealing[d].extent;
        descriptor[MB + d] = (int)hpfi_min(dealing[d].block, INT_MAX);
        descriptor[RSRC + d] = dealing[d].first;
    }
    return HPF_SUCCESS;
}

hpf_status hpf_scalapack_describe(const hpf_array *array, const hpf_blacs_grid *grid,
                                  int descriptor[])
{
    int found[HPF_DESCRIPTOR_LENGTH] = {0};

    HPFI_NEED_HANDLE(array);
    const hpf_status status = hpfi_agree_on(
        array->group, descriptor ? describe(array, grid, found) : HPFI_NOT_NULL(descriptor),
        (uint64_t)array->serial, "arrays");
    if (status == HPF_SUCCESS && descriptor)
        memcpy(descriptor, found, sizeof found);
    return HPFI_FINISH(array->context, status);
}
