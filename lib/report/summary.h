/* The profiles of all ranks as one, which rank 0 holds and the formats show. */
#ifndef HPFI_REPORT_SUMMARY_H
#define HPFI_REPORT_SUMMARY_H

#include "comm/profile/profile.h"
#include "comm/profile/record.h"
#include "report/counters.h"
#include "report/topics.h"

/* In a larger job, the traffic and the times by rank are those of bands of consecutive ranks. */
enum { HPFI_MOST_BANDS = 128, HPFI_REMARK_SIZE = 1400, HPFI_MOST_REMARKS = 32 };

/* A figure over the ranks that have its row. */
typedef struct {
    int64_t min, max;
    double sum;
    int max_rank;
} hpfi_rank_statistics;

typedef struct {
    hpfi_row_kind kind;
    int ranks;
    const char *name, *note;
    /* Of a row that is named FILE:LINE: the whole of that, of which `name` may be the end. */
    const char *place;
    hpfi_rank_statistics figure[HPFI_FIGURES];
} hpfi_summary_row;

typedef struct {
    hpfi_topic topic;
    const hpfi_summary_row *row;
    char text[HPFI_REMARK_SIZE];
} hpfi_advice;

typedef struct {
    const char *program;
    int ranks, threads; /* the most of any rank */
    /* The rank whose node has the most threads for each processor. */
    struct {
        int rank, threads, processors;
    } crowded;

    /* By kind, and within a kind the longest first. The first is the whole run. */
    int rows;
    hpfi_summary_row *row;
    hpfi_profile *names; /* holds their texts */

    int bands, ranks_per_band;
    hpfi_flow flow[HPFI_MOST_BANDS][HPFI_MOST_BANDS];   /* from, to */
    double band_time[HPFI_MOST_BANDS][HPFI_ACTIVITIES]; /* of its mean rank */

    /* An event counts only if it did on all ranks. */
    hpfi_counter_names counters;
    hpfi_counter_faults faults;

    /* What a reader of the figures should know, and then what to do about them. */
    int notes, pieces_of_advice;
    char note[HPFI_MOST_REMARKS][HPFI_REMARK_SIZE];
    hpfi_advice advice[HPFI_MOST_REMARKS];
} hpfi_summary;

/* Collective. Ranks other than 0 get NULL. */
hpf_status hpfi_summarise(hpfi_group *group, const hpfi_profile *profile,
                          const hpfi_counter_names *counters, hpfi_summary **summary);
/* Accepts NULL, leaves NULL. */
void hpfi_summary_destroy(hpfi_summary **summary);

static inline double hpfi_mean(const hpfi_summary_row *row, hpfi_figure figure)
{
    return row->figure[figure].sum / row->ranks;
}

/* Counters are not read between the loops of a tile. */
static inline bool hpfi_is_measured(const hpfi_summary *summary, const hpfi_summary_row *row,
                                    hpfi_figure figure)
{
    const int counter = (int)figure - HPFI_COUNT_FIRST_COUNTER;

    return counter < 0 || (counter < summary->counters.count && !*summary->faults.why[counter] &&
                           row->kind != HPFI_ROW_TILED_LOOP);
}

/* The LINE of a name FILE:LINE, or 0 if it has another form. */
int hpfi_line_of_place(const char *name);

#endif
