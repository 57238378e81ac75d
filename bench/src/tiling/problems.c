/* The kernels and arrays of 7-point heat, of an acoustic wave of 8th order in space, and of
 * 5-point heat in a plate. */
#include "problems.h"

#include <hpfrt/kernel.h>
#include <math.h>
#include <string.h>

static void conduct(const hpf_box *box)
{
    HPF_FIELDS(box, double, next, u);
    HPF_FOR(box, (i, j, k), {
        HPF_AT(next, i, j, k) =
            0.4 * HPF_AT(u, i, j, k) + 0.1 * ((HPF_AT(u, i - 1, j, k) + HPF_AT(u, i + 1, j, k)) +
                                              (HPF_AT(u, i, j - 1, k) + HPF_AT(u, i, j + 1, k)) +
                                              (HPF_AT(u, i, j, k - 1) + HPF_AT(u, i, j, k + 1)));
    });
}

static void conduct_in_plate(const hpf_box *box)
{
    HPF_FIELDS(box, double, next, u);
    HPF_FOR(box, (i, j), {
        HPF_AT(next, i, j) = 0.2 * (HPF_AT(u, i, j) + (HPF_AT(u, i - 1, j) + HPF_AT(u, i + 1, j)) +
                                    (HPF_AT(u, i, j - 1) + HPF_AT(u, i, j + 1)));
    });
}

/* Leapfrog, where U(x, y, z) is the present level at an offset, and RING the six cells at r. */
#define RING(U, r)                                                                                 \
    ((U(-r, 0, 0) + U(r, 0, 0)) + (U(0, -r, 0) + U(0, r, 0)) + (U(0, 0, -r) + U(0, 0, r)))
#define LAPLACIAN(U)                                                                               \
    ((8.0F / 5 * RING(U, 1) - 1.0F / 5 * RING(U, 2)) +                                             \
     (8.0F / 315 * RING(U, 3) - 1.0F / 560 * RING(U, 4)) - 3 * 205.0F / 72 * U(0, 0, 0))
#define LEAP(U, earlier, courant2) ((2 * U(0, 0, 0) - (earlier)) + (courant2)*LAPLACIAN(U))

/* `other` holds the level before `u`, and gets the one after. */
static void propagate(const hpf_box *box)
{
#define IN_FIELD(x, y, z) HPF_AT(u, i + (x), j + (y), k + (z))
    HPF_FIELDS(box, float, other, u, courant2);
    HPF_FOR(box, (i, j, k), {
        HPF_AT(other, i, j, k) = LEAP(IN_FIELD, HPF_AT(other, i, j, k), HPF_AT(courant2, i, j, k));
    });
}

/* The same with a function for each row. In a nest, gcc 12 gives each of the 25 cells a pointer of
 * its own and runs out of registers; here the nine of a row share one. */
static __attribute__((noinline)) void propagate_row(float *other, const float *u,
                                                    const float *courant2, hpf_index row,
                                                    hpf_index plane, hpf_index count)
{
#define IN_ROW(x, y, z) u[i + (x) + (y)*row + (z)*plane]
#pragma omp simd
    for (hpf_index i = 0; i < count; i++)
        other[i] = LEAP(IN_ROW, other[i], courant2[i]);
}

static void propagate_by_rows(const hpf_box *box)
{
    const hpf_index i = box->lo[0], *stride = box->field[1].stride;
    HPF_FIELDS(box, float, other, u, courant2);

    for (hpf_index k = box->lo[2]; k <= box->hi[2]; k++)
        for (hpf_index j = box->lo[1]; j <= box->hi[1]; j++)
            propagate_row(&HPF_AT(other, i, j, k), &HPF_AT(u, i, j, k), &HPF_AT(courant2, i, j, k),
                          stride[1], stride[2], box->hi[0] - i + 1);
}

/* From 1 to 2, so that no run meets denormal numbers. */
HPF_FUNCTION double first_value(hpf_index i, hpf_index j, hpf_index k)
{
    return 1 + (double)((int)(3 * i + 5 * j + 7 * k) % 64) / 64;
}

static void start_heat(const hpf_box *box)
{
    HPF_FIELDS(box, double, u, other);
    HPF_FOR(box, (i, j, k), HPF_AT(u, i, j, k) = HPF_AT(other, i, j, k) = first_value(i, j, k));
}

static void start_plate(const hpf_box *box)
{
    HPF_FIELDS(box, double, u, other);
    HPF_FOR(box, (i, j), HPF_AT(u, i, j) = HPF_AT(other, i, j) = first_value(i, j, 0));
}

static void start_wave(const hpf_box *box)
{
    HPF_FIELDS(box, float, u, other, courant2);
    HPF_FOR(box, (i, j, k), {
        HPF_AT(u, i, j, k) = HPF_AT(other, i, j, k) = (float)first_value(i, j, k);
        HPF_AT(courant2, i, j, k) = (float)(first_value(k, i, j) / 16);
    });
}

HPF_FUNCTION int64_t hash(double value, hpf_index i, hpf_index j, hpf_index k)
{
    uint64_t bits;

    memcpy(&bits, &value, sizeof bits);
    bits ^= (uint64_t)(i + (j << 12) + (k << 24));
    return (int64_t)(bits * UINT64_C(0x9e3779b97f4a7c15) >> 40);
}

#define SUMMARISE(name, T, k, ...)                                                                 \
    static void name(const hpf_box *box)                                                           \
    {                                                                                              \
        HPF_FIELDS(box, T, u);                                                                     \
        HPF_FOR_REDUCE(box, (__VA_ARGS__), ((SUM, int64_t, checksum), (SUM, double, squares)), {   \
            const double value = HPF_AT(u, __VA_ARGS__);                                           \
            checksum += hash(value, i, j, k);                                                      \
            squares += value * value;                                                              \
        });                                                                                        \
    }
SUMMARISE(summarise_heat, double, k, i, j, k)
SUMMARISE(summarise_wave, float, k, i, j, k)
SUMMARISE(summarise_plate, double, 0, i, j)

static const struct {
    int ndims, reach;
    hpf_type type;
    hpf_kernel start, sweep, summarise;
} KINDS[] = {[HEAT] = {3, 1, HPF_DOUBLE, start_heat, conduct, summarise_heat},
             [WAVE] = {3, 4, HPF_FLOAT, start_wave, propagate, summarise_wave},
             [WAVE_BY_ROWS] = {3, 4, HPF_FLOAT, start_wave, propagate_by_rows, summarise_wave},
             [PLATE] = {2, 1, HPF_DOUBLE, start_plate, conduct_in_plate, summarise_plate}};

void problem_open(problem *p, hpf_context *context, problem_kind kind, int size,
                  const char *distribution, bool periodic)
{
    const hpf_index r = KINDS[kind].reach;
    const hpf_bounds bounds[] = {{1, size}, {1, size}, {1, size}};
    const bool is_wave = kind == WAVE || kind == WAVE_BY_ROWS;
    hpf_array_options options = {0};
    hpf_map *map;

    *p = (problem){.kind = kind, .cells = pow(size, KINDS[kind].ndims)};
    for (int d = 0; d < KINDS[kind].ndims; d++)
        options.shadow[d] = (hpf_width){r, r};
    hpf_map_create(context, KINDS[kind].ndims, bounds, distribution, &map);
    for (int n = 0; n < 2; n++) {
        hpf_array_create(map, KINDS[kind].type, &options, &p->u[n]);
        hpf_array_set_boundary(p->u[n], HPF_EVERY_DIM, HPF_BOTH_SIDES,
                               &(hpf_boundary){.kind = periodic ? HPF_PERIODIC : HPF_CONSTANT});
    }
    if (is_wave)
        hpf_array_create(map, HPF_FLOAT, NULL, &p->courant2);
    for (int n = 0; n < 2; n++)
        if (!is_wave)
            p->step[n] =
                (hpf_loop){.kernel = KINDS[kind].sweep,
                           .use = {HPF_WRITES(p->u[!n]), HPF_READS_AT(p->u[n], "star(1)")}};
        else
            p->step[n] = (hpf_loop){.kernel = KINDS[kind].sweep,
                                    .use = {HPF_UPDATES(p->u[!n]), HPF_READS_AT(p->u[n], "star(4)"),
                                            HPF_READS(p->courant2)}};
    hpf_map_destroy(&map);
}

void problem_close(problem *p)
{
    hpf_array_destroy(&p->u[0]);
    hpf_array_destroy(&p->u[1]);
    hpf_array_destroy(&p->courant2);
}

void problem_start(problem *p)
{
    hpf_loop_run(
        &(hpf_loop){.kernel = KINDS[p->kind].start,
                    .use = {HPF_WRITES(p->u[0]), HPF_WRITES(p->u[1]), HPF_WRITES(p->courant2)}});
}

problem_summary problem_summarise(const problem *p)
{
    problem_summary summary;

    hpf_loop_run(&(hpf_loop){
        .kernel = KINDS[p->kind].summarise,
        .use = {HPF_READS(p->u[0])},
        .reduction = {{.data = &summary.checksum, .type = HPF_INT64, .op = HPF_SUM},
                      {.data = &summary.sum_of_squares, .type = HPF_DOUBLE, .op = HPF_SUM}}});
    return summary;
}
