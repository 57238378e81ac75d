/* Sums, dot products and prefix sums. The values are small whole numbers, so all are exact. */
#include "src/operations/cases.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LANES = 32 };

static double value_at(hpf_index index)
{
    return (double)(scramble((uint64_t)index) % 7) - 3;
}

/* Plain memory and MPI. `y` is NULL for a sum. */
typedef struct {
    hpf_index count;
    double *x, *y, result;
} by_hand;

static by_hand by_hand_open(const settings *chosen, hpf_index count, bool two)
{
    const by_hand self = {count, bench_alloc((size_t)count * sizeof(double)),
                          two ? bench_alloc((size_t)count * sizeof(double)) : NULL, 0};

    for (hpf_index i = 0; i < count; i++)
        self.x[i] = value_at(count * hpf_context_rank(chosen->context) + i);
    if (two)
        memcpy(self.y, self.x, (size_t)count * sizeof(double));
    return self;
}

static void by_hand_close(const by_hand *self)
{
    free(self->x);
    free(self->y);
}

static inline double local_sum(const double x[], const double y[], hpf_index count)
{
    double lane[LANES] = {0}, sum = 0;
    hpf_index i = 0;

    for (; i + LANES <= count; i += LANES)
        for (int k = 0; k < LANES; k++)
            lane[k] += y ? x[i + k] * y[i + k] : x[i + k];
    for (; i < count; i++)
        sum += y ? x[i] * y[i] : x[i];
#pragma omp simd reduction(+ : sum)
    for (int k = 0; k < LANES; k++)
        sum += lane[k];
    return sum;
}

static void reduce_by_hand(void *state)
{
    by_hand *self = state;
    const double mine =
        self->y ? local_sum(self->x, self->y, self->count) : local_sum(self->x, NULL, self->count);

    MPI_Allreduce(&mine, &self->result, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
}

static hpf_array *filled_vector(const settings *chosen, hpf_type type, hpf_index each)
{
    hpf_array *vector = vector_create(chosen, type, each);
    const hpf_view view = hpf_array_view(vector);

    for (hpf_index i = 0; i < each; i++)
        if (type == HPF_FLOAT)
            ((float *)view.data)[i] = (float)value_at(view.first[0] + i);
        else
            ((double *)view.data)[i] = value_at(view.first[0] + i);
    return vector;
}

static void reduce(void *state)
{
    hpf_reduce(1, state);
}

/* A sum is also timed beside the memory's own loops. */
static void compare_reductions(const settings *chosen, const char *label, hpf_index each, bool dot)
{
    by_hand baseline = by_hand_open(chosen, each, dot);
    hpf_array *x = filled_vector(chosen, HPF_DOUBLE, each);
    hpf_array *y = dot ? filled_vector(chosen, HPF_DOUBLE, each) : NULL;
    double found[2] = {0};
    hpf_reduction plain = {&found[0], x, HPF_SUM, .dot = y};
    hpf_reduction reproducible = {&found[1], x, HPF_SUM, .dot = y, .reproducible = true};
    bench_program all[] = {{"library", reduce, .state = &plain},
                           {"reproducible", reduce, .state = &reproducible},
                           {"by_hand", reduce_by_hand, .state = &baseline}};

    if (dot) {
        bench_compare(label, 3, all, chosen->seconds);
    } else {
        const double bytes = (double)each * sizeof(double) * hpf_context_size(chosen->context);
        const double read = bench_compare_with_memory(label, 3, all, 2 * chosen->seconds).read;
        bench_figure(label, "share_of_read_bandwidth", bytes / all[0].median / read);
    }
    bench_check(found[0] == baseline.result && found[1] == baseline.result, label);
    bench_figure(label, "ratio_to_by_hand", all[2].median / all[0].median);
    bench_figure(label, "reproducible_cost", all[1].median / all[0].median);
    hpf_array_destroy(&x);
    hpf_array_destroy(&y);
    by_hand_close(&baseline);
}

static void compare_floats(const settings *chosen)
{
    hpf_array *x = filled_vector(chosen, HPF_FLOAT, 2 * (hpf_index)chosen->elements);
    float found[2] = {0, 1}, largest = 0;
    hpf_index where = 0;
    hpf_reduction asked[] = {
        {&found[0], x, .op = HPF_SUM},
        {&found[1], x, HPF_SUM, .reproducible = true},
        {&largest, x, HPF_MAX, .location = &where, .locate = HPF_LOCATE_FIRST}};
    bench_program all[] = {{"library", reduce, .state = &asked[0]},
                           {"reproducible", reduce, .state = &asked[1]},
                           {"maxloc", reduce, .state = &asked[2]}};

    bench_compare("float_sum", 3, all, chosen->seconds);
    bench_check(found[0] == found[1] && value_at(where - 1) == largest, "the reductions of floats");
    bench_figure("float_sum", "reproducible_cost", all[1].median / all[0].median);
    hpf_array_destroy(&x);
}

void compare_sums(const settings *chosen)
{
    compare_reductions(chosen, "sum", chosen->elements, false);
    compare_floats(chosen);
}

void compare_dots(const settings *chosen)
{
    const hpf_index lengths[] = {32, 7000, chosen->elements};
    char label[32];

    for (int n = 0; n < 3; n++) {
        snprintf(label, sizeof label, "dot.n%d", (int)lengths[n]);
        compare_reductions(chosen, label, lengths[n], true);
    }
}

static void scan_by_hand(void *state)
{
    const by_hand *self = state;
    double mine = 0, sum = 0;
    int rank = 0, ranks = 0;

    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    if (rank < ranks - 1)
        mine = local_sum(self->x, NULL, self->count);
    MPI_Exscan(&mine, &sum, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    double running = rank > 0 ? sum : 0;
    for (hpf_index i = 0; i < self->count; i++)
        self->y[i] = running += self->x[i];
}

static void scan(void *state)
{
    hpf_array *const *both = state;
    hpf_scan(both[0], NULL, both[1], NULL, 0, HPF_SUM, NULL);
}

void compare_scans(const settings *chosen)
{
    by_hand baseline = by_hand_open(chosen, chosen->elements, true);
    hpf_array *both[] = {vector_create(chosen, HPF_DOUBLE, baseline.count),
                         filled_vector(chosen, HPF_DOUBLE, baseline.count)};
    bench_program all[] = {{"library", scan, .state = both},
                           {"by_hand", scan_by_hand, .state = &baseline}};
    const double *found = hpf_array_view(both[0]).data;
    bool right = true;

    bench_compare("scan", 2, all, chosen->seconds);
    for (hpf_index i = 0; i < baseline.count; i++)
        right &= found[i] == baseline.y[i];
    bench_check(right, "the prefix sums");
    bench_figure("scan", "ratio_to_by_hand", all[1].median / all[0].median);
    by_hand_close(&baseline);
}
