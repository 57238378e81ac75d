#include "solve/host/host.h"

#include "kernel/clones.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { BYTES_PER_THREAD = 32 << 10, HUGE_PAGE = 2 << 20 };

int hpfs_host_team(const hpfs_backend *backend, const hpfs_block *block)
{
    const hpf_index worth = hpfs_block_elements(block) * hpfs_size(block->type) / BYTES_PER_THREAD;

    return (int)hpfs_most(hpfs_least(worth, ((const hpfs_host *)backend)->threads), 1);
}

static void close_host(hpfs_backend *backend)
{
    free(((hpfs_host *)backend)->tiles);
    free(backend);
}

static void *allocate(hpfs_backend *backend, hpf_index count, size_t size, hpf_status *status)
{
    void *memory = NULL;
    size_t bytes = 0;

    (void)backend;
    if (*status != HPF_SUCCESS || __builtin_mul_overflow(count, size, &bytes) ||
        bytes < HUGE_PAGE || posix_memalign(&memory, HUGE_PAGE, bytes) != 0)
        return hpfs_allocate(count, size, status);
    madvise(memory, bytes, MADV_HUGEPAGE);
    return memset(memory, 0, bytes);
}

static void release(hpfs_backend *backend, void *memory)
{
    (void)backend;
    free(memory);
}

static void move_bytes(hpfs_backend *backend, void *to, const void *from, size_t bytes)
{
    (void)backend;
    memcpy(to, from, bytes);
}

/* One row of a filtered copy. */
typedef struct {
    char *to;
    const char *from;
    ptrdiff_t to_step, from_step;
    hpf_index count, factor_step;
    int parts; /* of an element */
    double scale;
    const double *factor;
    bool add;
} filtered_row;

#define REAL float
#define TYPED(name) name##_floats
#include "solve/host/filter.inc"
#define REAL double
#define TYPED(name) name##_doubles
#include "solve/host/filter.inc"

void hpfs_host_filter(const hpfs_block *to, const hpfs_block *from, const hpfs_filter *filter,
                      bool add, int part, int parts)
{
    const int along = (int)hpfs_most(hpfs_block_fastest(to, 0), 0);
    const hpf_index elements = hpfs_block_elements(to),
                    rows = elements ? elements / to->count[along] : 0;
    filtered_row row = {.to_step = to->stride[along],
                        .from_step = from->stride[along],
                        .count = to->count[along],
                        .factor_step = filter->step[along],
                        .parts = hpfs_is_complex(to->type) ? 2 : 1,
                        .factor = filter->factor[along],
                        .add = add};

    for (hpf_index number = rows * part / parts; number < rows * (part + 1) / parts; number++) {
        hpf_index rest = number;
        row.scale = filter->scale;
        row.to = to->data;
        row.from = from->data;
        for (int d = 0; d < to->ndims; d++) {
            if (d == along)
                continue;
            const hpf_index i = rest % to->count[d];
            rest /= to->count[d];
            row.to += i * to->stride[d];
            row.from += i * from->stride[d];
            row.scale *= filter->factor[d] ? filter->factor[d][i * filter->step[d]] : 1;
        }
        (hpfs_is_single(to->type) ? filter_floats : filter_doubles)(&row);
    }
}

static void copy(hpfs_backend *backend, const hpfs_block *to, const hpfs_block *from, bool add)
{
    const int team = hpfs_host_team(backend, to);

#pragma omp parallel for num_threads(team) if (team > 1)
    for (int part = 0; part < team; part++)
        hpfs_host_filter(to, from, &(hpfs_filter){.scale = 1}, add, part, team);
}

static void inspect(hpfs_backend *backend, const hpfs_block *block)
{
    const int along = (int)hpfs_most(hpfs_block_fastest(block, 0), 0);
    const int parts = hpfs_is_complex(block->type) ? 2 : 1;
    const hpf_index elements = hpfs_block_elements(block);
    bool finite = true;

    for (hpf_index row = 0; row * block->count[along] < elements; row++) {
        const char *element = block->data + hpfs_block_offset(block, 1U << along, row);
        for (hpf_index i = 0; i < block->count[along]; i++, element += block->stride[along])
            for (int c = 0; c < parts; c++)
                finite &= hpfs_is_single(block->type) ? isfinite(((const float *)element)[c]) != 0
                                                      : isfinite(((const double *)element)[c]) != 0;
    }
    ((hpfs_host *)backend)->finite &= finite;
}

static hpf_status finish(hpfs_backend *backend, bool *finite)
{
    hpfs_host *host = (hpfs_host *)backend;

    *finite = host->finite;
    host->finite = true;
    return HPF_SUCCESS;
}

hpf_status hpfs_host_open(hpf_context *context, hpfs_backend **backend)
{
    hpf_status status = HPF_SUCCESS;
    hpfs_host *host = hpfs_allocate(1, sizeof *host, &status);

    HPFS_PASS(status);
    *host = (hpfs_host){.backend = {.context = context,
                                    .is_host = true,
                                    .close = close_host,
                                    .allocate = allocate,
                                    .release = release,
                                    .upload = move_bytes,
                                    .download = move_bytes,
                                    .copy = copy,
                                    .inspect = inspect,
                                    .finish = finish,
                                    .plan = hpfs_host_plan,
                                    .unplan = hpfs_host_unplan,
                                    .transform = hpfs_host_transform,
                                    .sweep = hpfs_host_sweep},
                        .threads = hpf_context_threads(context),
                        .finite = true};
    host->tiles = hpfs_allocate(host->threads, HPFS_SWEEP_TILE, &status);
    *backend = &host->backend;
    return status;
}
