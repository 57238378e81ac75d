/* C = A B for arrays in BLOCK columns, through ScaLAPACK's pdgemm on block-cyclic ones. With
 * --device they are on a GPU, and hpf_matmul does the work. */
#include "common/blacs.h"
#include "common/check.h"
#include "common/cli.h"
#include "common/device.h"

#include <hpfrt.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* Up to here every sum in the product is a whole number that a double holds exactly. */
enum { LONGEST_SIDE = 50000 };

typedef struct {
    hpf_array *array;
    hpf_map *columns, *dealt;
    int descriptor[HPF_DESCRIPTOR_LENGTH];
} matrix;

static matrix make_matrix(hpf_context *context, const char *name, int rows, int columns,
                          const char *dealing, hpf_memory memory)
{
    const hpf_bounds bounds[] = {{1, rows}, {1, columns}};
    matrix made = {0};

    hpf_map_create(context, 2, bounds, "(*, BLOCK)", &made.columns);
    hpf_map_create(context, 2, bounds, dealing, &made.dealt);
    hpf_array_create(made.columns, HPF_DOUBLE, &(hpf_array_options){.name = name, .memory = memory},
                     &made.array);
    return made;
}

/* x(i, j) = per_row i + per_column j */
static void fill(const matrix *x, double per_row, double per_column)
{
    hpf_array *values = host_copy(x->array);
    const hpf_view view = hpf_array_view(values);

    for (hpf_index j = 0; j < view.count[1]; j++)
        for (hpf_index i = 0; i < view.count[0]; i++)
            ((double *)view.data)[i + j * view.stride[1]] =
                per_row * (double)(1 + i) + per_column * (double)(view.first[1] + j);
    if (values != x->array)
        hpf_assign(x->array, NULL, values, NULL);
    host_copy_release(values, x->array);
}

static hpf_blacs_grid open_grid(const hpf_context *context, const hpf_map *map)
{
    int ranks[hpf_context_size(context)];
    hpf_blacs_grid grid = {0};

    hpf_scalapack_grid(map, &grid.rows, &grid.columns, ranks);
    Cblacs_get(-1, 0, &grid.context);
    Cblacs_gridmap(&grid.context, ranks, grid.rows, grid.rows, grid.columns);
    Cblacs_gridinfo(grid.context, &grid.rows, &grid.columns, &grid.row, &grid.column);
    return grid;
}

/* ScaLAPACK then works in the array's own storage. */
static double *deal(matrix *x, const hpf_blacs_grid *grid)
{
    hpf_redistribute(x->dealt, x->columns, NULL);
    hpf_scalapack_describe(x->array, grid, x->descriptor);
    return hpf_array_view(x->array).data;
}

static void multiply(hpf_context *context, matrix *c, matrix *a, matrix *b, const int size[3])
{
    const hpf_blacs_grid grid = open_grid(context, c->dealt);
    const double one = 1, zero = 0, start = cli_seconds();
    const int first = 1;

    const double *a_here = deal(a, &grid), *b_here = deal(b, &grid);
    double *c_here = deal(c, &grid);
    const double dealt = cli_seconds();
    pdgemm_("N", "N", &size[0], &size[1], &size[2], &one, a_here, &first, &first, a->descriptor,
            b_here, &first, &first, b->descriptor, &zero, c_here, &first, &first, c->descriptor);
    const double multiplied = cli_seconds();
    hpf_redistribute(c->columns, c->dealt, NULL);

    cli_result("grid", "%d x %d", grid.rows, grid.columns);
    cli_result("seconds_redistributing", "%.4f", dealt - start + cli_seconds() - multiplied);
    cli_result("seconds_multiplying", "%.4f", multiplied - dealt);
    Cblacs_gridexit(grid.context);
}

/* The first product loads cuBLAS, so the second is timed. */
static void multiply_on_gpu(hpf_context *context, const matrix *c, const matrix *a, const matrix *b)
{
    double start = 0;

    for (int round = 0; round < 2; round++) {
        start = cli_seconds();
        hpf_matmul(c->array, NULL, a->array, NULL, b->array, NULL);
        hpf_device_wait(context);
    }
    cli_result("seconds_multiplying", "%.4f", cli_seconds() - start);
}

/* With A(i, l) = i + 2 l and B(l, j) = l - j, the sums over l have closed forms. */
static double count_wrong(hpf_context *context, const matrix *c, double k)
{
    const double sum = k * (k + 1) / 2, sum_of_squares = k * (k + 1) * (2 * k + 1) / 6;
    hpf_array *values = host_copy(c->array);
    const hpf_view view = hpf_array_view(values);
    double wrong = 0;

    for (hpf_index column = 0; column < view.count[1]; column++)
        for (hpf_index row = 0; row < view.count[0]; row++) {
            const double i = (double)(1 + row), j = (double)(view.first[1] + column);
            wrong += ((double *)view.data)[row + column * view.stride[1]] !=
                     (i - 2 * j) * sum - i * j * k + 2 * sum_of_squares;
        }
    host_copy_release(values, c->array);
    hpf_reduce_scalars(context, 1, &(hpf_scalars){&wrong, .type = HPF_DOUBLE, .op = HPF_SUM});
    return wrong;
}

static int squarest_rows(int ranks)
{
    int rows = (int)sqrt(ranks);

    while (ranks % rows != 0)
        rows--;
    return rows;
}

int main(int argc, char **argv)
{
    const unsigned number = POPT_ARG_INT | POPT_ARGFLAG_SHOW_DEFAULT;
    int size[3] = {600, 500, 400}, block = 64, provided = 0;
    hpf_memory memory = HPF_HOST;
    struct poptOption options[] = {{"m", 0, number, &size[0], 0, "rows of A and C", "N"},
                                   {"n", 0, number, &size[1], 0, "columns of B and C", "N"},
                                   {"k", 0, number, &size[2], 0, "columns of A and rows of B", "N"},
                                   {"block", 0, number, &block, 0, "the side of a block", "N"},
                                   DEVICE_OPTION(&memory),
                                   POPT_TABLEEND};
    hpf_context *context = NULL;
    char dealing[80];

    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
    cli_parse(argc, argv, "Multiply matrices in BLOCK columns with ScaLAPACK, or on a GPU.",
              options);
    for (int d = 0; d < 3; d++)
        cli_require(size[d] >= 1 && size[d] <= LONGEST_SIDE, "--%c %d: not from 1 to %d", "mnk"[d],
                    size[d], LONGEST_SIDE);
    cli_require(block >= 1 && block <= LONGEST_SIDE, "--block %d: not from 1 to %d", block,
                LONGEST_SIDE);
    hpf_init(MPI_COMM_WORLD, NULL, &context);

    snprintf(dealing, sizeof dealing, "(CYCLIC(%d), CYCLIC(%d)) ONTO (%d, *)", block, block,
             squarest_rows(hpf_context_size(context)));
    matrix a = make_matrix(context, "A", size[0], size[2], dealing, memory);
    matrix b = make_matrix(context, "B", size[2], size[1], dealing, memory);
    matrix c = make_matrix(context, "C", size[0], size[1], dealing, memory);
    fill(&a, 1, 2);
    fill(&b, 1, -1);
    if (memory == HPF_DEVICE)
        multiply_on_gpu(context, &c, &a, &b);
    else
        multiply(context, &c, &a, &b, size);
    check_at_most("wrong_elements", count_wrong(context, &c, size[2]), 0);

    const int status = check_summary();
    hpf_finalize(&context);
    MPI_Finalize();
    return status;
}
