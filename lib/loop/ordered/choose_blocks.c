/* Chooses the blocks of an ordered loop from a model, never from timings: every rank must choose
 * alike, and the bits of a sum depend on the blocks.
 *
 * With s stages after the first, work w for each stage, and n blocks that each cost c to start, a
 * pipeline takes (n + s)(w/n + c), which is least at n = sqrt(s w / c). */
#include "loop/ordered/blocks.h"

#include <math.h>

/* In nanoseconds: handing a block on, and starting a row where the prefetcher has not been. */
enum { BLOCK_COST = 1000, ROW_COST = 60 };
/* An iteration is taken to cost a nanosecond for so many bytes of its cells. */
enum { BYTES_PER_NANOSECOND = 8 };
/* A GPU is faster, but a block takes launches and waits, and as long as its longest line. */
enum { DEVICE_BYTES_PER_NANOSECOND = 1000, DEVICE_BLOCK_COST = 100000 };
/* What a core's own cache holds of a block on its way there and back. */
enum { CACHED_BYTES = 256 << 10 };
/* The least that vector loops pay on: bytes of a row, and lines that run side by side. */
enum { SHORTEST_ROW = 512, FEWEST_LINES = 16 };

typedef struct {
    const hpfi_declaration *declaration;
    const hpfi_dependences *dependences;
    hpfi_blocking blocking;
    hpf_index count[HPF_MAX_DIMS]; /* of an even share */
    double iterations, bytes;      /* of such a share; of the cells of one iteration */
    size_t widest;                 /* element */
    unsigned independent;
    int fastest, threads;
    bool on_device;
} chooser;

static void measure(chooser *c)
{
    const hpfi_declaration *declaration = c->declaration;

    c->iterations = 1;
    c->widest = 1;
    for (int d = 0; d < declaration->ndims; d++) {
        const hpfi_dim *dim = &declaration->home->dim[d];
        const hpf_index count = declaration->section[d].count;
        c->count[d] = hpfi_max(hpfi_min(count, hpfi_ceil_div(dim->extent, dim->parts)), 1);
        c->iterations *= (double)c->count[d];
    }
    for (int u = 0; u < declaration->uses; u++) {
        const hpfi_declared_use *use = &declaration->use[u];
        const hpf_array *array = declaration->array[u];
        double bytes = (double)array->element.size;
        if (!use->shifts || !hpfi_use_is_first(declaration, u))
            continue;
        for (int d = 0; d < array->map->ndims; d++)
            if (use->follows[d] < 0 && array->map->dim[d].parts == 1)
                bytes *= (double)array->map->dim[d].extent;
        c->bytes += bytes;
        c->widest = array->element.size > c->widest ? array->element.size : c->widest;
    }
    c->bytes = fmax(c->bytes, sizeof(double));
}

static void set_nest(chooser *c)
{
    const hpfi_declaration *declaration = c->declaration;
    int level = 0;

    for (int ordered = 0; ordered < 2; ordered++)
        for (int position = declaration->ndims; position-- > 0;) {
            const int d = declaration->by_speed[position];
            if (!declaration->order[d] == !ordered)
                c->blocking.nest[level++] = d;
        }
    for (int d = 0; d < declaration->ndims; d++) {
        const unsigned bound = c->dependences->crossed | c->dependences->uncut;
        c->blocking.order[d] = declaration->order[d];
        c->blocking.extent[d] = c->dependences->thin >> d & 1 ? 1 : HPFI_FAR;
        c->independent |= (unsigned)(!declaration->order[d] && !(bound >> d & 1)) << d;
    }
}

/* The shortest that blocks should be along a dimension, for one thread. */
static hpf_index shortest(const chooser *c, int d)
{
    const hpfi_declaration *declaration = c->declaration;

    if (d == c->fastest)
        return hpfi_ceil_div(SHORTEST_ROW, (hpf_index)c->widest);
    if (declaration->order[c->fastest] && !declaration->order[d] && d == declaration->by_speed[1])
        return hpfi_ceil_div(FEWEST_LINES * (hpf_index)sizeof(double), (hpf_index)c->widest);
    return 1;
}

/* The slowest of a set of dimensions that is long enough for so many parts, or else the longest;
 * -1 if none has two iterations. */
static int best_of(const chooser *c, unsigned set, hpf_index parts)
{
    int best = -1;

    for (int position = c->declaration->ndims; position-- > 0;) {
        const int d = c->declaration->by_speed[position];
        if (!(set >> d & 1) || c->count[d] < 2)
            continue;
        if (c->count[d] >= parts * shortest(c, d))
            return d;
        if (best < 0 || c->count[d] > c->count[best])
            best = d;
    }
    return best;
}

static unsigned dimensions_where(const chooser *c, bool ordered, bool distributed)
{
    const hpfi_declaration *declaration = c->declaration;
    unsigned set = 0;

    for (int d = 0; d < declaration->ndims; d++)
        set |= (unsigned)((declaration->order[d] != 0) == ordered &&
                          (declaration->home->dim[d].parts > 1) == distributed)
               << d;
    return set & ~c->dependences->uncut & ~c->dependences->thin;
}

/* The dimensions whose blocks fill the pipeline. Blocks along a distributed ordered dimension do
 * nothing for the ranks along it, so those come last, even after skewed ones. */
static unsigned dimensions_to_block(const chooser *c)
{
    unsigned free = c->independent;

    for (int d = 0; d < c->declaration->ndims; d++)
        if (!c->declaration->home->dim[d].contiguous || c->count[d] < 2)
            free &= ~(1U << d);
    if (free)
        return free;
    int d = best_of(c, dimensions_where(c, true, false), 2);
    const unsigned distributed = dimensions_where(c, true, true);
    unsigned skewable = 0;
    /* Each layer of a skewed block is a box of its own, which would leave a GPU idle. */
    for (int e = 0; !c->on_device && e < c->declaration->ndims; e++)
        skewable |= (unsigned)(c->dependences->skew[e] > 0) << e;
    if (d < 0)
        d = best_of(c, skewable, 2);
    if (d < 0 && (distributed & (distributed - 1)))
        d = best_of(c, distributed, 2);
    return d < 0 ? 0 : 1U << d;
}

static void choose_threading(chooser *c, unsigned blocked)
{
    const hpfi_dependences *dependences = c->dependences;
    const unsigned ordered = dimensions_where(c, true, false) | dimensions_where(c, true, true);
    const unsigned free = dimensions_where(c, false, false) | dimensions_where(c, false, true);
    const unsigned candidates[] = {[HPFI_THREADS_APART] = c->independent,
                                   [HPFI_THREADS_IN_STEP] = free & ~c->independent,
                                   [HPFI_THREADS_PIPELINED] =
                                       ordered & ~dependences->opposed & ~blocked};

    for (hpfi_threading way = HPFI_THREADS_APART; way <= HPFI_THREADS_PIPELINED; way++) {
        const int d = best_of(c, candidates[way], c->threads);
        if (d >= 0) {
            c->blocking.threading = way;
            c->blocking.thread_dim = d;
            return;
        }
    }
}

static double stages_after_first(const chooser *c)
{
    double stages = c->blocking.threading == HPFI_THREADS_PIPELINED ? c->threads - 1 : 0;

    for (int d = 0; d < c->declaration->ndims; d++)
        if (c->declaration->order[d] && c->dependences->crossed >> d & 1)
            stages += c->declaration->home->dim[d].parts - 1;
    return stages;
}

static double blocks_wanted(const chooser *c, unsigned blocked)
{
    if (c->on_device)
        return sqrt(stages_after_first(c) * c->iterations * c->bytes / DEVICE_BYTES_PER_NANOSECOND /
                    DEVICE_BLOCK_COST);
    const double work = c->iterations * c->bytes / BYTES_PER_NANOSECOND;
    const double rows =
        blocked == 1U << c->fastest ? c->iterations / (double)c->count[c->fastest] : 0;
    const double to_fill =
        sqrt(stages_after_first(c) * work / (BLOCK_COST * c->threads + ROW_COST * rows));
    const double to_cache = c->iterations * c->bytes / CACHED_BYTES / c->threads;

    return c->declaration->returns && blocked & c->independent ? fmax(to_fill, to_cache) : to_fill;
}

/* Cut the slowest dimensions first, so that rows stay long. */
static void cut(chooser *c, unsigned blocked, double wanted)
{
    for (int position = c->declaration->ndims; position-- > 0 && wanted > 1;) {
        const int d = c->declaration->by_speed[position];
        const bool shared =
            c->blocking.threading != HPFI_THREADS_NONE && c->blocking.thread_dim == d;
        const hpf_index unit = shortest(c, d) * (shared ? c->threads : 1);
        if (!(blocked >> d & 1))
            continue;
        const hpf_index extent = hpfi_round_up((hpf_index)ceil((double)c->count[d] / wanted), unit);
        if (extent >= c->count[d])
            continue;
        c->blocking.extent[d] = extent;
        c->blocking.skew = c->dependences->skew[d];
        c->blocking.skewed = d;
        c->blocking.skewed_by = c->dependences->outermost;
        /* A further cut shortens the rows, so is made only where the blocks are far too large. */
        wanted /= (double)hpfi_ceil_div(c->count[d], extent);
        if (wanted < 4)
            return;
    }
}

hpfi_blocking hpfi_blocking_choose(const hpfi_declaration *declaration,
                                   const hpfi_dependences *dependences, int threads)
{
    chooser c = {.declaration = declaration,
                 .dependences = dependences,
                 .blocking = {.ndims = declaration->ndims},
                 .fastest = declaration->by_speed[0],
                 .threads = threads,
                 .on_device = hpfi_declaration_device(declaration) != NULL};

    measure(&c);
    set_nest(&c);
    const unsigned blocked = dimensions_to_block(&c);
    if (!c.on_device)
        choose_threading(&c, blocked);
    cut(&c, blocked, blocks_wanted(&c, blocked));
    c.blocking.interleaved = declaration->returns && !dependences->opposed;
    for (int d = 0; d < declaration->ndims; d++)
        c.blocking.interleaved &= !declaration->order[d] || c.blocking.extent[d] == HPFI_FAR;
    c.blocking.interleaved &= c.blocking.threading != HPFI_THREADS_PIPELINED;
    return c.blocking;
}
