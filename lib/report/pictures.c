/* The page's pictures, as inline SVG that its style sheet colours. */
#include "report/internal.h"

#include "base/arith.h"
#include "report/tables.h"

#include <inttypes.h>
#include <math.h>

enum { LEFT = 56, TOP = 24, BOTTOM = 44, RIGHT = 12, BAR = 420, MOST_LABELS = 8 };

/* A band's row, in pixels. */
static int step_of(const hpfi_summary *summary)
{
    return (int)hpfi_min(40, 400 / summary->bands);
}

static hpfi_amount band_name(const hpfi_summary *summary, int band)
{
    const int first = band * summary->ranks_per_band;
    const int last = (int)hpfi_min(first + summary->ranks_per_band, summary->ranks) - 1;
    hpfi_amount name;

    if (first == last)
        snprintf(name.text, sizeof name.text, "rank %d", first);
    else
        snprintf(name.text, sizeof name.text, "ranks %d to %d", first, last);
    return name;
}

static void put_text(FILE *out, int x, int y, const char *anchor, const char *text)
{
    fprintf(out, "<text x=%d y=%d text-anchor=%s>%s</text>\n", x, y + 4, anchor, text);
}

static void label_ranks(FILE *out, const hpfi_summary *summary, bool across)
{
    const int step = step_of(summary);

    for (int band = 0; band < summary->bands;
         band += (int)hpfi_ceil_div(summary->bands, MOST_LABELS)) {
        char rank[16];
        snprintf(rank, sizeof rank, "%d", band * summary->ranks_per_band);
        if (across)
            put_text(out, LEFT + band * step + step / 2, TOP - 10, "middle", rank);
        else
            put_text(out, LEFT - 6, TOP + band * step + step / 2, "end", rank);
    }
}

static void begin(FILE *out, const hpfi_summary *summary, int width, const char *what)
{
    const int height = TOP + summary->bands * step_of(summary) + BOTTOM;

    width += LEFT + RIGHT;
    fprintf(out, "<svg role=img aria-label='%s' width=%d viewBox='0 0 %d %d'>\n", what, width,
            width, height);
    label_ranks(out, summary, false);
}

void hpfi_draw_times(FILE *out, const hpfi_summary *summary)
{
    const double longest = (double)summary->row->figure[HPFI_TIME_ELAPSED].max;
    const int step = step_of(summary), gap = step / 6;

    begin(out, summary, BAR, "Where each rank spent its time");
    put_text(out, LEFT, TOP - 10, "start", "0");
    put_text(out, LEFT + BAR, TOP - 10, "end", hpfi_as_time(longest).text);
    for (int band = 0; band < summary->bands; band++) {
        double x = LEFT;
        for (int a = HPFI_ACTIVITIES - 1; a >= 0; a--) {
            const char *name = hpfi_activity_name((hpfi_figure)a);
            const double time = summary->band_time[band][a], width = BAR * time / (longest + 1);
            fprintf(out,
                    "<rect class=%s x=%.1f y=%d width=%.1f height=%d><title>%s: %s %s</title>"
                    "</rect>\n",
                    name, x, TOP + band * step + gap, width, step - 2 * gap,
                    band_name(summary, band).text, hpfi_as_time(time).text, name);
            x += width;
        }
    }
    fputs("</svg>\n", out);
}

/* By the square root, or a face's bytes would hide those of edges and corners. */
static double shade_of(double share)
{
    return 0.12 + 0.88 * sqrt(share);
}

static void put_scale(FILE *out, int y, double most)
{
    static const double shares[] = {0.01, 0.25, 1};

    if (most == 0) {
        put_text(out, LEFT, y + 7, "start", "No messages were sent.");
        return;
    }
    for (int s = 0; s < 3; s++) {
        fprintf(out, "<rect class=flow x=%d y=%d width=14 height=14 opacity=%.2f></rect>\n",
                LEFT + 84 * s, y, shade_of(shares[s]));
        put_text(out, LEFT + 84 * s + 19, y + 7, "start", hpfi_as_bytes(shares[s] * most).text);
    }
}

void hpfi_draw_traffic(FILE *out, const hpfi_summary *summary)
{
    const int step = step_of(summary), side = summary->bands * step, gap = step > 8;
    int64_t most = 0;

    for (int from = 0; from < summary->bands; from++)
        for (int to = 0; to < summary->bands; to++)
            most = hpfi_max(most, summary->flow[from][to].bytes);
    begin(out, summary, (int)hpfi_max(side, 250), "The bytes from rank to rank");
    label_ranks(out, summary, true);
    fprintf(out, "<rect class=ground x=%d y=%d width=%d height=%d></rect>\n", LEFT, TOP, side,
            side);
    for (int from = 0; from < summary->bands; from++)
        for (int to = 0; to < summary->bands; to++) {
            const hpfi_flow *flow = &summary->flow[from][to];
            if (flow->bytes > 0)
                fprintf(out,
                        "<rect class=flow x=%d y=%d width=%d height=%d opacity=%.2f><title>From %s "
                        "to %s: %s in %" PRId64 " messages</title></rect>\n",
                        LEFT + to * step, TOP + from * step, step - gap, step - gap,
                        shade_of((double)flow->bytes / (double)most), band_name(summary, from).text,
                        band_name(summary, to).text, hpfi_as_bytes((double)flow->bytes).text,
                        flow->messages);
        }
    put_scale(out, TOP + side + 14, (double)most);
    fputs("</svg>\n", out);
}
