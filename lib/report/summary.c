/* The profiles of all ranks as one, which rank 0 holds and the formats show. */
#include "report/summary.h"

#include "base/arith.h"
#include "base/memory.h"
#include "base/threads.h"
#include "comm/real_node.h"
#include "report/collect.h"

#include <errno.h>
#include <omp.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* What one rank hands in. */
typedef struct {
    int threads, node_threads, processors, regions_left_open;
    hpfi_unshared unshared;
    hpfi_counter_faults faults;
    hpfi_flow sent[HPFI_MOST_BANDS];
    hpfi_row row[]; /* whose pointers mean nothing to the receiver */
} account;

typedef struct {
    hpfi_summary *summary;
    bool regions_left_open;
    hpfi_unshared unshared; /* the weightiest reason of any rank */
    int unshared_rank;
} merger;

static bool was_used(const hpfi_row *row)
{
    return row->figure[HPFI_COUNT_CALLS] > 0 || row->figure[HPFI_TIME_ELAPSED] > 0;
}

static int ranks_per_band(const hpfi_group *group)
{
    return (int)hpfi_ceil_div(group->size, HPFI_MOST_BANDS);
}

static hpf_status draw_up(const hpfi_group *group, const hpfi_profile *profile,
                          const hpfi_counter_names *counters, account **drawn, size_t *bytes)
{
    account *mine =
        hpfi_calloc(1, sizeof *mine + (size_t)(profile->newest->number + 1) * sizeof *mine->row);

    if (!(*drawn = mine))
        return HPF_ERR_NOMEM;
    mine->threads = hpfi_threads();
    mine->node_threads = mine->threads * hpfi_real_node_size();
    mine->processors = (int)hpfi_min(sysconf(_SC_NPROCESSORS_ONLN),
                                     (int64_t)omp_get_num_procs() * hpfi_real_node_size());
    mine->unshared = group->unshared;
    mine->regions_left_open = profile->regions_left_open;
    hpfi_counters_faults(counters, &mine->faults);
    for (int rank = 0; rank < group->size; rank++) {
        hpfi_flow *band = &mine->sent[rank / ranks_per_band(group)];
        band->messages += profile->sent[rank].messages;
        band->bytes += profile->sent[rank].bytes;
    }
    hpfi_row *end = mine->row;
    for (const hpfi_row *row = profile->newest; row; row = row->older)
        if (was_used(row))
            memcpy(end++, row, sizeof *row);
    *bytes = (size_t)((char *)end - (char *)mine);
    return HPF_SUCCESS;
}

/* Several rows of one rank may fall into one, as when the table is full. */
static void add_to_names(hpfi_profile *names, const hpfi_row *theirs)
{
    hpfi_row *row =
        theirs->number < HPFI_ROW_KINDS
            ? &names->others[theirs->kind]
            : hpfi_row_named(&(hpfi_recorder){.profile = names}, theirs->kind, theirs->name, NULL);

    for (int f = 0; f < HPFI_FIGURES; f++)
        row->figure[f] += theirs->figure[f];
    if (!*row->note)
        memcpy(row->note, theirs->note, sizeof row->note);
}

static void spread_and_clear(hpfi_summary_row *merged, hpfi_row *row, int rank)
{
    merged->kind = row->kind;
    merged->place = hpfi_line_of_place(row->name) > 0 ? row->name : NULL;
    merged->name = merged->place && row->name[0] == '/' ? strrchr(row->name, '/') + 1 : row->name;
    merged->note = row->note;
    for (int f = 0; f < HPFI_FIGURES; f++) {
        hpfi_rank_statistics *spread = &merged->figure[f];
        const int64_t value = row->figure[f];
        if (merged->ranks == 0 || value < spread->min)
            spread->min = value;
        if (merged->ranks == 0 || value > spread->max) {
            spread->max = value;
            spread->max_rank = rank;
        }
        spread->sum += (double)value;
        row->figure[f] = 0;
    }
    merged->ranks++;
}

static void take_band(hpfi_summary *summary, int rank, const account *theirs)
{
    const int band = rank / summary->ranks_per_band;
    const double members =
        (double)hpfi_min(summary->ranks_per_band, summary->ranks - band * summary->ranks_per_band);

    for (int to = 0; to < summary->bands; to++) {
        summary->flow[band][to].messages += theirs->sent[to].messages;
        summary->flow[band][to].bytes += theirs->sent[to].bytes;
    }
    for (int a = 0; a < HPFI_ACTIVITIES; a++)
        summary->band_time[band][a] +=
            (double)summary->names->others[HPFI_ROW_TOTAL].figure[a] / members;
}

static void take_account(void *argument, int rank, const void *data, size_t bytes)
{
    merger *merging = argument;
    hpfi_summary *summary = merging->summary;
    const account *theirs = data;

    for (size_t r = 0; r < (bytes - sizeof *theirs) / sizeof *theirs->row; r++)
        add_to_names(summary->names, &theirs->row[r]);
    take_band(summary, rank, theirs);
    for (hpfi_row *row = summary->names->newest; row; row = row->older)
        if (was_used(row))
            spread_and_clear(&summary->row[row->number], row, rank);

    summary->threads = (int)hpfi_max(summary->threads, theirs->threads);
    if (rank == 0 || (int64_t)theirs->node_threads * summary->crowded.processors >
                         (int64_t)summary->crowded.threads * theirs->processors) {
        summary->crowded.rank = rank;
        summary->crowded.threads = theirs->node_threads;
        summary->crowded.processors = theirs->processors;
    }
    if (theirs->unshared && (!merging->unshared || theirs->unshared < merging->unshared)) {
        merging->unshared = theirs->unshared;
        merging->unshared_rank = rank;
    }
    merging->regions_left_open |= theirs->regions_left_open > 0;
    for (int c = 0; c < HPFI_MOST_COUNTERS; c++)
        if (!*summary->faults.why[c])
            memcpy(summary->faults.why[c], theirs->faults.why[c], sizeof theirs->faults.why[c]);
}

static int by_kind_and_time(const void *first, const void *second)
{
    const hpfi_summary_row *a = first, *b = second;
    const double longer = hpfi_mean(b, HPFI_TIME_ELAPSED) - hpfi_mean(a, HPFI_TIME_ELAPSED);

    return a->kind != b->kind ? (int)a->kind - (int)b->kind : (longer > 0) - (longer < 0);
}

static void put_in_order(hpfi_summary *summary)
{
    for (int r = 0; r <= summary->names->newest->number; r++)
        if (summary->row[r].ranks > 0)
            memmove(&summary->row[summary->rows++], &summary->row[r], sizeof *summary->row);
    qsort(summary->row, (size_t)summary->rows, sizeof *summary->row, by_kind_and_time);
}

__attribute__((format(printf, 2, 3))) static void note(hpfi_summary *summary, const char *format,
                                                       ...)
{
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(summary->note[summary->notes++], HPFI_REMARK_SIZE, format, arguments);
    va_end(arguments);
}

/* One note for all the events that have one fault. */
static void note_faults(hpfi_summary *summary)
{
    bool told[HPFI_MOST_COUNTERS] = {false};

    for (int c = 0; c < summary->counters.count; c++) {
        const char *why = summary->faults.why[c];
        char names[HPFI_MOST_COUNTERS * (HPFI_COUNTER_NAME_SIZE + 2)], *end = names;
        if (!*why || told[c])
            continue;
        for (int other = c; other < summary->counters.count; other++)
            if (strcmp(summary->faults.why[other], why) == 0) {
                end = stpcpy(stpcpy(end, other > c ? ", " : ""), summary->counters.name[other]);
                told[other] = true;
            }
        note(summary, "Not counted, because %s: %s.", why, names);
    }
}

static void note_unshared(hpfi_summary *summary, hpfi_unshared reason, int rank)
{
    static const char *const because[] = {
        [HPFI_UNSHARED_NO_HEAP] = "memfd_create failed. Allow that call, or raise ulimit -n",
        [HPFI_UNSHARED_ISOLATED] =
            "they can reach each other's memory neither through /proc nor through a local socket. "
            "Let their containers share the host's network, or their user and process namespaces",
        [HPFI_UNSHARED_NO_ADDRESSES] = "it lacked address space to map theirs. Raise ulimit -v"};

    note(summary, "Rank %d used MPI and not shared memory with some ranks of its node, because %s.",
         rank, because[reason]);
}

static hpf_status create(const hpfi_group *group, const hpfi_counter_names *counters,
                         hpfi_summary **created)
{
    HPFI_PASS(HPFI_ALLOC(*created, 1));
    hpfi_summary *summary = *created;
    summary->program = program_invocation_short_name;
    summary->ranks = group->size;
    summary->ranks_per_band = ranks_per_band(group);
    summary->bands = (int)hpfi_ceil_div(group->size, summary->ranks_per_band);
    summary->counters = *counters;
    HPFI_PASS(HPFI_ALLOC(summary->row, HPFI_ROW_KINDS * (HPFI_MOST_ROWS + 1)));
    return hpfi_profile_create(1, 0, &summary->names);
}

hpf_status hpfi_summarise(hpfi_group *group, const hpfi_profile *profile,
                          const hpfi_counter_names *counters, hpfi_summary **summary)
{
    merger merging = {0};
    account *mine = NULL;
    size_t bytes = 0;
    hpf_status status = draw_up(group, profile, counters, &mine, &bytes);

    if (status == HPF_SUCCESS && group->rank == 0)
        status = create(group, counters, &merging.summary);
    status = hpfi_collect(group, status, mine, bytes, take_account, &merging);
    free(mine);
    if (status != HPF_SUCCESS)
        hpfi_summary_destroy(&merging.summary);
    if (!(*summary = merging.summary))
        return status;
    put_in_order(*summary);
    note_faults(*summary);
    if (merging.unshared)
        note_unshared(*summary, merging.unshared, merging.unshared_rank);
    if (merging.regions_left_open)
        note(*summary, "A region was still open, and hpf_finalize ended it.");
    if (group->settings.check)
        note(*summary, "HPFRT_CHECK=1 is set, and its checks are in these times.");
    return HPF_SUCCESS;
}

void hpfi_summary_destroy(hpfi_summary **summary)
{
    if (!*summary)
        return;
    hpfi_profile_destroy(&(*summary)->names);
    free((*summary)->row);
    free(*summary);
    *summary = NULL;
}

int hpfi_line_of_place(const char *name)
{
    const char *colon = strrchr(name, ':');
    const size_t digits = colon ? strspn(colon + 1, "0123456789") : 0;

    if (digits == 0 || digits > 9 || colon[1 + digits] || colon == name)
        return 0;
    return (int)strtol(colon + 1, NULL, 10);
}
