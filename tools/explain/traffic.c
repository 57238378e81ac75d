/* The picture of the bytes that each rank sends to each other. */
#include "pictures.h"
#include "svg.h"

#include <inttypes.h>

enum { SIDE = 320, LEAST_CELL = 8, LARGEST_CELL = 56, INDENT = 56, LEAST_WIDTH = 440 };

/* From pale to a blue on which black can still be read. */
static unsigned shade(hpf_index bytes, hpf_index most)
{
    const double share = (double)bytes / (double)most;
    return (unsigned)(205 - 145 * share) << 16 | (unsigned)(226 - 86 * share) << 8 |
           (unsigned)(246 - 31 * share);
}

static void name_group(char name[32], int group, int size, int ranks)
{
    const int first = group * size, last = (int)hpfi_min(first + size, ranks) - 1;

    if (first == last)
        snprintf(name, 32, "%d", first);
    else
        snprintf(name, 32, "%d:%d", first, last);
}

static void draw_cell(FILE *out, svg_box box, const survey *job, int from, int to, int ranks,
                      hpf_index most)
{
    const hpf_index bytes = job->traffic[from][to];
    char sender[32], receiver[32], hint[112];

    name_group(sender, from, job->group_size, ranks);
    name_group(receiver, to, job->group_size, ranks);
    snprintf(hint, sizeof hint, "%s to %s: %" PRId64 " bytes", sender, receiver, bytes);
    svg_rectangle(out, box, shade(bytes, most), hint);
    svg_label(out, box, bytes);
}

void draw_traffic(FILE *out, const question *asked, const survey *job)
{
    const int groups = (int)hpfi_ceil_div(asked->ranks, job->group_size);
    const int cell = (int)hpfi_min(hpfi_max(SIDE / groups, LEAST_CELL), LARGEST_CELL);
    const int head = SVG_MARGIN + svg_title_height(asked->typed->title);
    const int top = head + 3 * SVG_LINE, side = groups * cell;
    const int digits = snprintf(NULL, 0, "%d", asked->ranks - 1);
    const int label_step = (int)hpfi_ceil_div((hpf_index)(digits + 1) * SVG_CHARACTER, cell);
    hpf_index most = 0;

    for (int from = 0; from < groups; from++)
        for (int to = 0; to < groups; to++)
            most = hpfi_max(most, job->traffic[from][to]);
    svg_begin(out, (int)hpfi_max(INDENT + side + 2 * SVG_MARGIN, LEAST_WIDTH),
              top + side + SVG_LINE + 2 * SVG_MARGIN, asked->typed->title);
    svg_text(out, INDENT, head + SVG_LINE * 0.5, "start",
             "bytes from the row's rank%s to the "
             "column's",
             job->group_size > 1 ? "s" : "");
    svg_text(out, INDENT, head + SVG_LINE * 1.5, "start", "%" PRId64 " in %" PRId64 " messages",
             job->total.of[SENT], job->total.of[SENDS]);
    svg_rectangle(out, (svg_box){INDENT, top, side, side}, 0xf3f3f3, NULL);
    for (int g = 0; g < groups; g += label_step) {
        svg_text(out, INDENT + (g + 0.5) * cell, top - 9, "middle", "%d", g * job->group_size);
        svg_text(out, INDENT - 4, top + (g + 0.5) * cell, "end", "%d", g * job->group_size);
    }
    for (int from = 0; from < groups; from++)
        for (int to = 0; to < groups; to++)
            if (job->traffic[from][to] > 0)
                draw_cell(out, (svg_box){INDENT + to * cell, top + from * cell, cell, cell}, job,
                          from, to, asked->ranks, most);
    if (most > 0) {
        svg_rectangle(out, (svg_box){INDENT, top + side + SVG_MARGIN, 14, 14}, shade(1, 1), NULL);
        svg_text(out, INDENT + 20, top + side + SVG_MARGIN + 7, "start",
                 "%" PRId64 " bytes; paler is fewer", most);
    }
    svg_end(out);
}
