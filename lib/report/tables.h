/* The tables that the text and the page both show, and how they write amounts. */
#ifndef HPFI_REPORT_TABLES_H
#define HPFI_REPORT_TABLES_H

#include "report/summary.h"

typedef struct {
    char text[64];
} hpfi_amount;

hpfi_amount hpfi_as_time(double nanoseconds);
hpfi_amount hpfi_as_bytes(double bytes);
/* In the figure's own unit. */
hpfi_amount hpfi_as_figure(hpfi_figure figure, double value);

/* Its ranks, threads and length. */
hpfi_amount hpfi_job_in_words(const hpfi_summary *summary);
const char *hpfi_kind_name(hpfi_row_kind kind);
const char *hpfi_activity_name(hpfi_figure activity);

typedef enum { HPFI_MIN, HPFI_MEAN, HPFI_MAX, HPFI_SUM, HPFI_RANKS } hpfi_statistic;

typedef struct {
    const char *heading;
    hpfi_figure figure;
    hpfi_statistic statistic;
} hpfi_column;

enum { HPFI_MOST_COLUMNS = 10, HPFI_MOST_TABLES = 7 };

typedef struct {
    const char *title, *caption;
    int columns;
    hpfi_column column[HPFI_MOST_COLUMNS];
} hpfi_table;

/* Those that apply to this job, and their number. The first is that of the times. */
int hpfi_tables_of(const hpfi_summary *summary, hpfi_table tables[HPFI_MOST_TABLES]);
/* A table leaves out the rows that would be all zeros, but for the whole run. */
bool hpfi_table_shows(const hpfi_summary *summary, const hpfi_table *table,
                      const hpfi_summary_row *row);
hpfi_amount hpfi_table_cell(const hpfi_column *column, const hpfi_summary_row *row);

#endif
