/* The calls of hpfrt_solve/lines.h. */
#include "solve/lines/banded.h"

struct hpf_lines {
    hpfs_frame frame;
    int order[HPF_MAX_DIMS]; /* the other dimensions, the fastest first, and then the lines' */
    hpfs_banded *banded;
};

static void release(void *solver)
{
    hpf_lines *lines = solver;

    hpfs_banded_destroy(lines->banded);
    hpfs_frame_free(&lines->frame);
}

static int bands_of(const hpf_line_system *system)
{
    return system->bands == 0 ? 3 : system->bands;
}

static hpf_status check_system(const hpfs_frame *frame, const hpf_line_system *system,
                               uint64_t *hash)
{
    const hpfs_layout *layout = &frame->site.layout;

    if (!system)
        return HPFS_FAIL(HPF_ERR_ARG, "system is NULL");
    if (system->dim < 0 || system->dim >= layout->ndims)
        return HPFS_FAIL(HPF_ERR_ARG, "the array has no dimension %d", system->dim);
    if (bands_of(system) != 3 && bands_of(system) != 5)
        return HPFS_FAIL(HPF_ERR_ARG, "a system has 3 or 5 bands, not %d", system->bands);
    *hash = hpfs_hash(hpfs_frame_hash(frame), 3,
                      (double[]){system->dim, bands_of(system), system->cyclic});
    for (int j = 0; j < HPF_MAX_BANDS; j++) {
        const hpf_band *band = &system->band[j];
        const int given =
            (band->constant != 0) + (band->by_row != NULL) + (band->by_element != NULL);
        HPFS_PASS(HPFS_CHECK_RESERVED(band, "a band"));
        if (given > 1)
            return HPFS_FAIL(HPF_ERR_ARG, "the %s band is given in several ways", hpfs_ordinal(j));
        if (given > 0 && j >= bands_of(system))
            return HPFS_FAIL(HPF_ERR_ARG, "the %s band is given, but the system has 3",
                             hpfs_ordinal(j));
        *hash = hpfs_hash(*hash, 2, (double[]){band->constant, band->by_element != NULL});
        if (band->by_row)
            *hash = hpfs_hash(*hash, hpfs_extent(layout->bounds[system->dim]), band->by_row);
    }
    return HPFS_CHECK_RESERVED(system, "the system");
}

/* Keep the caller's layout if its parts can hold a separator. Otherwise make the lines whole, or if
 * there is only one, cut it more coarsely. */
static bool choose_layout(hpfs_frame *frame, int dim, int width)
{
    hpfs_layout *layout = &frame->site.layout;
    const int ranks = hpf_context_size(frame->context), rank = hpf_context_rank(frame->context);
    const hpf_index extent = hpfs_extent(layout->bounds[dim]);
    int longest = dim;

    if (frame->regular && frame->thinnest[dim] >= width)
        return true;
    hpfs_layout_reset(layout);
    for (int d = 0; d < layout->ndims; d++)
        if (d != dim && hpfs_extent(layout->bounds[d]) >= hpfs_least(ranks, extent / width))
            longest = d;
    const hpf_index room = longest == dim ? extent / width : hpfs_extent(layout->bounds[longest]);
    hpfs_layout_divide(layout, longest, (int)hpfs_least(ranks, room), rank, true);
    return false;
}

/* The coefficients, with those of single elements copied to the host. */
typedef struct {
    const hpf_line_system *system;
    hpf_index first, extent;
    int width;
    hpf_array *copy[HPF_MAX_BANDS];
    hpfs_block block[HPF_MAX_BANDS];
} coefficients;

static void caller_row(const void *source, hpf_index line, hpf_index k, hpfs_row *row)
{
    const coefficients *c = source;
    const int bands = bands_of(c->system);
    const hpf_index i = c->first + k < 0 ? c->first + k + c->extent : c->first + k;

    for (int j = 0; j < bands; j++) {
        const hpf_band *band = &c->system->band[j];
        const hpfs_block *block = &c->block[j];
        const int offset = j - bands / 2, along = block->ndims - 1;
        double value = band->by_row ? band->by_row[i] : band->constant;
        if (!c->system->cyclic && (i + offset < 0 || i + offset >= c->extent))
            continue;
        if (band->by_element)
            value = *(const double *)(block->data + hpfs_block_offset(block, 1U << along, line) +
                                      k * block->stride[along]);
        /* On a line of one element, all bands meet. */
        row->band[c->width + (c->extent == 1 ? 0 : offset)] += value;
    }
    hpfs_row_measure(row, c->width);
}

/* With the rows of the left separator in the shadow. */
static hpf_status copy_band(const hpf_lines *lines, coefficients *c, int j)
{
    const hpfs_site *site = &lines->frame.site;
    const hpf_array *given = c->system->band[j].by_element;
    hpf_array_options options = {.name = "band", .order = site->order};
    hpf_halo halo = {0};
    hpf_map *map = NULL;

    HPFS_PASS(hpfs_check_bounds(site, given, "a band"));
    if (hpf_array_type(given) != HPF_FLOAT && hpf_array_type(given) != HPF_DOUBLE)
        return HPFS_FAIL(HPF_ERR_ARG, "the %s band is not real", hpfs_ordinal(j));
    options.shadow[c->system->dim].lo = c->width;
    halo.periodic[c->system->dim] = c->system->cyclic;
    /* The site's own map may be written as CYCLIC, which allows no shadow. */
    HPFS_PASS(hpfs_layout_map(lines->frame.context, &site->layout, &map));
    const hpf_status status = hpf_array_create(map, HPF_DOUBLE, &options, &c->copy[j]);
    hpf_map_destroy(&map);
    HPFS_PASS(status);
    HPFS_PASS(hpf_assign(c->copy[j], NULL, given, NULL));
    HPFS_PASS(hpf_reflect(1, &c->copy[j], &halo));
    const hpfs_block block = hpfs_block_of(c->copy[j]);
    c->block[j] = hpfs_block_permute(&block, block.ndims, lines->order);
    return HPF_SUCCESS;
}

static hpf_status factor(hpf_lines *lines, coefficients *c)
{
    const hpfs_layout *layout = &lines->frame.site.layout;
    const int dim = c->system->dim;
    hpfs_banded_shape shape = {.type = lines->frame.site.type,
                               .width = c->width,
                               .cyclic = c->system->cyclic,
                               .shared = true,
                               .lines = layout->in_grid,
                               .rows = hpfs_extent(layout->mine[dim]),
                               .parts = layout->parts[dim],
                               .part = layout->place[dim],
                               .groups = 1,
                               .in_grid = layout->in_grid};

    for (int i = 0, count = 0; i < layout->ndims; i++) {
        const int d = lines->frame.by_speed[i];
        if (d == dim)
            continue;
        lines->order[count++] = d;
        shape.lines *= hpfs_extent(layout->mine[d]);
        shape.group += shape.groups * layout->place[d];
        shape.groups *= layout->parts[d];
    }
    lines->order[layout->ndims - 1] = dim;
    shape.most_lines = shape.lines;
    HPFS_PASS(hpf_reduce_scalars(
        lines->frame.context, 1,
        &(hpf_scalars){.data = &shape.most_lines, .type = HPF_INT64, .op = HPF_MAX}));
    for (int j = 0; j < bands_of(c->system); j++)
        if (c->system->band[j].by_element) {
            shape.shared = false;
            HPFS_PASS(copy_band(lines, c, j));
        }
    c->first = layout->mine[dim].lo - layout->bounds[dim].lo;
    return hpfs_banded_create(lines->frame.backend, "hpf_lines_create", &shape,
                              &(hpfs_matrix){caller_row, c, c->extent}, &lines->banded);
}

static hpf_status plan(hpf_lines *lines, const hpf_array *like, const hpf_line_system *system)
{
    hpfs_frame *frame = &lines->frame;
    const hpf_index extent = hpfs_extent(frame->site.layout.bounds[system->dim]);
    coefficients c = {
        .system = system, .extent = extent, .width = extent == 1 ? 1 : bands_of(system) / 2};
    const bool in_place = choose_layout(frame, system->dim, c.width);

    HPFS_PASS(hpfs_site_map(&frame->site, frame->context, in_place ? like : NULL));
    const hpf_status status = factor(lines, &c);
    for (int j = 0; j < HPF_MAX_BANDS; j++)
        hpf_array_destroy(&c.copy[j]);
    return status;
}

hpf_status hpf_lines_create(const hpf_array *like, const hpf_line_system *system, hpf_lines **lines)
{
    hpf_context *context = hpfs_context_of(like);
    void *made = NULL;
    uint64_t hash = 0;

    if (lines)
        *lines = NULL;
    HPFS_NEED_HANDLE(like);
    hpf_status status = lines ? hpfs_frame_create(like, sizeof **lines, release, &made)
                              : HPFS_FAIL(HPF_ERR_ARG, "lines is NULL");
    if (status == HPF_SUCCESS)
        status = check_system(made, system, &hash);
    status = hpfs_agree_on(context, __func__, status, hash);
    if (status == HPF_SUCCESS)
        status = plan(made, like, system);
    if (status == HPF_SUCCESS)
        *lines = made;
    else
        hpfs_frame_destroy(made);
    return HPFS_FINISH(context, status);
}

static hpfs_block block_of(const hpf_lines *lines, const hpf_array *array)
{
    const hpfs_block block = hpfs_block_of(array);

    return hpfs_block_permute(&block, block.ndims, lines->order);
}

static hpf_status solve_in(hpf_lines *lines, hpf_array *x, hpf_array *to, const hpf_array *from)
{
    const hpfs_block solution = block_of(lines, to), right = block_of(lines, from);

    HPFS_PASS(hpfs_banded_solve(lines->banded, &solution, &right));
    hpfs_banded_inspect(lines->banded, &solution, false);
    HPFS_PASS(hpfs_deliver(x, to));
    return hpfs_frame_verdict(&lines->frame, "hpf_lines_solve",
                              "b has a value that is not finite, or the solution overflows");
}

static hpf_status solve(hpf_lines *lines, hpf_array *x, const hpf_array *b)
{
    hpfs_site *site = &lines->frame.site;
    hpf_array *to = NULL, *from = NULL;

    HPFS_PASS(hpfs_site_check(site, x, "x"));
    HPFS_PASS(hpfs_site_check(site, b, "b"));
    HPFS_PASS(hpfs_site_take(site, x, false, NULL, &to));
    HPFS_PASS(hpfs_site_take(site, b, true, to == x ? x : NULL, &from));
    return hpfs_irreversible(solve_in(lines, x, to, from));
}

hpf_status hpf_lines_solve(hpf_lines *lines, hpf_array *x, const hpf_array *b)
{
    hpf_status status = HPF_SUCCESS;

    HPFS_NEED_HANDLE(lines);
    HPFS_IN_REGION(lines->frame.context, status, solve(lines, x, b));
    return HPFS_FINISH(lines->frame.context, status);
}

hpf_status hpf_lines_destroy(hpf_lines **lines)
{
    HPFS_NEED_HANDLE(lines);
    hpfs_frame_destroy(*lines);
    *lines = NULL;
    return HPF_SUCCESS;
}
