#include "solve/poisson/poisson.h"

#include <string.h>

static const char CALL[] = "hpf_poisson_solve";

static hpfs_block planes_of(const hpf_poisson *poisson, const hpf_array *array)
{
    const hpfs_block block = hpfs_block_of(array);

    return hpfs_block_permute(&block, HPF_GRID_DIMS, poisson->order);
}

/* The real part of each plane's first mode is its mean times the gain. */
static void move_means(const hpf_poisson *poisson, hpf_index first, hpf_index count, bool to_modes)
{
    hpfs_backend *backend = poisson->frame.backend;
    const hpfs_block means = hpfs_block_slice(poisson->means, 2, first, count);
    hpfs_block modes = hpfs_block_slice(poisson->modes, 2, first, count);

    modes.type = means.type;
    modes.count[0] = modes.count[1] = 1;
    backend->copy(backend, to_modes ? &modes : &means, to_modes ? &means : &modes, false);
}

/* Returns the mean that was there. */
static double remove_mean(const hpf_poisson *poisson, double values[])
{
    double sum = 0, length = 0;

    for (hpf_index k = 0; k < poisson->length; k++) {
        sum += values[k] * poisson->row[k].width;
        length += poisson->row[k].width;
    }
    for (hpf_index k = 0; k < poisson->length; k++)
        values[k] -= sum / length;
    return sum / length;
}

/* The distance to the next point, or 0 if there is none. */
static double gap_after(const hpfs_axis_row *row)
{
    return row->above == 0 ? 0 : 1 / (row->above * row->width);
}

/* Integrate twice, from no slope at the lower end. A periodic axis gets the slope that closes it.
 */
static void integrate(const hpf_poisson *poisson, double values[])
{
    const hpfs_axis_row *row = poisson->row;
    double slope = 0, value = 0, length = 0, position = 0;

    for (hpf_index k = 0; k < poisson->length; k++) {
        slope += values[k] * row[k].width;
        values[k] = value;
        value += slope * gap_after(&row[k]);
        length += gap_after(&row[k]);
    }
    for (hpf_index k = 0; row[0].below != 0 && k < poisson->length; k++) {
        values[k] -= value * position / length;
        position += gap_after(&row[k]);
    }
}

/* Every rank solves the singular line of the planes' means. Collective. */
static hpf_status solve_means(hpf_poisson *poisson, double *mean)
{
    hpfs_backend *backend = poisson->frame.backend;
    const hpf_index planes = poisson->means.count[2];
    const size_t bytes = (size_t)(planes * hpfs_size(poisson->means.type));
    const bool single = hpfs_is_single(poisson->means.type);
    float *floats = poisson->local;
    double *doubles = poisson->local, *mine = poisson->all + poisson->first;

    backend->download(backend, poisson->local, poisson->means.data, bytes);
    memset(poisson->all, 0, (size_t)poisson->length * sizeof(double));
    for (hpf_index k = 0; k < planes; k++)
        mine[k] = (single ? floats[k] : doubles[k]) / poisson->gain;
    HPFS_PASS(hpf_reduce_scalars(
        backend->context, 1,
        &(hpf_scalars){
            .data = poisson->all, .count = poisson->length, .type = HPF_DOUBLE, .op = HPF_SUM}));
    *mean = remove_mean(poisson, poisson->all);
    integrate(poisson, poisson->all);
    remove_mean(poisson, poisson->all);
    for (hpf_index k = 0; k < planes; k++)
        if (single)
            floats[k] = (float)mine[k];
        else
            doubles[k] = mine[k];
    backend->upload(backend, poisson->means.data, poisson->local, bytes);
    return HPF_SUCCESS;
}

static void go_down(hpf_poisson *poisson, const hpfs_block *f)
{
    hpfs_backend *backend = poisson->frame.backend;
    const hpf_index planes = poisson->modes.count[2], batch = poisson->batch.count[2];

    for (hpf_index first = 0; first < planes; first += batch) {
        const hpfs_block from = hpfs_block_slice(*f, 2, first, batch);
        const hpfs_block to = hpfs_block_slice(poisson->modes, 2, first, batch);
        backend->transform(backend, &poisson->transforms.forward, &to, &to, &from, NULL);
        if (poisson->singular)
            move_means(poisson, first, batch, false);
        hpfs_banded_down(poisson->banded, &poisson->modes, &poisson->modes, first,
                         first + to.count[2]);
    }
    hpfs_banded_inspect(poisson->banded, &poisson->modes, true);
}

/* The next sweep reads these planes' modes, so they go back through the batch. */
static void go_up(hpf_poisson *poisson, const hpfs_block *u)
{
    hpfs_backend *backend = poisson->frame.backend;
    const hpf_index batch = poisson->batch.count[2];

    for (hpf_index end = poisson->modes.count[2]; end > 0; end -= batch) {
        const hpf_index first = hpfs_most(end - batch, 0);
        const hpfs_block from = hpfs_block_slice(poisson->modes, 2, first, end - first);
        const hpfs_block between = hpfs_block_slice(poisson->batch, 2, 0, end - first);
        const hpfs_block to = hpfs_block_slice(*u, 2, first, end - first);
        hpfs_banded_up(poisson->banded, &poisson->modes, first, end);
        if (poisson->singular)
            move_means(poisson, first, end - first, true);
        backend->transform(backend, &poisson->transforms.backward, &to, &between, &from, NULL);
    }
    const hpfs_block corners = hpfs_block_slice(hpfs_block_slice(*u, 0, 0, 1), 1, 0, 1);
    backend->inspect(backend, &corners);
}

static hpf_status solve_in(hpf_poisson *poisson, hpf_array *u, hpf_array *to, const hpf_array *from,
                           double *mean)
{
    const hpfs_block right = planes_of(poisson, from), solution = planes_of(poisson, to);

    go_down(poisson, &right);
    HPFS_PASS(hpfs_frame_verdict(&poisson->frame, CALL,
                                 "f has a value that is not finite, or the solution overflows"));
    if (poisson->singular)
        HPFS_PASS(solve_means(poisson, mean));
    HPFS_PASS(hpfs_banded_reduce(poisson->banded));
    go_up(poisson, &solution);
    const hpf_status verdict = hpfs_frame_verdict(&poisson->frame, CALL, "the solution overflows");
    const hpf_status status = hpfs_deliver(verdict == HPF_SUCCESS ? u : to, to);
    return verdict == HPF_SUCCESS ? status : verdict;
}

hpf_status hpfs_poisson_run(hpf_poisson *poisson, hpf_array *u, const hpf_array *f, double *mean)
{
    hpfs_site *site = &poisson->frame.site;
    hpf_array *to = NULL, *from = NULL;

    /* They may overlap, since all of f is read before u is stored to. */
    HPFS_PASS(hpfs_site_take(site, u, false, NULL, &to));
    HPFS_PASS(hpfs_site_take(site, f, true, NULL, &from));
    return hpfs_irreversible(solve_in(poisson, u, to, from, mean));
}
