/* Sorts of keys that are narrow, wide, real and skewed, and a grade. */
#include "src/operations/cases.h"

#include <math.h>

typedef struct {
    const char *label;
    hpf_type type; /* HPF_INT32 or HPF_DOUBLE */
    bool grades;
    double (*key)(uint64_t bits);
} kind;

static double narrow_key(uint64_t bits)
{
    return (double)(bits >> 45);
}

static double wide_key(uint64_t bits)
{
    return (int32_t)bits;
}

static double real_key(uint64_t bits)
{
    return ldexp((double)(bits >> 11), -53);
}

/* Nine in ten are one value. */
static double skewed_key(uint64_t bits)
{
    return (bits >> 32) % 10 ? 12345 : wide_key(bits);
}

typedef struct {
    const kind *of;
    hpf_array *keys, *result;
} sorting;

static void run(void *state)
{
    const sorting *self = state;
    (self->of->grades ? hpf_grade : hpf_sort)(self->result, NULL, self->keys, NULL, 0, NULL);
}

/* A result as a key, and what must ascend among equal keys. */
static void read_result(const kind *of, const hpf_view *view, hpf_index i, double pair[2])
{
    const bool real = of->type == HPF_DOUBLE && !of->grades;
    const double stored = real ? ((double *)view->data)[i] : ((int32_t *)view->data)[i];

    pair[0] = of->grades ? of->key(scramble((uint64_t)stored - 1)) : stored;
    pair[1] = of->grades ? stored : (double)(view->first[0] + i);
}

/* The results ascend, within and between the ranks, and have the checksum of the keys. */
static bool is_sorted(const sorting *self)
{
    const hpf_view view = hpf_array_view(self->result);
    double previous[2] = {-INFINITY, 0}, pair[2];
    uint64_t difference = 0;
    bool right = true;
    int rank = 0, ranks = 0;

    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    read_result(self->of, &view, view.count[0] - 1, pair);
    MPI_Sendrecv(pair, 2, MPI_DOUBLE, rank + 1 < ranks ? rank + 1 : MPI_PROC_NULL, 0, previous, 2,
                 MPI_DOUBLE, rank > 0 ? rank - 1 : MPI_PROC_NULL, 0, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
    for (hpf_index i = 0; i < view.count[0]; i++) {
        const double given = self->of->key(scramble((uint64_t)(view.first[0] + i)));
        read_result(self->of, &view, i, pair);
        right &= previous[0] < pair[0] || (previous[0] == pair[0] && previous[1] < pair[1]);
        difference += scramble((uint64_t)llround(pair[0] * 0x1p30)) -
                      scramble((uint64_t)llround(given * 0x1p30));
        previous[0] = pair[0], previous[1] = pair[1];
    }
    MPI_Allreduce(MPI_IN_PLACE, &difference, 1, MPI_UINT64_T, MPI_SUM, MPI_COMM_WORLD);
    return right && difference == 0;
}

void compare_sorts(const settings *chosen)
{
    static const kind kinds[] = {
        {"sort.narrow", HPF_INT32, false, narrow_key}, {"sort.wide", HPF_INT32, false, wide_key},
        {"sort.skewed", HPF_INT32, false, skewed_key}, {"sort.real", HPF_DOUBLE, false, real_key},
        {"grade.narrow", HPF_INT32, true, narrow_key}, {"grade.real", HPF_DOUBLE, true, real_key}};
    const int ranks = hpf_context_size(chosen->context);
    const hpf_index each = chosen->keys < ranks ? 1 : chosen->keys / ranks;

    for (const kind *of = kinds; of < kinds + sizeof kinds / sizeof *kinds; of++) {
        sorting self = {of, vector_create(chosen, of->type, each),
                        vector_create(chosen, of->grades ? HPF_INT32 : of->type, each)};
        bench_program library = {"library", run, .state = &self};
        const hpf_view view = hpf_array_view(self.keys);
        for (hpf_index i = 0; i < each; i++) {
            const double key = of->key(scramble((uint64_t)(view.first[0] + i)));
            if (of->type == HPF_DOUBLE)
                ((double *)view.data)[i] = key;
            else
                ((int32_t *)view.data)[i] = (int32_t)key;
        }
        bench_compare(of->label, 1, &library, chosen->seconds / 2);
        bench_check(is_sorted(&self), of->label);
        bench_figure(of->label, "million_keys_per_second",
                     (double)(each * ranks) / library.median / 1e6);
        hpf_array_destroy(&self.keys);
        hpf_array_destroy(&self.result);
    }
}
