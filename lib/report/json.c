/* The report for programs. Its keys are public: add to them, and leave those there are. */
#include "report/formats.h"
#include "report/quote.h"
#include "report/tables.h"

#include <inttypes.h>

static const char *const keys[HPFI_COUNT_FIRST_COUNTER] = {
    [HPFI_TIME_BUILDING] = "building_ns",
    [HPFI_TIME_COPYING] = "copying_ns",
    [HPFI_TIME_WAITING] = "waiting_ns",
    [HPFI_TIME_COMPUTING] = "computing_ns",
    [HPFI_TIME_ELAPSED] = "elapsed_ns",
    [HPFI_TIME_GPU_KERNELS] = "gpu_kernels_ns",
    [HPFI_TIME_GPU_COPIES] = "gpu_copies_ns",
    [HPFI_COUNT_CALLS] = "calls",
    [HPFI_COUNT_MESSAGES_DIRECT] = "messages_direct",
    [HPFI_COUNT_MESSAGES_MAILBOX] = "messages_mailbox",
    [HPFI_COUNT_MESSAGES_MPI] = "messages_mpi",
    [HPFI_COUNT_BYTES_DIRECT] = "bytes_direct",
    [HPFI_COUNT_BYTES_MAILBOX] = "bytes_mailbox",
    [HPFI_COUNT_BYTES_MPI] = "bytes_mpi",
    [HPFI_COUNT_BYTES_LOCAL] = "bytes_local",
    [HPFI_COUNT_BYTES_TO_DEVICE] = "bytes_to_device",
    [HPFI_COUNT_BYTES_FROM_DEVICE] = "bytes_from_device",
    [HPFI_COUNT_ARRAYS_STAGED] = "arrays_staged",
    [HPFI_COUNT_CACHE_HITS] = "cache_hits",
    [HPFI_COUNT_CACHE_MISSES] = "cache_misses",
    [HPFI_COUNT_SCHEDULES_REUSED] = "schedules_reused",
    [HPFI_COUNT_SCHEDULES_BUILT] = "schedules_built",
    [HPFI_COUNT_PLANS_BUILT] = "plans_built",
    [HPFI_COUNT_DENORMAL_BOXES] = "denormal_boxes",
    [HPFI_COUNT_BACK_TO_BACK] = "reflects_back_to_back"};

/* What goes before the next member of a list. */
static const char *comma(int *members)
{
    return (*members)++ > 0 ? "," : "";
}

static void put_figure(FILE *out, const char *key, const hpfi_summary_row *row, hpfi_figure figure)
{
    const hpfi_rank_statistics *spread = &row->figure[figure];

    hpfi_put_json(out, key);
    fprintf(out,
            ": {\"min\": %" PRId64 ", \"mean\": %.15g, \"max\": %" PRId64
            ", \"max_rank\": %d, \"sum\": %.0f}",
            spread->min, hpfi_mean(row, figure), spread->max, spread->max_rank, spread->sum);
}

static void put_identity(FILE *out, const hpfi_summary_row *row)
{
    fprintf(out, "\"kind\": \"%s\", \"name\": ", hpfi_kind_name(row->kind));
    hpfi_put_json(out, row->place ? row->place : row->name);
}

static void put_row(FILE *out, const hpfi_summary *summary, const hpfi_summary_row *row)
{
    int members = 0;

    fputs("\n  {", out);
    put_identity(out, row);
    fprintf(out, ", \"ranks\": %d, \"note\": ", row->ranks);
    hpfi_put_json(out, row->note);
    for (hpfi_figure figure = 0; figure < HPFI_COUNT_FIRST_COUNTER; figure++) {
        fputs(",\n   ", out);
        put_figure(out, keys[figure], row, figure);
    }
    fputs(",\n   \"counters\": {", out);
    for (hpfi_figure figure = HPFI_COUNT_FIRST_COUNTER; figure < HPFI_FIGURES; figure++)
        if (hpfi_is_measured(summary, row, figure)) {
            fprintf(out, "%s\n    ", comma(&members));
            put_figure(out, summary->counters.name[figure - HPFI_COUNT_FIRST_COUNTER], row, figure);
        }
    fputs("}}", out);
}

static void put_bands(FILE *out, const hpfi_summary *summary)
{
    int flows = 0, bands = 0;

    fprintf(out, " \"ranks_per_band\": %d,\n \"bands\": [", summary->ranks_per_band);
    for (int band = 0; band < summary->bands; band++) {
        fprintf(out, "%s\n  {\"first_rank\": %d", comma(&bands), band * summary->ranks_per_band);
        for (int a = 0; a < HPFI_ACTIVITIES; a++)
            fprintf(out, ", \"%s\": %.0f", keys[a], summary->band_time[band][a]);
        fputc('}', out);
    }
    fputs("],\n \"traffic\": [", out);
    for (int from = 0; from < summary->bands; from++)
        for (int to = 0; to < summary->bands; to++) {
            const hpfi_flow *flow = &summary->flow[from][to];
            if (flow->messages > 0)
                fprintf(out,
                        "%s\n  {\"from\": %d, \"to\": %d, \"messages\": %" PRId64
                        ", \"bytes\": %" PRId64 "}",
                        comma(&flows), from * summary->ranks_per_band, to * summary->ranks_per_band,
                        flow->messages, flow->bytes);
        }
    fputs("],\n", out);
}

static void put_remarks(FILE *out, const hpfi_summary *summary)
{
    fputs(" \"notes\": [", out);
    for (int n = 0; n < summary->notes;) {
        const char *note = summary->note[n];
        fprintf(out, "%s\n  ", comma(&n));
        hpfi_put_json(out, note);
    }
    fputs("],\n \"advice\": [", out);
    for (int a = 0; a < summary->pieces_of_advice;) {
        const hpfi_advice *advice = &summary->advice[a];
        fprintf(out, "%s\n  {\"number\": %d, \"title\": \"%s\", ", comma(&a), advice->topic,
                hpfi_topic_title(advice->topic));
        put_identity(out, advice->row);
        fputs(",\n   \"text\": ", out);
        hpfi_put_json(out, advice->text);
        fputc('}', out);
    }
    fputs("]", out);
}

void hpfi_write_json(FILE *out, const hpfi_summary *summary)
{
    int rows = 0;

    fputs("{\"format_version\": 1, \"program\": ", out);
    hpfi_put_json(out, summary->program);
    fprintf(out, ", \"ranks\": %d, \"threads\": %d,\n \"rows\": [", summary->ranks,
            summary->threads);
    for (const hpfi_summary_row *row = summary->row; row < summary->row + summary->rows; row++) {
        fputs(comma(&rows), out);
        put_row(out, summary, row);
    }
    fputs("],\n", out);
    put_bands(out, summary);
    put_remarks(out, summary);
    fputs("}\n", out);
}
