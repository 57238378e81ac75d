#include "solve/fft/passes.h"

#include <complex.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Mode `k` is twice the sum of `x[j] cos(pi (j + point) (k + mode) / (n + extra))`, or of the
 * sines. A point at an end of that half period counts once. The offsets are in halves. */
typedef struct {
    bool sine;
    int point, mode, extra;
    hpf_fft_kind inverse;
} symmetry;

static const symmetry symmetries[] = {
    [HPF_COSINE_1] = {false, 0, 0, -1, HPF_COSINE_1}, [HPF_SINE_1] = {true, 2, 2, 1, HPF_SINE_1},
    [HPF_COSINE_2] = {false, 1, 0, 0, HPF_COSINE_3},  [HPF_SINE_2] = {true, 1, 2, 0, HPF_SINE_3},
    [HPF_COSINE_3] = {false, 0, 1, 0, HPF_COSINE_2},  [HPF_SINE_3] = {true, 2, 1, 0, HPF_SINE_2},
    [HPF_COSINE_4] = {false, 1, 1, 0, HPF_COSINE_4},  [HPF_SINE_4] = {true, 1, 1, 0, HPF_SINE_4}};

static bool is_periodic(hpf_fft_kind kind)
{
    return kind == HPF_FOURIER || kind == HPF_HARTLEY;
}

double hpfs_kind_gain(hpf_fft_kind kind, hpf_index n)
{
    if (kind == HPF_NO_TRANSFORM)
        return 1;
    return (double)(is_periodic(kind) ? n : 2 * (n + symmetries[kind].extra));
}

double hpfs_kind_wavenumber(hpf_fft_kind kind, hpf_index n, hpf_index k)
{
    if (kind == HPF_NO_TRANSFORM)
        return 0;
    if (is_periodic(kind))
        return 2 * M_PI * (double)(2 * k > n ? k - n : k) / (double)n;
    return M_PI * (double)(2 * k + symmetries[kind].mode) / hpfs_kind_gain(kind, n);
}

/* exp(-i pi above / below) */
static double complex turn(hpf_index above, hpf_index below)
{
    return cexp(-I * (M_PI * (double)above / (double)below));
}

static hpfs_term term(hpf_index first, double complex a, hpf_index second, double complex b)
{
    return (hpfs_term){{first, second}, {{creal(a), cimag(a)}, {creal(b), cimag(b)}}};
}

static hpfs_term lone_term(hpf_index from, double complex by)
{
    return term(from, by, from, 0);
}

/* Any symmetry, as a DFT of the line and its mirror image. */
static void extend(hpfs_pass *pass, const symmetry *s, hpf_index n)
{
    const hpf_index half = n + s->extra, odd_point = s->point % 2, odd_mode = s->mode % 2;

    for (hpf_index j = 0; j < 2 * half; j++) {
        const hpf_index along = 2 * j + odd_point;
        const hpf_index at = along <= 2 * half ? along : along - 4 * half;
        const hpf_index from = (labs(at) - s->point) / 2;
        const double sign = s->sine && at < 0 ? -1 : 1;
        pass->before.term[j] = from < 0 || from >= n
                                   ? lone_term(0, 0)
                                   : lone_term(from, sign * turn(at * odd_mode, 4 * half));
    }
    for (hpf_index k = 0; k < n; k++) {
        const hpf_index from = k + s->mode / 2;
        pass->after.term[k] = lone_term(from, (s->sine ? I : 1) * turn(from * odd_point, 2 * half));
    }
}

/* Makhoul's way for the second kinds: the even points and then the odd ones backwards, in a DFT of
 * the line's own length. The third kinds are their transposes. A sine transform is the cosine's
 * with alternating signs, and its modes in reverse. */
static void interleave(hpfs_pass *pass, const symmetry *s, hpf_index n)
{
    for (hpf_index j = 0; j < n; j++) {
        const hpf_index point = 2 * j < n ? 2 * j : 2 * n - 1 - 2 * j, opposite = (n - j) % n;
        const hpf_index mode = s->sine ? n - 1 - j : j;
        const double sign = s->sine && point % 2 ? -1 : 1;
        if (s->point == 1) {
            pass->before.term[j] = lone_term(point, sign);
            pass->after.term[mode] = term(j, turn(j, 2 * n), opposite, turn(-j, 2 * n));
        } else {
            pass->before.term[j] = term(mode, turn(j, 2 * n), s->sine ? n - 1 - opposite : opposite,
                                        j > 0 ? turn(-opposite, 2 * n) : 0);
            pass->after.term[point] = lone_term(j, sign);
        }
    }
}

static void find_form(hpfs_product *product)
{
    product->form = product->term ? HPFS_PERMUTED : HPFS_AS_IS;
    for (hpf_index j = 0; product->term && j < product->count; j++) {
        const hpfs_term *t = &product->term[j];
        if (t->by[0][1] != 0 || t->by[1][0] != 0 || t->by[1][1] != 0)
            product->form = HPFS_MIXED;
    }
}

static hpf_status make_real_pass(hpfs_pass *pass, hpf_fft_kind kind, hpf_index n)
{
    hpf_status status = HPF_SUCCESS;

    pass->after.term = hpfs_allocate(n, sizeof(hpfs_term), &status);
    HPFS_PASS(status);
    if (kind == HPF_HARTLEY) {
        for (hpf_index k = 0; k < n; k++)
            pass->after.term[k] = term(k, (1 + I) / 2, (n - k) % n, (1 - I) / 2);
    } else {
        const symmetry *s = &symmetries[kind];
        const bool extends = s->point == s->mode;
        pass->length = pass->before.count = extends ? 2 * (n + s->extra) : n;
        pass->before.term = hpfs_allocate(pass->length, sizeof(hpfs_term), &status);
        HPFS_PASS(status);
        (extends ? extend : interleave)(pass, s, n);
    }
    find_form(&pass->before);
    find_form(&pass->after);
    return HPF_SUCCESS;
}

hpf_status hpfs_transforms_add(hpfs_transforms *both, int dim, hpf_fft_kind kind, hpf_index n,
                               bool halves)
{
    hpfs_pass *there = &both->forward.pass[both->forward.passes++], *back = both->backward.pass;

    memmove(back + 1, back, (size_t)both->backward.passes++ * sizeof *back);
    *there = *back = (hpfs_pass){.dim = dim, .length = n, .before.count = n, .after.count = n};
    if (kind != HPF_FOURIER) {
        HPFS_PASS(make_real_pass(there, kind, n));
        return make_real_pass(back, kind == HPF_HARTLEY ? kind : symmetries[kind].inverse, n);
    }
    there->dft = halves ? HPFS_REAL_TO_COMPLEX : HPFS_FORWARD;
    back->dft = halves ? HPFS_COMPLEX_TO_REAL : HPFS_BACKWARD;
    if (halves)
        there->after.count = back->before.count = n / 2 + 1;
    return HPF_SUCCESS;
}

hpf_status hpfs_transforms_plan(hpfs_transforms *both, hpfs_backend *backend, hpf_type type,
                                unsigned may_pair, bool estimate)
{
    hpfs_transform *const ways[] = {&both->forward, &both->backward};

    for (int way = 0; way < 2; way++) {
        ways[way]->single = hpfs_is_single(type);
        ways[way]->estimate = estimate;
        for (int d = 0; d < HPF_MAX_DIMS; d++)
            ways[way]->may_pair[d] = may_pair >> d & 1;
        HPFS_PASS(backend->plan(backend, ways[way]));
    }
    return HPF_SUCCESS;
}

void hpfs_transforms_free(hpfs_transforms *both, hpfs_backend *backend)
{
    hpfs_transform *const ways[] = {&both->forward, &both->backward};

    for (int way = 0; way < 2; way++) {
        if (ways[way]->state)
            backend->unplan(backend, ways[way]);
        for (int p = 0; p < ways[way]->passes; p++) {
            free(ways[way]->pass[p].before.term);
            free(ways[way]->pass[p].after.term);
        }
    }
}
