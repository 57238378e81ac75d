/* The report as one page, with no script and nothing to fetch. */
#include "report/formats.h"
#include "report/internal.h"
#include "report/quote.h"
#include "report/tables.h"

static const char head[] =
    "<!DOCTYPE html>\n<html lang=en>\n<meta charset=utf-8>\n"
    "<meta http-equiv=Content-Security-Policy content=\"default-src 'none'; style-src "
    "'unsafe-inline'\">\n"
    "<meta name=viewport content='width=device-width, initial-scale=1'>\n"
    "<style>\n"
    ":root{color-scheme:light dark;--faint:#8882;--muted:#667}\n"
    "@media(prefers-color-scheme:dark){:root{--muted:#aab}}\n"
    "body{font:15px/1.45 system-ui,sans-serif;max-width:70rem;margin:2rem auto;padding:0 1rem}\n"
    "h1{margin:0;overflow-wrap:anywhere}h2{font-size:1.15rem;margin:1.8rem 0 .4rem}\n"
    "small,.kind,.zero{color:var(--muted);font-weight:normal}\n"
    "svg{max-width:100%;font-size:12px}text{fill:currentColor}\n"
    ".pictures{display:flex;flex-wrap:wrap;gap:0 2rem}.wide{overflow-x:auto}\n"
    "table{border-collapse:collapse;font-variant-numeric:tabular-nums}\n"
    "th,td{padding:.15rem .6rem;text-align:right;white-space:nowrap}\n"
    "tr{border-bottom:1px solid var(--faint)}tbody tr:hover{background:var(--faint)}\n"
    ".kind,.name{text-align:left}\n"
    ".name{white-space:normal;overflow-wrap:anywhere;min-width:12rem;width:19rem}\n"
    ".bar{display:flex;width:11rem;height:.8rem}\n"
    ".key{display:inline-block;width:.75rem;height:.75rem;margin:0 .3rem 0 .7rem}\n"
    ".building{fill:#c9579f;background:#c9579f}.copying{fill:#12a07a;background:#12a07a}\n"
    ".waiting{fill:#e9a015;background:#e9a015}.computing{fill:#2f7fc8;background:#2f7fc8}\n"
    ".flow{fill:#d1491c}.ground{fill:var(--faint)}\n"
    "dt{font-weight:bold;margin-top:.6rem}dd{margin:.2rem 0 0 1.7rem;overflow-wrap:anywhere}\n"
    ".source{font-size:13px}.source tr{border:0}.source td{padding:0 .6rem}\n"
    ".source .code{text-align:left;font-family:monospace;white-space:pre}\n"
    "summary{cursor:pointer;overflow-wrap:anywhere}\n"
    "</style>\n";

static void put_pictures(FILE *out, const hpfi_summary *summary)
{
    fputs("<div class=pictures>\n<div><h2>Time by rank <small>", out);
    for (int a = HPFI_ACTIVITIES - 1; a >= 0; a--)
        fprintf(out, "<span class='key %s'></span>%s", hpfi_activity_name((hpfi_figure)a),
                hpfi_activity_name((hpfi_figure)a));
    fputs("</small></h2>\n", out);
    hpfi_draw_times(out, summary);
    fputs("</div>\n<div><h2>Traffic <small>from the row's rank to the column's</small></h2>\n",
          out);
    hpfi_draw_traffic(out, summary);
    fputs("</div></div>\n", out);
    if (summary->ranks_per_band > 1)
        fprintf(out, "<p>Each row and column is a band of %d ranks.</p>\n",
                summary->ranks_per_band);
}

static void put_bar(FILE *out, const hpfi_summary *summary, const hpfi_summary_row *row)
{
    fputs("<td><div class=bar>", out);
    for (int a = HPFI_ACTIVITIES - 1; a >= 0; a--)
        fprintf(out, "<span class=%s style='width:%.2f%%'></span>",
                hpfi_activity_name((hpfi_figure)a),
                100 * hpfi_mean(row, (hpfi_figure)a) /
                    (hpfi_mean(summary->row, HPFI_TIME_ELAPSED) + 1));
    fputs("</div></td>", out);
}

static void put_cell(FILE *out, const hpfi_column *column, const hpfi_summary_row *row)
{
    const hpfi_figure figure = column->figure;
    const hpfi_rank_statistics *spread = &row->figure[figure];

    if (spread->max == 0)
        fputs("<td class=zero>", out);
    else if (column->statistic == HPFI_RANKS)
        fputs("<td>", out);
    else
        fprintf(out, "<td title='min %s, mean %s, max %s on rank %d'>",
                hpfi_as_figure(figure, (double)spread->min).text,
                hpfi_as_figure(figure, hpfi_mean(row, figure)).text,
                hpfi_as_figure(figure, (double)spread->max).text, spread->max_rank);
    fprintf(out, "%s</td>", hpfi_table_cell(column, row).text);
}

static void put_table(FILE *out, const hpfi_summary *summary, const hpfi_table *table, bool bars)
{
    const hpfi_column *end = table->column + table->columns;

    fprintf(out, "<h2>%s <small>%s</small></h2>\n", table->title, table->caption);
    fputs("<div class=wide><table><thead><tr><th class=name>name</th><th class=kind>kind</th>",
          out);
    for (const hpfi_column *c = table->column; c < end; c++) {
        fputs("<th>", out);
        hpfi_put_html(out, c->heading);
        fputs("</th>", out);
    }
    fprintf(out, "%s</tr></thead><tbody>\n", bars ? "<th class=kind>share of the run</th>" : "");
    for (const hpfi_summary_row *row = summary->row; row < summary->row + summary->rows; row++) {
        if (!hpfi_table_shows(summary, table, row))
            continue;
        fputs("<tr><td class=name>", out);
        hpfi_put_html(out, row->name);
        fprintf(out, "</td><td class=kind>%s</td>", hpfi_kind_name(row->kind));
        for (const hpfi_column *c = table->column; c < end; c++)
            put_cell(out, c, row);
        if (bars)
            put_bar(out, summary, row);
        fputs("</tr>\n", out);
    }
    fputs("</tbody></table></div>\n", out);
}

static void put_remarks(FILE *out, const hpfi_summary *summary)
{
    if (summary->notes > 0)
        fputs("<h2>Notes</h2>\n", out);
    for (int n = 0; n < summary->notes; n++) {
        fputs("<p>", out);
        hpfi_put_html(out, summary->note[n]);
        fputs("</p>\n", out);
    }
    fprintf(out, "<h2 id=advice>Advice <small>%s</small></h2>\n<dl>\n",
            summary->pieces_of_advice > 0 ? "<code>hpfrt-explain --advice=NUMBER</code> says more"
                                          : "none");
    for (int a = 0; a < summary->pieces_of_advice; a++) {
        const hpfi_advice *advice = &summary->advice[a];
        if (a == 0 || advice->topic != advice[-1].topic)
            fprintf(out, "<dt>[%d] %s</dt>\n", advice->topic, hpfi_topic_title(advice->topic));
        fputs("<dd>", out);
        hpfi_put_html(out, advice->text);
        fputs("</dd>\n", out);
    }
    fputs("</dl>\n", out);
}

void hpfi_write_html(FILE *out, const hpfi_summary *summary)
{
    hpfi_table tables[HPFI_MOST_TABLES];
    const int count = hpfi_tables_of(summary, tables);

    fprintf(out, "%s<title>", head);
    hpfi_put_html(out, summary->program);
    fputs(": libhpfrt's report</title>\n<h1>", out);
    hpfi_put_html(out, summary->program);
    fprintf(out,
            "</h1>\n<p>libhpfrt's report on %s. Point at a figure for its spread over the ranks.%s"
            "</p>\n",
            hpfi_job_in_words(summary).text,
            summary->pieces_of_advice > 0 ? " There is <a href=#advice>advice</a> at the end."
                                          : "");
    put_pictures(out, summary);
    for (int t = 0; t < count; t++)
        put_table(out, summary, &tables[t], t == 0);
    hpfi_put_sources(out, summary);
    put_remarks(out, summary);
    fputs("</html>\n", out);
}
