/* MATMUL against PBLAS, on the same block-cyclic matrices and the same BLAS. */
#include "src/operations/cases.h"

#include <stdio.h>

/* c = a b, where `b` and `c` have `columns` columns. */
typedef struct {
    int side, columns;
    hpf_array *a, *b, *c;
    int descriptor[9];
} product;

static double entry(int which, hpf_index row, hpf_index column)
{
    return (double)(scramble((uint64_t)(2 * (row * 65536 + column) + which)) % 5) - 2;
}

static void multiply(void *state)
{
    const product *self = state;
    const hpf_range some[] = {HPF_ALL, {0, self->columns - 1, 1}};

    hpf_matmul(self->c, some, self->a, NULL, self->b, some);
}

#ifdef HAVE_SCALAPACK
/* ScaLAPACK installs no header. */
void Cblacs_get(int context, int what, int *value);
void Cblacs_gridinit(int *context, const char *order, int rows, int columns);
void pdgemm_(const char *, const char *, const int *, const int *, const int *, const double *,
             const double *, const int *, const int *, const int *, const double *, const int *,
             const int *, const int *, const double *, double *, const int *, const int *,
             const int *);
void pdgemv_(const char *, const int *, const int *, const double *, const double *, const int *,
             const int *, const int *, const double *, const int *, const int *, const int *,
             const int *, const double *, double *, const int *, const int *, const int *,
             const int *);

static void multiply_by_pblas(void *state)
{
    const product *self = state;
    const int *n = &self->side, *layout = self->descriptor, one = 1;
    const double *a = hpf_array_view(self->a).data, *b = hpf_array_view(self->b).data;
    double *c = hpf_array_view(self->c).data;

    if (self->columns == 1)
        pdgemv_("N", n, n, &(double){1}, a, &one, &one, layout, b, &one, &one, layout, &one,
                &(double){0}, c, &one, &one, layout, &one);
    else
        pdgemm_("N", "N", n, n, n, &(double){1}, a, &one, &one, layout, b, &one, &one, layout,
                &(double){0}, c, &one, &one, layout);
}
#endif

static hpf_array *matrix_create(const hpf_map *map, int rank, int which)
{
    hpf_array *matrix = NULL;

    hpf_array_create(map, HPF_DOUBLE, NULL, &matrix);
    const hpf_view view = hpf_array_view(matrix);
    for (hpf_index j = 0, index[2]; j < view.count[1] && which < 2; j++)
        for (hpf_index i = 0; i < view.count[0]; i++) {
            hpf_map_to_global(map, rank, (hpf_index[]){i, j}, index);
            ((double *)view.data)[i + j * view.stride[1]] = entry(which, index[0], index[1]);
        }
    return matrix;
}

/* Run it once more on a cleared result, and work out some elements from the definition. */
static void check(const bench_program *program)
{
    const product *self = program->state;
    bool right = true;

    hpf_fill(self->c, NULL, &(double){0.5});
    program->run(program->state);
    for (uint64_t n = 0; n < 200; n++) {
        const hpf_index at[] = {(hpf_index)(scramble(n) % (uint64_t)self->side),
                                (hpf_index)(scramble(~n) % (uint64_t)self->columns)};
        const double *found = hpf_array_at(self->c, at);
        double expected = 0;
        for (hpf_index k = 0; found && k < self->side; k++)
            expected += entry(0, at[0], k) * entry(1, k, at[1]);
        right &= !found || *found == expected;
    }
    bench_check(right, program->name);
}

static void compare_on_grid(const settings *chosen, int rows, int columns, int block)
{
    const int n = chosen->side, rank = hpf_context_rank(chosen->context);
    hpf_map *map = NULL;
    char text[64];

    snprintf(text, sizeof text, "(CYCLIC(%d), CYCLIC(%d)) ONTO (%d, %d)", block, block, rows,
             columns);
    hpf_map_create(chosen->context, 2, (hpf_bounds[]){{0, n - 1}, {0, n - 1}}, text, &map);
    product self = {n,
                    n,
                    matrix_create(map, rank, 0),
                    matrix_create(map, rank, 1),
                    matrix_create(map, rank, 2),
                    {1, 0, n, n, block, block, 0, 0, 1}};
    bench_program all[2] = {{"library", multiply, .state = &self}};
    int count = 1;
#ifdef HAVE_SCALAPACK
    if (hpf_array_view(self.a).stride[1] > 0)
        self.descriptor[8] = (int)hpf_array_view(self.a).stride[1];
    Cblacs_get(-1, 0, &self.descriptor[1]);
    Cblacs_gridinit(&self.descriptor[1], "Column", rows, columns);
    all[count++] = (bench_program){"pblas", multiply_by_pblas, .state = &self};
#endif
    for (int vector = 0; vector < 2; vector++, self.columns = 1) {
        snprintf(text, sizeof text, "%s.grid%dx%d.block%d", vector ? "matvec" : "matmul", rows,
                 columns, block);
        bench_compare(text, count, all, vector ? chosen->seconds / 4 : chosen->seconds);
        for (int c = 0; c < count; c++)
            check(&all[c]);
        bench_figure(text, "gflops", 2e-9 * n * n * self.columns / all[0].median);
        if (count > 1)
            bench_figure(text, "ratio_to_pblas", all[1].median / all[0].median);
    }
    hpf_array_destroy(&self.a);
    hpf_array_destroy(&self.b);
    hpf_array_destroy(&self.c);
}

void compare_products(const settings *chosen)
{
    int grid[2] = {0, 0};

    MPI_Dims_create(hpf_context_size(chosen->context), 2, grid);
    compare_on_grid(chosen, grid[1], grid[0], 64);
    compare_on_grid(chosen, grid[1], grid[0], 256);
    if (grid[0] != grid[1])
        compare_on_grid(chosen, grid[0], grid[1], 256);
}
