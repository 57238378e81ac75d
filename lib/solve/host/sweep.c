#include "solve/host/host.h"

#include "kernel/clones.h"

#include <stdlib.h>
#include <string.h>

/* A group of lines is cut to stay in the second cache between its two sweeps, but not below
 * SHORTEST_ROW. Lines that are not adjacent are brought into a tile of rows of that length. */
enum { GROUP_BYTES = 256 << 10, SHORTEST_ROW = 256, LONGEST_ROW = 4 << 10 };

/* What one entry of a table serves. */
typedef enum { SHARED, BY_REAL, BY_COMPLEX } spread;

typedef struct {
    const hpfs_factors *factors;
    spread how;
    hpf_index line, reals; /* the first in the tables, and the length of a row */
    char *x, *b, *left, *own;
    ptrdiff_t x_step, b_step, ends_step;
} group;

#define REAL float
#define TYPED(name) name##_float
#include "solve/host/sweep.inc"
#define REAL double
#define TYPED(name) name##_double
#include "solve/host/sweep.inc"

static void sweep_group(const hpfs_sweep *s, const group *g, hpf_index first, hpf_index end,
                        bool down)
{
    (hpfs_is_single(s->x.type) ? sweep_float : sweep_double)(g, first, end, down);
}

/* Some rows of lines that are `apart`, to a tile's or from them. */
typedef struct {
    char *lines;
    ptrdiff_t step, apart, size;
    hpf_index lanes;
} strided;

HPFS_INLINE void transpose_lines(strided s, char *tile, hpf_index first, hpf_index end, bool load,
                                 size_t size, int lanes)
{
    for (hpf_index k = first; k < end; k++) {
#pragma GCC unroll 4
        for (int lane = 0; lane < lanes; lane++) {
            char *near = tile + k * SHORTEST_ROW + lane * (ptrdiff_t)size;
            char *far = s.lines + k * s.step + lane * s.apart;
            memcpy(load ? near : far, load ? far : near, size);
        }
        /* The lines that come next, in turn. */
        __builtin_prefetch(s.lines + k * s.step + (lanes + (k & (lanes - 1))) * s.apart);
    }
}

/* A few lines at a time, since many that are a power of two apart evict each other. */
HPFS_INLINE void transpose_as(strided s, char *tile, hpf_index first, hpf_index end, bool load,
                              size_t size)
{
    enum { AT_ONCE = 4 };

    for (; s.lanes >= AT_ONCE;
         s.lanes -= AT_ONCE, s.lines += AT_ONCE * s.apart, tile += AT_ONCE * size)
        transpose_lines(s, tile, first, end, load, size, AT_ONCE);
    for (; s.lanes > 0; s.lanes--, s.lines += s.apart, tile += size)
        transpose_lines(s, tile, first, end, load, size, 1);
}

HPFS_INLINE void transpose(strided s, char *tile, hpf_index first, hpf_index end, bool load)
{
    if (s.size == 4)
        transpose_as(s, tile, first, end, load, 4);
    else if (s.size == 8)
        transpose_as(s, tile, first, end, load, 8);
    else
        transpose_as(s, tile, first, end, load, 16);
}

/* The tile holds a stretch of rows, and on either side of it those that its ends depend on. */
static void sweep_in_tiles(const hpfs_sweep *s, group g, strided x, strided b, char *tile)
{
    const hpf_index width = s->factors->width, rows = s->factors->rows;
    const hpf_index length = HPFS_SWEEP_TILE / SHORTEST_ROW - 2 * width;
    const hpf_index stretches = hpfs_divide_up(s->end - s->first, length);

    g.x_step = g.b_step = SHORTEST_ROW;
    for (hpf_index i = 0; s->down && i < stretches; i++) {
        const hpf_index first = s->first + i * length, end = hpfs_least(first + length, s->end);
        g.x = g.b = tile - (first - width) * SHORTEST_ROW;
        transpose(x, g.x, hpfs_most(first - width, 0), first, true);
        transpose(b, g.x, first, end, true);
        sweep_group(s, &g, first, end, true);
        if (!s->up || i < stretches - 1)
            transpose(x, g.x, first, end, false);
    }
    for (hpf_index i = stretches - 1; s->up && i >= 0; i--) {
        const hpf_index first = s->first + i * length, end = hpfs_least(first + length, s->end);
        g.x = tile - (first - width) * SHORTEST_ROW;
        if (!s->down || i < stretches - 1)
            transpose(x, g.x, first, hpfs_least(end + width, rows), true);
        sweep_group(s, &g, first, end, false);
        transpose(x, g.x, first, end, false);
    }
}

/* The lines are cut into groups of `lanes` along their first dimension, of `width`. */
typedef struct {
    hpf_index width, lanes, in_row, count;
    bool adjacent;
} grouping;

static grouping group_lines(const hpfs_sweep *s, int team)
{
    const int along = s->x.ndims - 1;
    const hpf_index size = hpfs_size(s->x.type),
                    lines = hpfs_block_elements(&s->x) / s->x.count[along];
    const hpf_index width = along > 0 ? s->x.count[0] : 1;
    const bool adjacent = width == 1 || (s->x.stride[0] == size && s->b.stride[0] == size);
    const hpf_index fitting = s->down && s->up ? GROUP_BYTES / s->x.count[along] : LONGEST_ROW;
    const hpf_index bytes =
        adjacent ? hpfs_least(hpfs_least(fitting, LONGEST_ROW), lines * size / team) : 0;
    const hpf_index lanes = hpfs_most(hpfs_divide_up(bytes, SHORTEST_ROW), 1) * SHORTEST_ROW / size;
    const hpf_index in_row = hpfs_divide_up(width, lanes);

    return (grouping){width, lanes, in_row, lines / width * in_row, adjacent};
}

static void run_group(const hpfs_sweep *s, const grouping *groups, hpf_index number, char *tile)
{
    const int along = s->x.ndims - 1;
    const unsigned inner = 1U | 1U << along;
    const hpf_index size = hpfs_size(s->x.type);
    const hpf_index row = number / groups->in_row, lane = number % groups->in_row * groups->lanes;
    const hpf_index line = row * groups->width + lane,
                    count = hpfs_least(groups->lanes, groups->width - lane);
    group g = {.factors = s->factors,
               .how = s->factors->shared           ? SHARED
                      : hpfs_is_complex(s->x.type) ? BY_COMPLEX
                                                   : BY_REAL,
               .line = s->factors->shared ? 0 : line,
               .reals = hpfs_is_complex(s->x.type) ? 2 * count : count,
               .x = s->x.data + hpfs_block_offset(&s->x, inner, row) + lane * s->x.stride[0],
               .b = s->b.data + hpfs_block_offset(&s->b, inner, row) + lane * s->b.stride[0],
               .x_step = s->x.stride[along],
               .b_step = s->b.stride[along],
               .ends_step = s->ends.stride[1]};

    if (s->ends.data) {
        g.left = s->ends.data + line * size;
        g.own = g.left + s->ends.stride[2];
    }
    if (!groups->adjacent) {
        sweep_in_tiles(s, g, (strided){g.x, g.x_step, s->x.stride[0], size, count},
                       (strided){g.b, g.b_step, s->b.stride[0], size, count}, tile);
        return;
    }
    if (s->down)
        sweep_group(s, &g, s->first, s->end, true);
    if (s->up)
        sweep_group(s, &g, s->first, s->end, false);
}

void hpfs_host_sweep(hpfs_backend *backend, const hpfs_sweep *s)
{
    const int along = s->x.ndims - 1;
    const hpf_index rows = s->end - s->first;
    const hpfs_block swept = hpfs_block_slice(s->x, along, s->first, rows);
    const int team = hpfs_host_team(backend, &swept);

    if (hpfs_block_elements(&swept) == 0)
        return;
    const grouping groups = group_lines(s, team);
    /* A lone sweep has nothing to keep in the cache, so it takes the planes in their order in
     * memory. */
    const bool by_planes = s->down != s->up && groups.adjacent && along > 1 &&
                           labs(s->x.stride[along]) > labs(s->x.stride[along - 1]);
    const hpf_index at_once = by_planes ? 1 : rows;

#pragma omp parallel for num_threads(team) if (team > 1)
    for (int part = 0; part < team; part++) {
        char *tile = ((hpfs_host *)backend)->tiles + (ptrdiff_t)part * HPFS_SWEEP_TILE;
        hpfs_sweep some = *s;
        for (hpf_index done = 0; done < rows; done += at_once) {
            some.first = s->down ? s->first + done : s->end - done - at_once;
            some.end = some.first + at_once;
            for (hpf_index number = groups.count * part / team;
                 number < groups.count * (part + 1) / team; number++)
                run_group(&some, &groups, number, tile);
        }
    }
}
