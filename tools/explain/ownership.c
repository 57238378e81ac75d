/* The picture of which rank owns which cells. */
#include "pictures.h"
#include "svg.h"

#include <inttypes.h>
#include <string.h>

enum { MOST_BANDS = 128, LONG_SIDE = 320, SHORT_SIDE = 32, LONGEST_CAPTION = 60 };

/* The runs of one dimension, laid along a side of the picture. */
typedef struct {
    int dim; /* -1 for the rows of a vector */
    hpf_index lo, extent;
    double pixels;
    int count;
    hpfi_run band[MOST_BANDS];
} side;

typedef struct {
    const hpfi_map *map;
    side rows, columns;
    char caption[LONGEST_CAPTION + 4], section[HPF_MAX_DIMS * 44];
    int indent, width;
} panel;

static unsigned colour_of(int rank)
{
    /* A prime number of them, so that the ranks of a grid seldom meet their own colour. */
    static const unsigned colours[] = {0x9ecae9, 0xffc98b, 0xa8dba0, 0xf4a6a3, 0xcdb7e6,
                                       0xf3e58a, 0x94dcd3, 0xf7c0de, 0xd3bfa6, 0xcfd4da,
                                       0xcde58d, 0xb1b9f5, 0xf0b48f};
    return colours[(size_t)rank % (sizeof colours / sizeof *colours)];
}

static double pixel_of(const side *along, hpf_index position)
{
    return along->pixels * (double)position / (double)along->extent;
}

static hpf_status cut_side(const hpfi_map *map, int d, side *along)
{
    if (d < 0) {
        *along = (side){.dim = d, .extent = 1, .count = 1, .band = {{.count = 1}}};
        return HPF_SUCCESS;
    }
    const hpfi_dim *dim = &map->dim[d];
    const hpfi_span all = hpfi_span_between(dim->lo, hpfi_dim_hi(dim));
    *along = (side){.dim = d, .lo = dim->lo, .extent = dim->extent};
    for (hpf_index position = 0; position < dim->extent; along->count++) {
        if (along->count == MOST_BANDS)
            return HPFI_FAIL(HPF_ERR_LIMIT,
                             "the %s dimension has more blocks than the %d that a picture can "
                             "show; draw smaller bounds",
                             hpfi_ordinal(d), MOST_BANDS);
        along->band[along->count] = hpfi_dim_run_at(dim, all, position);
        position += along->band[along->count].count;
    }
    return HPF_SUCCESS;
}

/* The first two dimensions that are divided, made up with the first that are not. */
static void choose_plane(const hpfi_map *map, int *rows, int *columns)
{
    int chosen[2] = {-1, -1}, count = 0;

    for (int divided = 1; divided >= 0; divided--)
        for (int d = 0; d < map->ndims && count < 2; d++)
            if ((map->dim[d].parts > 1) == divided)
                chosen[count++] = d;
    *rows = (int)hpfi_min(chosen[0], chosen[1]);
    *columns = (int)hpfi_max(chosen[0], chosen[1]);
}

static hpf_status write_captions(panel *view)
{
    const hpfi_map *map = view->map;
    char *text = NULL;
    size_t used = 0;

    HPFI_PASS(hpfi_map_text(map, &text));
    snprintf(view->caption, sizeof view->caption, "%.*s%s", LONGEST_CAPTION, text,
             strlen(text) > LONGEST_CAPTION ? "..." : "");
    free(text);
    for (int d = 0; d < map->ndims; d++) {
        used += (size_t)snprintf(view->section + used, sizeof view->section - used, "%s%" PRId64,
                                 d > 0 ? ", " : "", map->dim[d].lo);
        if (d == view->rows.dim || d == view->columns.dim)
            used += (size_t)snprintf(view->section + used, sizeof view->section - used, ":%" PRId64,
                                     hpfi_dim_hi(&map->dim[d]));
    }
    return HPF_SUCCESS;
}

static int label_width(const side *along)
{
    return SVG_CHARACTER * (int)hpfi_max(snprintf(NULL, 0, "%" PRId64, along->lo),
                                         snprintf(NULL, 0, "%" PRId64, along->lo + along->extent));
}

static hpf_status lay_out(const hpfi_map *map, panel *view)
{
    int rows, columns;

    for (int d = 0; d < map->ndims; d++)
        if (map->dim[d].extent == 0)
            return HPFI_FAIL(HPF_ERR_ARG, "the array is empty, so there is nothing to draw");
    view->map = map;
    choose_plane(map, &rows, &columns);
    HPFI_PASS(cut_side(map, rows, &view->rows));
    HPFI_PASS(cut_side(map, columns, &view->columns));
    HPFI_PASS(write_captions(view));

    const double scale = LONG_SIDE / (double)hpfi_max(view->rows.extent, view->columns.extent);
    for (side *along = &view->rows; along; along = along == &view->rows ? &view->columns : NULL)
        along->pixels = (double)hpfi_max((hpf_index)(scale * (double)along->extent + 0.5),
                                         hpfi_max(SHORT_SIDE, (hpf_index)4 * along->count));
    view->indent = rows < 0 ? 0 : label_width(&view->rows) + 4;
    const hpf_index characters =
        hpfi_max((hpf_index)strlen(view->caption), (hpf_index)strlen(view->section) + 12);
    view->width =
        view->indent + (int)hpfi_max((hpf_index)view->columns.pixels + label_width(&view->columns),
                                     characters * SVG_CHARACTER);
    return HPF_SUCCESS;
}

/* The first index of each band, as far as there is room. */
static void draw_indices(FILE *out, const panel *view, double left, double top)
{
    double free_from = 0;

    for (int c = 0; c < view->columns.count; c++) {
        const hpf_index position = view->columns.band[c].position;
        const double x = pixel_of(&view->columns, position);
        if (x < free_from)
            continue;
        svg_text(out, left + x + 1, top - 9, "start", "%" PRId64, view->columns.lo + position);
        free_from = x + label_width(&view->columns) + 4;
    }
    free_from = 0;
    for (int r = 0; view->rows.dim >= 0 && r < view->rows.count; r++) {
        const hpf_index position = view->rows.band[r].position;
        const double y = pixel_of(&view->rows, position);
        if (y < free_from)
            continue;
        svg_text(out, left - 4, top + y + 8, "end", "%" PRId64, view->rows.lo + position);
        free_from = y + 14;
    }
}

static void draw_panel(FILE *out, const panel *view, double left, double top)
{
    const side *rows = &view->rows, *columns = &view->columns;
    hpfi_place place = {.holds = true};

    left += view->indent;
    svg_text(out, left, top + SVG_LINE * 0.5, "start", "%s", view->caption);
    svg_text(out, left, top + SVG_LINE * 1.5, "start", "owners of (%s)", view->section);
    top += 3 * SVG_LINE;
    draw_indices(out, view, left, top);
    for (int d = 0; d < view->map->ndims; d++)
        place.part[d] = hpfi_dim_owner(&view->map->dim[d], view->map->dim[d].lo);
    for (const hpfi_run *row = rows->band; row < rows->band + rows->count; row++)
        for (const hpfi_run *run = columns->band; run < columns->band + columns->count; run++) {
            const svg_box box = {left + pixel_of(columns, run->position),
                                 top + pixel_of(rows, row->position), pixel_of(columns, run->count),
                                 pixel_of(rows, row->count)};
            char hint[24];
            if (rows->dim >= 0)
                place.part[rows->dim] = row->part;
            place.part[columns->dim] = run->part;
            const int rank = hpfi_map_rank(view->map, &place);
            snprintf(hint, sizeof hint, "rank %d", rank);
            svg_rectangle(out, box, colour_of(rank), hint);
            svg_label(out, box, rank);
        }
}

hpf_status draw_ownership(FILE *out, const question *asked)
{
    const hpfi_map *const maps[] = {asked->map, asked->target};
    const int count = asked->target ? 2 : 1;
    const int top = SVG_MARGIN + svg_title_height(asked->typed->title);
    panel views[2];
    int width = SVG_MARGIN, height = 0;

    for (int m = 0; m < count; m++) {
        HPFI_PASS(lay_out(maps[m], &views[m]));
        width += views[m].width + SVG_MARGIN;
        height = (int)hpfi_max(height, (hpf_index)views[m].rows.pixels);
    }
    svg_begin(out, width, top + 3 * SVG_LINE + height + SVG_MARGIN, asked->typed->title);
    for (int m = 0, left = SVG_MARGIN; m < count; left += views[m++].width + SVG_MARGIN)
        draw_panel(out, &views[m], left, top);
    svg_end(out);
    return HPF_SUCCESS;
}
