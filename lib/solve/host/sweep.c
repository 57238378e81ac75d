#include "solve/host/host.h"

#include "kernel/clones.h"

#include <omp.h>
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

HPFS_INLINE void transpose_as(strided s, char *tile, hpf_index first, hpf_index end, bool load,
                              size_t size)
{
    enum { AT_ONCE = 4 };

    /* A few lines at a time, since many that are a power of two apart evict each other. */
    for (hpf_index base = 0; base < s.lanes; base += AT_ONCE) {
        const hpf_index last = hpfs_least(base + AT_ONCE, s.lanes);
        for (hpf_index k = first; k < end; k++)
            for (hpf_index lane = base; lane < last; lane++) {
                char *near = tile + k * SHORTEST_ROW + lane * (ptrdiff_t)size;
                char *far = s.lines + k * s.step + lane * s.apart;
                memcpy(load ? near : far, load ? far : near, size);
            }
    }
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

void hpfs_host_sweep(hpfs_backend *backend, const hpfs_sweep *s)
{
    const int along = s->x.ndims - 1;
    const hpfs_block rows = hpfs_block_slice(s->x, along, s->first, s->end - s->first);
    const hpf_index elements = hpfs_block_elements(&rows), size = hpfs_size(s->x.type);
    const hpf_index width = along > 0 ? s->x.count[0] : 1;
    const bool adjacent = width == 1 || (s->x.stride[0] == size && s->b.stride[0] == size);
    const int team = hpfs_host_team(backend, &rows);

    if (elements == 0)
        return;
    const hpf_index outer = elements / rows.count[along] / width;
    const hpf_index fitting =
        hpfs_least(GROUP_BYTES / rows.count[along], width * size * outer / team);
    const hpf_index row_bytes = adjacent ? hpfs_least(fitting, LONGEST_ROW) : 0;
    const hpf_index lanes =
        hpfs_most(hpfs_divide_up(row_bytes, SHORTEST_ROW), 1) * SHORTEST_ROW / size;
    const hpf_index in_row = hpfs_divide_up(width, lanes);
    const spread how = s->factors->shared           ? SHARED
                       : hpfs_is_complex(s->x.type) ? BY_COMPLEX
                                                    : BY_REAL;

#pragma omp parallel for num_threads(team) if (team > 1)
    for (hpf_index number = 0; number < outer * in_row; number++) {
        const hpf_index row = number / in_row, lane = number % in_row * lanes;
        const hpf_index line = row * width + lane, count = hpfs_least(lanes, width - lane);
        const unsigned inner = 1U | 1U << along;
        group g = {.factors = s->factors,
                   .how = how,
                   .line = how == SHARED ? 0 : line,
                   .reals = count * size / hpfs_real_size(s->x.type),
                   .x = s->x.data + hpfs_block_offset(&s->x, inner, row) + lane * s->x.stride[0],
                   .b = s->b.data + hpfs_block_offset(&s->b, inner, row) + lane * s->b.stride[0],
                   .x_step = s->x.stride[along],
                   .b_step = s->b.stride[along],
                   .ends_step = s->ends.stride[1]};
        if (s->ends.data) {
            g.left = s->ends.data + line * size;
            g.own = g.left + s->ends.stride[2];
        }
        if (!adjacent) {
            sweep_in_tiles(s, g, (strided){g.x, g.x_step, s->x.stride[0], size, count},
                           (strided){g.b, g.b_step, s->b.stride[0], size, count},
                           ((hpfs_host *)backend)->tiles +
                               (ptrdiff_t)omp_get_thread_num() * HPFS_SWEEP_TILE);
            continue;
        }
        if (s->down)
            sweep_group(s, &g, s->first, s->end, true);
        if (s->up)
            sweep_group(s, &g, s->first, s->end, false);
    }
}
