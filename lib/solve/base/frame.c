#include "solve/base/frame.h"

#include <stdlib.h>
#include <string.h>

enum { CACHE_LINE = 64 };

static hpf_status open_backend(hpfs_frame *frame)
{
    if (frame->site.memory == HPF_HOST)
        return hpfs_host_open(frame->context, &frame->backend);
#ifdef HAVE_CUDA
    return hpfs_device_open(frame->context, &frame->backend);
#else
    return HPFS_FAIL(HPF_ERR_DEVICE, "libhpfrt_solve was built without CUDA");
#endif
}

hpf_status hpfs_frame_create(const hpf_array *like, size_t size, void (*release)(void *solver),
                             void **solver)
{
    const hpf_type type = hpf_array_type(like);
    const hpf_array_options options = hpf_array_options_of(like);
    hpf_status status = HPF_SUCCESS;

    *solver = NULL;
    if (type != HPF_FLOAT && type != HPF_DOUBLE && !hpfs_is_complex(type))
        return HPFS_FAIL(HPF_ERR_ARG, "the array is neither real nor complex");
    if (hpf_map_inquire(hpf_array_map(like)).elements == 0)
        return HPFS_FAIL(HPF_ERR_SHAPE, "the array has no elements");
    hpfs_frame *frame = hpfs_allocate(1, size, &status);
    if (!frame)
        return status;
    frame->context = hpfs_context_of(like);
    status = hpf_cleanup_create(frame->context, release, frame, &frame->cleanup);
    if (status != HPF_SUCCESS) {
        free(frame);
        return status;
    }
    *solver = frame;
    frame->site = (hpfs_site){.type = type, .memory = options.memory, .order = options.order};
    frame->regular = hpfs_layout_of(hpf_array_map(like), &frame->site.layout, frame->thinnest);
    for (int ndims = frame->site.layout.ndims, i = 0; i < ndims; i++)
        frame->by_speed[i] = options.order == HPF_FIRST_FASTEST ? i : ndims - 1 - i;
    return open_backend(frame);
}

void hpfs_frame_free(hpfs_frame *frame)
{
    hpfs_site_free(&frame->site);
    if (frame->backend)
        frame->backend->close(frame->backend);
    free(frame);
}

void hpfs_frame_destroy(void *solver)
{
    if (solver)
        hpf_cleanup_run(((hpfs_frame *)solver)->cleanup);
}

hpf_status hpfs_site_map(hpfs_site *site, hpf_context *context, const hpf_array *like)
{
    site->padded &= !like; /* that map may be written as CYCLIC, which allows no shadow */
    return like ? hpfs_map_copy(hpf_array_map(like), &site->map)
                : hpfs_layout_map(context, &site->layout, &site->map);
}

void hpfs_site_free(hpfs_site *site)
{
    hpf_array_destroy(&site->work);
    hpf_map_destroy(&site->map);
}

hpf_status hpfs_check_bounds(const hpfs_site *site, const hpf_array *array, const char *what)
{
    const hpf_map_info info = hpf_map_inquire(hpf_array_map(array));

    if (!array)
        return HPFS_FAIL(HPF_ERR_ARG, "%s is NULL", what);
    if (hpfs_context_of(array) != hpf_map_context(site->map))
        return HPFS_FAIL(HPF_ERR_ARG, "%s belongs to another context", what);
    if (info.ndims != site->layout.ndims)
        return HPFS_FAIL(HPF_ERR_SHAPE, "%s has %d dimensions, not %d", what, info.ndims,
                         site->layout.ndims);
    for (int d = 0; d < info.ndims; d++) {
        const hpf_bounds found = info.bounds[d], wanted = site->layout.bounds[d];
        if (found.lo != wanted.lo || found.hi != wanted.hi)
            return HPFS_FAIL(HPF_ERR_SHAPE, "the %s dimension of %s is %lld:%lld, not %lld:%lld",
                             hpfs_ordinal(d), what, (long long)found.lo, (long long)found.hi,
                             (long long)wanted.lo, (long long)wanted.hi);
    }
    return HPF_SUCCESS;
}

hpf_status hpfs_site_check(const hpfs_site *site, const hpf_array *array, const char *what)
{
    HPFS_PASS(hpfs_check_bounds(site, array, what));
    if (hpf_array_type(array) != site->type)
        return HPFS_FAIL(HPF_ERR_ARG, "%s must be %s in %s precision, as was planned", what,
                         hpfs_is_complex(site->type) ? "complex" : "real",
                         hpfs_is_single(site->type) ? "single" : "double");
    if (hpf_array_options_of(array).memory != site->memory)
        return HPFS_FAIL(HPF_ERR_ARG, "%s must be on the %s, as was planned", what,
                         site->memory == HPF_HOST ? "host" : "GPU");
    return HPF_SUCCESS;
}

bool hpfs_site_holds(const hpfs_site *site, const hpf_array *array)
{
    return hpf_array_type(array) == site->type &&
           hpf_array_options_of(array).order == site->order &&
           hpf_map_equal(hpf_array_map(array), site->map);
}

/* A transform walks across rows and planes. If those are an odd number of cache lines long, it uses
 * all the cache's sets. The shadow is only padding. */
static void pad(const hpfs_site *site, hpf_width shadow[])
{
    const hpfs_layout *layout = &site->layout;
    const hpf_index in_line = CACHE_LINE / hpfs_size(site->type);

    for (int i = 0; i < 2 && i + 1 < layout->ndims; i++) {
        const int d = site->order == HPF_FIRST_FASTEST ? i : layout->ndims - 1 - i;
        const hpf_index unit = i == 0 ? in_line : 1;
        const hpf_index count = hpfs_divide_up(hpfs_extent(layout->bounds[d]), layout->parts[d]);
        shadow[d].hi = hpfs_divide_up(count, unit) % 4 == 0 ? unit : 0;
    }
}

hpf_status hpfs_site_create_array(const hpfs_site *site, const char *name, hpf_array **array)
{
    /* cuFFT takes evenly spaced lines in place. */
    hpf_array_options options = {.name = name,
                                 .order = site->order,
                                 .memory = site->memory,
                                 .dense = site->memory == HPF_DEVICE};

    if (site->padded && !options.dense)
        pad(site, options.shadow);
    return hpf_array_create(site->map, site->type, &options, array);
}

hpf_status hpfs_site_need_work(hpfs_site *site)
{
    /* hpf_redistribute() of the caller's template takes an aligned work array along. */
    if (site->work && !hpfs_site_holds(site, site->work))
        HPFS_PASS(hpf_array_destroy(&site->work));
    return site->work ? HPF_SUCCESS : hpfs_site_create_array(site, "solver's work", &site->work);
}

typedef struct {
    uintptr_t begin, end;
} address_range;

static address_range addresses_of(const hpf_array *array)
{
    const hpfs_block block = hpfs_block_of(array);
    address_range range = {(uintptr_t)block.data,
                           (uintptr_t)block.data + (uintptr_t)hpfs_size(block.type)};

    if (hpfs_block_elements(&block) == 0)
        return (address_range){0};
    for (int d = 0; d < block.ndims; d++)
        *(block.stride[d] < 0 ? &range.begin : &range.end) +=
            (uintptr_t)((block.count[d] - 1) * block.stride[d]);
    return range;
}

/* Whether on any rank, as views and wrapped arrays can. Collective. */
static hpf_status find_overlap(const hpf_array *x, const hpf_array *y, int32_t *overlap)
{
    const address_range of_x = addresses_of(x), of_y = addresses_of(y);

    *overlap = of_x.begin < of_y.end && of_y.begin < of_x.end;
    return hpf_reduce_scalars(hpfs_context_of(x), 1,
                              &(hpf_scalars){.data = overlap, .type = HPF_INT32, .op = HPF_MAX});
}

hpf_status hpfs_site_take(hpfs_site *site, const hpf_array *array, bool load,
                          const hpf_array *other, hpf_array **taken)
{
    const bool is_held = hpfs_site_holds(site, array);
    int32_t overlap = 0;

    *taken = (hpf_array *)array;
    /* A waiting loop may use this storage under another handle. */
    HPFS_PASS(hpf_queue_drain(hpfs_context_of(array)));
    if (is_held && other && other != array)
        HPFS_PASS(find_overlap(array, other, &overlap));
    if (is_held && !overlap)
        return HPF_SUCCESS;
    HPFS_PASS(hpfs_site_need_work(site));
    const hpf_status status = load ? hpf_assign(site->work, NULL, array, NULL) : HPF_SUCCESS;
    /* Memory was short, so give this back. */
    if (status != HPF_SUCCESS)
        hpf_array_destroy(&site->work);
    *taken = site->work;
    return status;
}

hpf_status hpfs_deliver(hpf_array *array, hpf_array *taken)
{
    hpf_array_stored(taken);
    return array == taken ? HPF_SUCCESS : hpf_assign(array, NULL, taken, NULL);
}

hpfs_block hpfs_block_of(const hpf_array *array)
{
    const hpf_view view = hpf_array_access(array);
    hpfs_block block = {.data = view.data, .type = hpf_array_type(array), .ndims = view.ndims};

    for (int d = 0; d < view.ndims; d++) {
        block.count[d] = view.count[d];
        block.stride[d] = view.stride[d] * hpfs_size(block.type);
    }
    return block;
}

hpf_status hpfs_frame_verdict(const hpfs_frame *frame, const char *call, const char *message)
{
    bool finite = true;
    hpf_status status = frame->backend->finish(frame->backend, &finite);

    if (status == HPF_SUCCESS && !finite)
        status = HPFS_FAIL(HPF_ERR_NUMERIC, "%s", message);
    return hpfs_agree(frame->context, call, status);
}

hpf_status hpfs_irreversible(hpf_status status)
{
    if (status == HPF_ERR_NOMEM)
        hpf_abort(status);
    return status;
}

uint64_t hpfs_hash(uint64_t hash, hpf_index count, const double values[])
{
    for (hpf_index i = 0; i < count; i++) {
        uint64_t bits = 0;
        memcpy(&bits, &values[i], sizeof bits);
        hash = (hash ^ bits) * 0x9e3779b97f4a7c15U + 1;
        hash ^= hash >> 29;
    }
    return hash;
}

uint64_t hpfs_frame_hash(const hpfs_frame *frame)
{
    const hpfs_site *site = &frame->site;
    uint64_t hash =
        hpfs_hash(0, 4, (double[]){site->type, site->memory, site->order, frame->regular});

    for (int d = 0; d < site->layout.ndims; d++)
        hash = hpfs_hash(hash, 3,
                         (double[]){(double)site->layout.bounds[d].lo,
                                    (double)site->layout.bounds[d].hi, site->layout.parts[d]});
    return hash;
}
