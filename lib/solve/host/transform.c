/* FFTW is fastest on one contiguous line in the first cache, out of place. So it is planned for
 * that alone, on our own memory, and strided lines are brought to it a tile at a time. */
#include "solve/host/host.h"

#include "kernel/clones.h"

#include <fftw3.h>
#include <omp.h>
#include <stdlib.h>
#include <string.h>

/* A tile takes this much of each row that its lines cross, unless it would outgrow LARGEST_TILE. */
enum { TILE_BYTES = 64, LARGEST_TILE = 4 << 20, CACHE_LINE = 64 };
/* How far prefetching runs ahead: in lines that are contiguous, and in points of those that are
 * not. */
enum { LINES_AHEAD = 1, POINTS_AHEAD = 32 };
/* Several passes run on one slice of about this size, before any goes on to the next. */
enum { SLICE_BYTES = 64 << 10 };

/* In bytes: from one point to the next, one line to the next, and a real part to its imaginary one.
 * The last is 0 for a real line that has no partner. */
typedef struct {
    char *data;
    ptrdiff_t step, apart, imaginary;
} lines;

typedef struct {
    void (*multiply)(const lines *to, const lines *from, const hpfs_product *product, int lanes);
    void (*copy_reals)(const lines *to, const lines *from, const hpfs_product *product, int lanes);
    void *(*plan)(const hpfs_pass *pass, void *out, void *in, unsigned flags);
    void (*execute)(void *plan, hpfs_dft dft, void *out, void *in);
    void (*destroy)(void *plan);
    bool (*is_aligned)(void *line);
} precision;

#define REAL float
#define TYPED(name) name##_float
#define FFTW(name) fftwf_##name
#include "solve/host/tiles.inc"
#define REAL double
#define TYPED(name) name##_double
#define FFTW(name) fftw_##name
#include "solve/host/tiles.inc"

typedef struct {
    const precision *calls;
    void *plan[HPF_MAX_DIMS];
    int lanes;
    ptrdiff_t pitch; /* of a tile's rows, of which it has one more than lanes */
    char *tiles;     /* one for each thread */
} state;

hpf_status hpfs_host_plan(hpfs_backend *backend, hpfs_transform *transform)
{
    const ptrdiff_t size = transform->single ? 8 : 16;
    hpf_status status = HPF_SUCCESS;
    state *s = transform->state = hpfs_allocate(1, sizeof *s, &status);
    hpf_index longest = 1;

    HPFS_PASS(status);
    for (int p = 0; p < transform->passes; p++)
        longest = hpfs_most(longest, transform->pass[p].length);
    s->calls = transform->single ? &calls_float : &calls_double;
    /* An odd number of cache lines spreads the rows over the cache's sets. */
    s->pitch = (hpfs_divide_up(longest * size, CACHE_LINE) | 1) * CACHE_LINE;
    s->lanes = (int)hpfs_most(hpfs_least(TILE_BYTES / size, LARGEST_TILE / s->pitch), 1);
    s->tiles = hpfs_allocate((hpf_index)((hpfs_host *)backend)->threads * (s->lanes + 1),
                             (size_t)s->pitch, &status);
    for (int p = 0; status == HPF_SUCCESS && p < transform->passes; p++) {
#pragma omp critical(hpfs_fftw_planner)
        s->plan[p] = s->calls->plan(&transform->pass[p], s->tiles, s->tiles + s->pitch,
                                    transform->estimate ? FFTW_ESTIMATE : FFTW_MEASURE);
        if (!s->plan[p])
            status = HPFS_FAIL(HPF_ERR_UNSUPPORTED, "FFTW has no plan for %lld points",
                               (long long)transform->pass[p].length);
    }
    return status;
}

void hpfs_host_unplan(hpfs_backend *backend, hpfs_transform *transform)
{
    state *s = transform->state;

    (void)backend;
#pragma omp critical(hpfs_fftw_planner)
    for (int p = 0; p < transform->passes && s->plan[p]; p++)
        s->calls->destroy(s->plan[p]);
    free(s->tiles);
    free(s);
}

/* A pass at work on one thread. */
typedef struct {
    const state *state;
    const hpfs_pass *pass;
    void *plan;
    char *tile;
    ptrdiff_t real, from_size, to_size; /* of a point in a row */
    bool expendable;                    /* the source may be destroyed */
    bool is_first;                      /* and so the source is not in the cache yet */
} worker;

static void prefetch(const char *line, ptrdiff_t bytes)
{
    for (ptrdiff_t at = 0; at < bytes; at += CACHE_LINE)
        __builtin_prefetch(line + at, 0, 2);
}

/* Whether FFTW can have these lines where they are. */
static bool are_rows(const worker *w, const lines *given, const hpfs_product *product,
                     ptrdiff_t size)
{
    return product->form == HPFS_AS_IS && given->step == size &&
           given->imaginary == (size > w->real ? w->real : 0) &&
           w->state->calls->is_aligned(given->data) &&
           w->state->calls->is_aligned(given->data + given->apart);
}

static void copy_lines(const worker *w, const lines *to, const lines *from,
                       const hpfs_product *product, ptrdiff_t size, int lanes)
{
    const bool is_real = size == w->real;

    if (product->form == HPFS_AS_IS && to->step == size && from->step == size &&
        (is_real || to->imaginary == from->imaginary))
        for (int lane = 0; lane < lanes; lane++)
            memcpy(to->data + lane * to->apart, from->data + lane * from->apart,
                   (size_t)(product->count * size));
    else
        (is_real ? w->state->calls->copy_reals : w->state->calls->multiply)(to, from, product,
                                                                            lanes);
}

/* In the tile, each row is transformed into the one before it. */
static void run_tile(const worker *w, lines to, lines from, int lanes)
{
    const hpfs_pass *pass = w->pass;
    const ptrdiff_t pitch = w->state->pitch;
    const bool reads_directly = are_rows(w, &from, &pass->before, w->from_size) &&
                                (w->expendable || pass->dft != HPFS_COMPLEX_TO_REAL);
    const bool stores_directly = are_rows(w, &to, &pass->after, w->to_size) && to.data != from.data;
    const lines in = reads_directly ? from : (lines){w->tile + pitch, w->from_size, pitch, w->real};
    const lines out = stores_directly ? to : (lines){w->tile, w->to_size, pitch, w->real};

    if (!reads_directly)
        copy_lines(w, &in, &from, &pass->before, w->from_size, lanes);
    for (int lane = 0; lane < lanes; lane++) {
        if (w->is_first && from.step == w->from_size)
            prefetch(from.data + (lane + (reads_directly ? LINES_AHEAD : lanes)) * from.apart,
                     pass->before.count * w->from_size);
        else if (stores_directly)
            prefetch(to.data + (lane + LINES_AHEAD) * to.apart, pass->after.count * w->to_size);
        w->state->calls->execute(w->plan, pass->dft, out.data + lane * out.apart,
                                 in.data + lane * in.apart);
    }
    if (!stores_directly)
        copy_lines(w, &to, &out, &pass->after, w->to_size, lanes);
}

static lines lines_of(const hpfs_block *block, int dim, int across, bool paired)
{
    const ptrdiff_t apart = across < 0 ? 0 : block->stride[across];
    lines made = {block->data, block->stride[dim], paired ? 2 * apart : apart, paired ? apart : 0};

    if (hpfs_is_complex(block->type))
        made.imaginary = hpfs_real_size(block->type);
    return made;
}

static lines from_lane(lines all, ptrdiff_t offset, hpf_index lane)
{
    all.data += offset + lane * all.apart;
    return all;
}

static void run_pass(const hpfs_transform *transform, int p, const hpfs_block *to,
                     const hpfs_block *from, bool expendable, bool is_first, int thread, int part,
                     int parts)
{
    const state *s = transform->state;
    const hpfs_pass *pass = &transform->pass[p];
    const ptrdiff_t real = hpfs_real_size(to->type);
    const worker w = {s,
                      pass,
                      s->plan[p],
                      s->tiles + (ptrdiff_t)thread * (s->lanes + 1) * s->pitch,
                      real,
                      pass->dft == HPFS_REAL_TO_COMPLEX ? real : 2 * real,
                      pass->dft == HPFS_COMPLEX_TO_REAL ? real : 2 * real,
                      expendable,
                      is_first};
    const unsigned along = 1U << pass->dim;
    const int across =
        hpfs_block_fastest(hpfs_block_fastest(from, 0) == pass->dim ? to : from, along);
    const unsigned inner = along | (across < 0 ? 0 : 1U << across);
    const hpf_index width = across < 0 ? 1 : from->count[across];
    const bool paired = !hpfs_is_complex(from->type) && !hpfs_is_complex(to->type) && across >= 0 &&
                        transform->may_pair[across];
    const lines in = lines_of(from, pass->dim, across, paired);
    const lines out = lines_of(to, pass->dim, across, paired);
    /* With an odd number, the last line has no partner, and a tile to itself. */
    const hpf_index lanes = paired ? width / 2 : width, full = hpfs_divide_up(lanes, s->lanes);
    const hpf_index in_row = full + (paired ? width % 2 : 0);
    const hpf_index tiles = hpfs_block_elements(from) / from->count[pass->dim] / width * in_row;

    for (hpf_index t = tiles * part / parts; t < tiles * (part + 1) / parts; t++) {
        const hpf_index row = t / in_row, lane = hpfs_least(t % in_row * s->lanes, lanes);
        lines source = from_lane(in, hpfs_block_offset(from, inner, row), lane);
        lines target = from_lane(out, hpfs_block_offset(to, inner, row), lane);
        if (lane == lanes)
            source.imaginary = target.imaginary = 0;
        run_tile(&w, target, source, (int)hpfs_most(hpfs_least(s->lanes, lanes - lane), 1));
    }
}

/* Step -1 is the filter, and the others are the passes. */
typedef struct {
    const hpfs_transform *transform;
    hpfs_block to, between, from;
    hpfs_filter filter;
    int first;
} job;

static void run_step(const job *j, int step, int thread, int part, int parts)
{
    const hpfs_block *from = step == j->first ? &j->from : &j->between;
    const hpfs_block *to = step == j->transform->passes - 1 ? &j->to : &j->between;

    if (hpfs_block_elements(from) == 0)
        return;
    if (step < 0)
        hpfs_host_filter(to, from, &j->filter, false, part, parts);
    else
        run_pass(j->transform, step, to, from, from->data == j->between.data, step == j->first,
                 thread, part, parts);
}

static job slice_of(job j, int dim, hpf_index first, hpf_index count)
{
    j.to = hpfs_block_slice(j.to, dim, first, count);
    j.between = hpfs_block_slice(j.between, dim, first, count);
    j.from = hpfs_block_slice(j.from, dim, first, count);
    if (j.filter.factor[dim])
        j.filter.factor[dim] += first * j.filter.step[dim];
    return j;
}

/* The slowest dimension that is not in the set of bits, nor the fastest of all; or -1. */
static int dim_to_slice(const hpfs_block *block, unsigned used)
{
    const int fastest = hpfs_block_fastest(block, 0);
    int slowest = -1;

    used |= fastest < 0 ? 0 : 1U << fastest;
    for (int d = hpfs_block_fastest(block, used); d >= 0; d = hpfs_block_fastest(block, used)) {
        slowest = d;
        used |= 1U << d;
    }
    return slowest;
}

/* Threads take slices if there are enough, and otherwise share each step. */
static void run_steps(const job *j, int first, int end, int dim, int team)
{
    const hpf_index extent = dim < 0 ? 1 : j->to.count[dim];
    const hpf_index bytes = hpfs_block_elements(&j->to) * hpfs_size(j->to.type) / extent;
    const hpf_index thickness = hpfs_divide_up(SLICE_BYTES, bytes);
    const hpf_index slices = hpfs_divide_up(extent, thickness);

    if (dim >= 0 && (slices % team == 0 || slices >= 4 * (hpf_index)team)) {
#pragma omp parallel for num_threads(team) if (team > 1)
        for (hpf_index number = 0; number < slices; number++) {
            const job slice = slice_of(*j, dim, number * thickness, thickness);
            for (int step = first; step < end; step++)
                run_step(&slice, step, omp_get_thread_num(), 0, 1);
        }
        return;
    }
    for (int step = first; step < end; step++) {
#pragma omp parallel for num_threads(team) if (team > 1)
        for (int part = 0; part < team; part++)
            run_step(j, step, part, part, team);
    }
}

void hpfs_host_transform(hpfs_backend *backend, hpfs_transform *transform, const hpfs_block *to,
                         const hpfs_block *between, const hpfs_block *from,
                         const hpfs_filter *filter)
{
    const job j = {transform,
                   *to,
                   *between,
                   *from,
                   filter ? *filter : (hpfs_filter){.scale = 1},
                   filter || transform->passes == 0 ? -1 : 0};

    if (hpfs_block_elements(to) == 0)
        return;
    for (int first = j.first, end = first; first < transform->passes; first = end) {
        unsigned used = 0;
        for (; end < transform->passes; end++) {
            const unsigned more = used | (end < 0 ? 0 : 1U << transform->pass[end].dim);
            if (end > first && dim_to_slice(between, more) < 0)
                break;
            used = more;
        }
        run_steps(&j, first, end, dim_to_slice(between, used), hpfs_host_team(backend, to));
    }
}
