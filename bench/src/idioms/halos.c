/* Halo exchanges as programs write them, in shared memory and through MPI, as between nodes. The
 * plain form keeps its cells in a dense block with ghost layers. It wraps the dimensions that are
 * not distributed by local copies, sends whole planes in place where it can, and packs otherwise.
 */
#include "idiom.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    hpf_index count[3]; /* on each rank */
    int width[3];       /* of the shadow */
    int axis;           /* that is distributed: 1 or 2 */
    bool all_sides;     /* are filled, corners included, and not only the two across the axis */
    bool through_mpi, wrapped, as_plan, sums;
} halo_case;

typedef struct {
    halo_case is;
    hpf_array *array;
    hpf_width width[3];
    hpf_halo halo;
    hpf_plan *plan;
    int peer[2];
    double *cells; /* the plain form's first owned cell */
    hpf_index stride[3];
    double *packed[4]; /* out and in, for each side */
} halo_state;

static void library_form(void *state)
{
    const halo_state *s = state;

    if (s->is.sums) {
        hpf_reduce_shadow(1, &s->array, &s->halo, HPF_SUM);
    } else if (s->is.as_plan) {
        hpf_plan_begin(s->plan);
        hpf_plan_end(s->plan);
    } else {
        hpf_reflect(1, &s->array, &s->halo);
    }
}

static void wrap_rows_and_columns(const halo_state *s)
{
    const hpf_index nx = s->is.count[0], ny = s->is.count[1], row = s->stride[1];
    const int wx = s->is.width[0], wy = s->is.width[1];

    for (hpf_index k = 0; k < s->is.count[2]; k++) {
        double *plane = s->cells + k * s->stride[2];
        for (hpf_index j = 0; j < ny; j++)
            for (int i = 0; i < wx; i++) {
                plane[j * row + i - wx] = plane[j * row + nx + i - wx];
                plane[j * row + nx + i] = plane[j * row + i];
            }
        memcpy(plane - wx - wy * row, plane - wx + (ny - wy) * row,
               (size_t)(wy * row) * sizeof *plane);
        memcpy(plane - wx + ny * row, plane - wx, (size_t)(wy * row) * sizeof *plane);
    }
}

static void swap_faces(const halo_state *s, double *const out[2], double *const in[2],
                       hpf_index count)
{
    MPI_Request requests[4];
    MPI_Status statuses[4];

    for (int side = 0; side < 2; side++)
        MPI_Irecv(in[side], (int)count, MPI_DOUBLE, s->peer[side], !side, MPI_COMM_WORLD,
                  &requests[side]);
    for (int side = 2; side-- > 0;)
        MPI_Isend(out[side], (int)count, MPI_DOUBLE, s->peer[side], side, MPI_COMM_WORLD,
                  &requests[2 + side]);
    MPI_Waitall(4, requests, statuses);
}

static void planes_in_place(const halo_state *s)
{
    const hpf_index plane = s->stride[2], layers = s->is.width[2], nz = s->is.count[2];
    double *first = s->cells - s->is.width[0] - s->is.width[1] * s->stride[1];
    double *const faces[] = {first, first + (nz - layers) * plane};
    double *const ghosts[] = {first - layers * plane, first + nz * plane};

    if (s->is.all_sides)
        wrap_rows_and_columns(s);
    if (!s->is.sums) {
        swap_faces(s, faces, ghosts, layers * plane);
        return;
    }
    swap_faces(s, ghosts, s->packed, layers * plane);
    for (int side = 0; side < 2; side++)
        for (hpf_index i = 0; i < layers * plane; i++)
            faces[side][i] += s->packed[side][i];
}

static void rows_packed(const halo_state *s)
{
    const hpf_index nx = s->is.count[0], ny = s->is.count[1], layers = s->is.width[1];
    const hpf_index rows = layers * s->is.count[2];
    const size_t bytes = (size_t)nx * sizeof(double);

    for (int side = 0; side < 2; side++)
        for (hpf_index k = 0, r = 0; k < s->is.count[2]; k++)
            for (hpf_index j = side * (ny - layers), end = j + layers; j < end; j++, r++)
                memcpy(s->packed[side] + r * nx, s->cells + j * s->stride[1] + k * s->stride[2],
                       bytes);
    swap_faces(s, s->packed, s->packed + 2, rows * nx);
    for (int side = 0; side < 2; side++)
        for (hpf_index k = 0, r = 0; k < s->is.count[2]; k++)
            for (hpf_index j = side ? ny : -layers, end = j + layers; j < end; j++, r++)
                memcpy(s->cells + j * s->stride[1] + k * s->stride[2], s->packed[2 + side] + r * nx,
                       bytes);
}

static void plain_form(void *state)
{
    const halo_state *s = state;

    if (s->is.axis == 2)
        planes_in_place(s);
    else
        rows_packed(s);
}

/* Number the owned cells of both forms, and for sums the ghosts too. Or compare all that count. */
static bool visit(const halo_state *s, int rank, bool compares)
{
    const hpf_view view = hpf_array_view(s->array);
    const hpf_width *w = s->width;
    const hpf_index *n = s->is.count;
    bool equal = true;

    for (hpf_index k = -w[2].lo; k < n[2] + w[2].hi; k++)
        for (hpf_index j = -w[1].lo; j < n[1] + w[1].hi; j++)
            for (hpf_index i = -w[0].lo; i < n[0] + w[0].hi; i++) {
                double *ours = (double *)view.data + i + j * view.stride[1] + k * view.stride[2];
                double *theirs = s->cells + i + j * s->stride[1] + k * s->stride[2];
                const bool owned = i >= 0 && i < n[0] && j >= 0 && j < n[1] && k >= 0 && k < n[2];
                if (compares)
                    equal &= *ours == *theirs;
                else
                    *ours = *theirs = owned || s->is.sums
                                          ? (double)(i + 5003 * (j + 601 * (k + 601 * rank)))
                                          : -1;
            }
    return equal;
}

static hpf_context *context_through_mpi(void)
{
    const char *found = getenv("HPFRT_TRANSPORT");
    char *before = found ? strdup(found) : NULL;
    hpf_context *context = NULL;

    setenv("HPFRT_TRANSPORT", "mpi", 1);
    hpf_init(MPI_COMM_WORLD, NULL, &context);
    setenv("HPFRT_TRANSPORT", before ? before : "", 1);
    free(before);
    return context;
}

static void make_array(halo_state *s, hpf_context *context, double *memory)
{
    hpf_array_options options = {0};
    hpf_bounds bounds[3];
    hpf_schedule *schedule = NULL;
    hpf_map *map = NULL;

    s->halo.width = s->width;
    for (int d = 0; d < 3; d++) {
        const bool filled = d == s->is.axis || s->is.all_sides;
        bounds[d] =
            (hpf_bounds){1, s->is.count[d] * (d == s->is.axis ? hpf_context_size(context) : 1)};
        options.shadow[d] = (hpf_width){s->is.width[d], s->is.width[d]};
        s->width[d] = filled ? options.shadow[d] : (hpf_width){0, 0};
        s->halo.periodic[d] = filled;
    }
    hpf_map_create(context, 3, bounds, s->is.axis == 2 ? "(*, *, BLOCK)" : "(*, BLOCK, *)", &map);
    if (s->is.wrapped)
        hpf_array_wrap(map, HPF_DOUBLE, &options, memory, NULL, &s->array);
    else
        hpf_array_create(map, HPF_DOUBLE, &options, &s->array);
    hpf_schedule_reflect(map, &s->halo, &schedule);
    hpf_plan_create(context, &s->plan);
    hpf_plan_add(s->plan, schedule, s->array, s->array, HPF_COPY);
}

static void compare_halos(const idiom *it, halo_case is)
{
    hpf_context *own = is.through_mpi ? context_through_mpi() : NULL;
    hpf_index cells = 1, first = 0;

    for (int d = 0; it->small && d < 3; d++)
        is.count[d] = is.count[d] < 6 ? is.count[d] : 6;
    halo_state s = {is,
                    .peer = {(it->rank + it->ranks - 1) % it->ranks, (it->rank + 1) % it->ranks}};
    for (int d = 0; d < 3; d++) {
        s.stride[d] = cells;
        first += is.width[d] * cells;
        cells *= is.count[d] + 2 * is.width[d];
    }
    const hpf_index face = cells / (is.count[is.axis] + 2 * is.width[is.axis]) * is.width[is.axis];
    double *block = bench_alloc((size_t)(2 * cells + 4 * face) * sizeof *block);
    s.cells = block + first;
    for (int b = 0; b < 4; b++)
        s.packed[b] = block + 2 * cells + b * face;
    make_array(&s, own ? own : it->context, block + cells);

    visit(&s, it->rank, false);
    library_form(&s);
    plain_form(&s);
    bench_check(visit(&s, it->rank, true), it->name);
    idiom_compare(it, library_form, plain_form, &s);
    hpf_array_destroy(&s.array);
    hpf_finalize(&own);
    free(block);
}

IDIOM(halo_z_faces_through_mpi)
{
    compare_halos(it, (halo_case){{128, 128, 32}, {2, 2, 2}, 2, .through_mpi = true});
}

IDIOM(halo_z_faces_of_256_through_mpi)
{
    compare_halos(it, (halo_case){{256, 256, 16}, {1, 1, 1}, 2, .through_mpi = true});
}

IDIOM(halo_z_faces_wrapped_through_mpi)
{
    compare_halos(it,
                  (halo_case){{128, 128, 32}, {2, 2, 2}, 2, .through_mpi = true, .wrapped = true});
}

IDIOM(halo_padded_planes_in_a_plan_through_mpi)
{
    compare_halos(it,
                  (halo_case){{150, 150, 16}, {0, 0, 2}, 2, .through_mpi = true, .as_plan = true});
}

IDIOM(halo_z_faces_in_a_plan_through_mpi)
{
    compare_halos(it,
                  (halo_case){{128, 128, 32}, {2, 2, 2}, 2, .through_mpi = true, .as_plan = true});
}

IDIOM(halo_all_sides_through_mpi)
{
    compare_halos(
        it, (halo_case){{128, 128, 32}, {1, 1, 1}, 2, .all_sides = true, .through_mpi = true});
}

IDIOM(halo_y_faces_through_mpi)
{
    compare_halos(it, (halo_case){{128, 32, 128}, {2, 2, 2}, 1, .through_mpi = true});
}

IDIOM(halo_rows_of_a_matrix_through_mpi)
{
    compare_halos(it, (halo_case){{4096, 1, 64}, {1, 0, 1}, 2, .through_mpi = true});
}

IDIOM(halo_short_rows_of_a_matrix_through_mpi)
{
    compare_halos(it, (halo_case){{1536, 1, 64}, {1, 0, 1}, 2, .through_mpi = true});
}

IDIOM(halo_sums_through_mpi)
{
    compare_halos(it, (halo_case){{128, 128, 32}, {1, 1, 1}, 2, .through_mpi = true, .sums = true});
}

IDIOM(halo_all_sides)
{
    compare_halos(it, (halo_case){{64, 64, 32}, {1, 1, 1}, 2, .all_sides = true});
}

IDIOM(halo_z_faces_wrapped)
{
    compare_halos(it, (halo_case){{64, 64, 32}, {2, 2, 2}, 2, .wrapped = true});
}

IDIOM(halo_of_one_cell)
{
    compare_halos(it, (halo_case){{1, 1, 1000}, {0, 0, 1}, 2, .through_mpi = false});
}

IDIOM(halo_sums)
{
    compare_halos(it, (halo_case){{64, 64, 32}, {1, 1, 1}, 2, .sums = true});
}
