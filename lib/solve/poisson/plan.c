#include "solve/poisson/poisson.h"

#include <math.h>
#include <stdlib.h>

/* The least that a thread transforms between two sweeps, and the padding of rows. */
enum { BATCH_BYTES = 128 << 10, CACHE_LINE = 64 };

/* The transform whose modes are the operator's eigenvectors. Only a first pass can be Fourier's if
 * the planes are real. */
static hpf_fft_kind kind_of(const hpf_grid_axis *axis, bool may_be_complex)
{
    static const hpf_fft_kind kinds[2][2][2] = {
        [HPF_CELL_CENTRED] = {{HPF_SINE_2, HPF_SINE_4}, {HPF_COSINE_4, HPF_COSINE_2}},
        [HPF_NODE_CENTRED] = {{HPF_SINE_1, HPF_SINE_3}, {HPF_COSINE_3, HPF_COSINE_1}}};

    if (axis->lower == HPF_WRAPPED)
        return may_be_complex ? HPF_FOURIER : HPF_HARTLEY;
    return kinds[axis->centring][axis->lower == HPF_NEUMANN][axis->upper == HPF_NEUMANN];
}

static hpf_fft_kind plane_kind(const hpf_poisson *poisson, const hpf_poisson_options *options,
                               int i)
{
    if (poisson->order[i] < 0)
        return HPF_NO_TRANSFORM;
    return kind_of(&options->axis[poisson->order[i]],
                   options->axis[poisson->order[0]].lower == HPF_WRAPPED);
}

static hpf_index plane_extent(const hpf_poisson *poisson, int i)
{
    return poisson->order[i] < 0
               ? 1
               : hpfs_extent(poisson->frame.site.layout.bounds[poisson->order[i]]);
}

/* The lines lie along the stretched axis, or else the divided one, or else the slowest. The
 * caller's layout will do if no other is divided, and a plane has the fastest. */
static bool choose_layout(hpf_poisson *poisson, const hpf_poisson_options *options)
{
    hpfs_frame *frame = &poisson->frame;
    hpfs_site *site = &frame->site;
    const int ndims = site->layout.ndims;
    int along = frame->by_speed[ndims - 1], count = 0;

    if (ndims == 3 && frame->regular && site->layout.parts[along] == 1 && site->layout.parts[1] > 1)
        along = 1;
    for (int d = 0; d < ndims; d++)
        along = options->axis[d].nodes ? d : along;
    const bool reversed = ndims > 1 && along == frame->by_speed[0];
    bool in_place = frame->regular && !reversed;
    poisson->order[0] = poisson->order[1] = -1;
    poisson->order[2] = along;
    for (int i = 0; i < ndims; i++) {
        const int d = frame->by_speed[reversed ? ndims - 1 - i : i];
        if (d == along)
            continue;
        poisson->order[count++] = d;
        in_place &= site->layout.parts[d] == 1;
    }
    if (reversed)
        site->order = site->order == HPF_FIRST_FASTEST ? HPF_LAST_FASTEST : HPF_FIRST_FASTEST;
    if (!in_place) {
        hpfs_layout_reset(&site->layout);
        hpfs_layout_divide(
            &site->layout, along,
            (int)hpfs_least(hpf_context_size(frame->context), plane_extent(poisson, 2)),
            hpf_context_rank(frame->context), true);
    }
    return in_place;
}

/* On the host a row is an odd number of cache lines, so that a column uses all the cache's sets. */
static hpfs_block allocate_planes(hpfs_backend *backend, hpf_type type, hpf_index width,
                                  hpf_index height, hpf_index planes, hpf_status *status)
{
    const ptrdiff_t size = hpfs_size(type);
    const ptrdiff_t pitch = backend->is_host && width * size > CACHE_LINE
                                ? (hpfs_divide_up(width * size, CACHE_LINE) | 1) * CACHE_LINE
                                : width * size;

    return (hpfs_block){backend->allocate(backend, height * planes, (size_t)pitch, status),
                        type,
                        3,
                        {width, height, planes},
                        {size, pitch, pitch * height}};
}

static hpf_status allocate(hpf_poisson *poisson, bool halved)
{
    const hpfs_site *site = &poisson->frame.site;
    hpfs_backend *backend = poisson->frame.backend;
    const hpf_type type = halved ? hpfs_complex_of(site->type) : site->type;
    const hpf_index width = halved ? plane_extent(poisson, 0) / 2 + 1 : plane_extent(poisson, 0);
    const hpf_index height = plane_extent(poisson, 1);
    const hpf_index planes =
        site->layout.in_grid ? hpfs_extent(site->layout.mine[poisson->order[2]]) : 0;
    const hpf_index batch = hpfs_divide_up(BATCH_BYTES, width * height * hpfs_size(type)) *
                            hpf_context_threads(backend->context);
    hpf_status status = HPF_SUCCESS;

    poisson->modes = poisson->batch =
        allocate_planes(backend, type, width, height, planes, &status);
    if (backend->is_host && batch < planes)
        poisson->batch = allocate_planes(backend, type, width, height, batch, &status);
    poisson->row = hpfs_allocate(poisson->length, sizeof *poisson->row, &status);
    if (poisson->singular) {
        poisson->means = allocate_planes(backend, site->type, 1, 1, planes, &status);
        poisson->local = hpfs_allocate(planes, (size_t)hpfs_size(site->type), &status);
        poisson->all = hpfs_allocate(poisson->length, sizeof(double), &status);
    }
    return status;
}

hpf_status hpfs_poisson_prepare(hpf_poisson *poisson, const hpf_poisson_options *options,
                                bool *in_place)
{
    const hpfs_site *site = &poisson->frame.site;

    *in_place = choose_layout(poisson, options);
    const int along = poisson->order[2];
    poisson->length = plane_extent(poisson, 2);
    poisson->first = site->layout.mine[along].lo - site->layout.bounds[along].lo;
    poisson->singular = options->shift == 0;
    for (int d = 0; d < site->layout.ndims; d++)
        poisson->singular &=
            options->axis[d].lower != HPF_DIRICHLET && options->axis[d].upper != HPF_DIRICHLET;
    poisson->gain = 1;
    for (int i = 0; i < 2 && poisson->order[i] >= 0; i++) {
        const hpf_fft_kind kind = plane_kind(poisson, options, i);
        poisson->gain *= hpfs_kind_gain(kind, plane_extent(poisson, i));
        HPFS_PASS(hpfs_transforms_add(&poisson->transforms, i, kind, plane_extent(poisson, i),
                                      i == 0 && kind == HPF_FOURIER));
    }
    HPFS_PASS(allocate(poisson, plane_kind(poisson, options, 0) == HPF_FOURIER));
    for (hpf_index k = 0; k < poisson->length; k++)
        poisson->row[k] = hpfs_axis_row_at(&options->axis[along], poisson->length, k);
    return hpfs_transforms_plan(&poisson->transforms, poisson->frame.backend, site->type, ~0U,
                                options->estimate);
}

typedef struct {
    const hpf_poisson *poisson;
    double shift;
    double *eigenvalue[2]; /* of minus the second derivative along each axis of a plane */
} operator;

/* The matrix is multiplied by the transforms' gain, so that no pass has to divide by it. */
static void operator_row(const void *source, hpf_index line, hpf_index k, hpfs_row *row)
{
    const operator* o = source;
    const hpf_poisson *poisson = o->poisson;
    const hpf_index i = poisson->first + k, width = poisson->modes.count[0];
    const hpfs_axis_row *along = &poisson->row[i < 0 ? i + poisson->length : i];
    double shift = o->shift + o->eigenvalue[0][line % width] + o->eigenvalue[1][line / width];

    /* That line's solution is replaced, so any regular matrix will do. */
    if (poisson->singular && line == 0)
        shift = 1 / (along->width * along->width);
    row->band[0] = poisson->gain * along->below;
    row->band[1] = poisson->gain * (along->centre - shift);
    row->band[2] = poisson->gain * along->above;
    hpfs_row_measure(row, 1);
    row->summed = poisson->gain * (fabs(along->centre) + fabs(shift) + fabs(o->shift));
    row->largest = row->summed;
}

hpf_status hpfs_poisson_factor(hpf_poisson *poisson, const hpf_poisson_options *options)
{
    const hpfs_layout *layout = &poisson->frame.site.layout;
    const hpfs_block *modes = &poisson->modes;
    const int along = poisson->order[2];
    const hpfs_banded_shape shape = {.type = modes->type,
                                     .width = 1,
                                     .cyclic = options->axis[along].lower == HPF_WRAPPED,
                                     .lines =
                                         layout->in_grid ? modes->count[0] * modes->count[1] : 0,
                                     .rows = modes->count[2],
                                     .parts = layout->parts[along],
                                     .part = layout->place[along],
                                     .groups = 1,
                                     .most_lines = modes->count[0] * modes->count[1],
                                     .in_grid = layout->in_grid};
    operator o = {.poisson = poisson, .shift = options->shift};
    hpf_status status = HPF_SUCCESS;

    for (int i = 0; i < 2; i++) {
        const int d = poisson->order[i];
        const double spacing =
            d < 0 || options->axis[d].spacing == 0 ? 1 : options->axis[d].spacing;
        o.eigenvalue[i] = hpfs_allocate(modes->count[i], sizeof(double), &status);
        for (hpf_index k = 0; o.eigenvalue[i] && k < modes->count[i]; k++) {
            const double angle =
                hpfs_kind_wavenumber(plane_kind(poisson, options, i), plane_extent(poisson, i), k);
            o.eigenvalue[i][k] = pow(2 * sin(angle / 2) / spacing, 2);
        }
    }
    status = hpfs_agree(poisson->frame.context, "hpf_poisson_create", status);
    if (status == HPF_SUCCESS)
        status =
            hpfs_banded_create(poisson->frame.backend, "hpf_poisson_create", &shape,
                               &(hpfs_matrix){operator_row, &o, poisson->length}, &poisson->banded);
    free(o.eigenvalue[0]);
    free(o.eigenvalue[1]);
    return status;
}
