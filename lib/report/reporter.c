/* A context's recording, from its start to the files at its end. */
#include "report/reporter.h"

#include "comm/collective.h"
#include "report/advice.h"
#include "report/formats.h"
#include "report/internal.h"

#include <inttypes.h>
#include <locale.h>
#include <stdatomic.h>

struct hpfi_reporter {
    hpfi_group *group;
    hpfi_recorder recorder;
    hpfi_profile *profile; /* NULL if it records into its parent's */
    hpfi_report_format format;
    hpfi_counter_names counters;
    hpfi_destination report, trace; /* on rank 0 */
};

/* The recording contexts that this process was rank 0 of. */
static atomic_int contexts_led;

static hpf_status create(hpfi_runtime *runtime, hpfi_reporter **reporter)
{
    HPFI_PASS(HPFI_ALLOC(*reporter, 1));
    (*reporter)->group = &runtime->group;
    (*reporter)->recorder.stats = &runtime->group.stats;
    (*reporter)->recorder.schedules = &runtime->schedules;
    return HPF_SUCCESS;
}

static hpf_status blame(const char *variable, hpf_status status)
{
    return status == HPF_SUCCESS ? status : HPFI_FAIL(status, "%s: %s", variable, hpfi_message());
}

/* No two contexts of a job get the same tag, and the usual one gets none. */
static void make_tag(char tag[32], int earlier_contexts)
{
    int world_rank = 0, length = 0;

    MPI_Comm_rank(MPI_COMM_WORLD, &world_rank);
    *tag = '\0';
    if (world_rank > 0)
        length = snprintf(tag, 16, ".rank%d", world_rank);
    if (earlier_contexts > 0)
        snprintf(tag + length, 16, ".%d", earlier_contexts + 1);
}

static hpf_status choose_destinations(hpfi_reporter *reporter, const hpfi_report_options *wishes)
{
    const char *unasked = wishes->format == HPFI_JSON   ? "hpfrt-report.json"
                          : wishes->format == HPFI_HTML ? "hpfrt-report.html"
                                                        : "";
    const char *path = *wishes->report_path ? wishes->report_path : unasked;
    char tag[32];

    make_tag(tag, contexts_led++);
    HPFI_PASS(blame("HPFRT_REPORT", hpfi_destination_choose(&reporter->report, path, tag)));
    HPFI_PASS(
        blame("HPFRT_TRACE", hpfi_destination_choose(&reporter->trace, wishes->trace_path, tag)));
    reporter->report.announced |= *path && !*wishes->report_path;
    if (hpfi_destinations_clash(&reporter->report, &reporter->trace))
        return HPFI_FAIL(HPF_ERR_ARG, "HPFRT_REPORT and HPFRT_TRACE name the same file");
    return HPF_SUCCESS;
}

static hpf_status prepare(hpfi_runtime *runtime, const hpfi_report_options *wishes,
                          hpfi_reporter **made)
{
    const int ranks = runtime->group.size;

    HPFI_PASS(create(runtime, made));
    hpfi_reporter *reporter = *made;
    reporter->format = wishes->format;
    HPFI_PASS(hpfi_profile_create(ranks, *wishes->trace_path ? hpfi_trace_room(ranks) : 0,
                                  &reporter->profile));
    reporter->recorder.profile = reporter->profile;
    if (runtime->group.rank == 0)
        HPFI_PASS(choose_destinations(reporter, wishes));
    if (wishes->counters.count > 0) {
        reporter->counters = wishes->counters;
        hpfi_counters_start(&reporter->counters);
        reporter->profile->read_counters = hpfi_counters_read;
    }
    return HPF_SUCCESS;
}

hpf_status hpfi_reporter_open(hpfi_runtime *runtime, hpfi_reporter **reporter)
{
    hpfi_group *group = &runtime->group;
    hpfi_report_options wishes;
    const hpf_status read = hpfi_report_options_read(&wishes);

    *reporter = NULL;
    HPFI_PASS(hpfi_agree_on(group, read, wishes.fingerprint, "HPFRT_ environment variables"));
    if (wishes.format == HPFI_NO_REPORT && !*wishes.trace_path)
        return HPF_SUCCESS;
    const hpf_status status = hpfi_agree(group, prepare(runtime, &wishes, reporter));
    if (status != HPF_SUCCESS) {
        hpfi_reporter_abandon(reporter);
        return status;
    }
    group->recorder = &(*reporter)->recorder;
    hpfi_profile_start(group->recorder);
    return HPF_SUCCESS;
}

static hpf_status share(hpfi_runtime *runtime, const hpfi_recorder *parent,
                        const hpfi_rank_list *ranks, hpfi_reporter **made)
{
    HPFI_PASS(create(runtime, made));
    hpfi_recorder *recorder = &(*made)->recorder;
    recorder->profile = parent->profile;
    HPFI_PASS(HPFI_ALLOC(recorder->profile_rank, runtime->group.size));
    for (int r = 0; r < runtime->group.size; r++) {
        const int rank = hpfi_rank_list_at(ranks, r);
        recorder->profile_rank[r] = parent->profile_rank ? parent->profile_rank[rank] : rank;
    }
    return HPF_SUCCESS;
}

hpf_status hpfi_reporter_join(hpfi_runtime *runtime, const hpfi_group *parent,
                              const hpfi_rank_list *ranks, hpfi_reporter **reporter)
{
    int threads = MPI_THREAD_SINGLE;

    *reporter = NULL;
    if (!parent->recorder)
        return HPF_SUCCESS;
    /* Then the task and its parent may be in calls at once, and a profile has no lock. */
    MPI_Query_thread(&threads);
    int64_t concurrent = threads == MPI_THREAD_MULTIPLE;
    HPFI_PASS(hpfi_allreduce_max(&runtime->group, &concurrent));
    if (concurrent)
        return hpfi_reporter_open(runtime, reporter);
    const hpf_status status =
        hpfi_agree(&runtime->group, share(runtime, parent->recorder, ranks, reporter));
    if (status == HPF_SUCCESS)
        runtime->group.recorder = &(*reporter)->recorder;
    else
        hpfi_reporter_abandon(reporter);
    return status;
}

static bool tell(const char *what, const hpfi_destination *destination, hpf_status status)
{
    if (status != HPF_SUCCESS)
        fprintf(stderr, "libhpfrt: the %s was not written: %s\n", what, hpfi_message());
    else if (destination->announced)
        fprintf(stderr, "libhpfrt: the %s is in %s\n", what, destination->path);
    return status == HPF_SUCCESS;
}

static bool put_report(hpfi_destination *destination, hpfi_report_format format,
                       const hpfi_summary *summary)
{
    static void (*const writers[])(FILE *, const hpfi_summary *) = {[HPFI_TEXT] = hpfi_write_text,
                                                                    [HPFI_JSON] = hpfi_write_json,
                                                                    [HPFI_HTML] = hpfi_write_html};
    const hpf_status status = hpfi_destination_open(destination);

    if (status == HPF_SUCCESS)
        writers[format](destination->stream, summary);
    return tell("report", destination, hpfi_destination_close(destination, status));
}

static void write_report(hpfi_reporter *reporter)
{
    hpfi_summary *summary = NULL;
    const hpf_status status =
        hpfi_summarise(reporter->group, reporter->profile, &reporter->counters, &summary);

    if (reporter->group->rank != 0)
        return;
    if (status != HPF_SUCCESS) {
        tell("report", &reporter->report, status);
        return;
    }
    hpfi_advise(summary);
    /* The figures may have taken hours to come by. */
    if (!put_report(&reporter->report, reporter->format, summary) && *reporter->report.path)
        put_report(&(hpfi_destination){0}, HPFI_TEXT, summary);
    hpfi_summary_destroy(&summary);
}

static void write_trace(hpfi_reporter *reporter)
{
    hpfi_group *group = reporter->group;
    hpfi_destination *trace = &reporter->trace;
    hpf_status status = group->rank == 0 ? hpfi_destination_open(trace) : HPF_SUCCESS;
    int64_t dropped = 0;

    status = hpfi_write_trace(group, status, reporter->profile, trace->stream, &dropped);
    if (group->rank == 0 && tell("trace", trace, hpfi_destination_close(trace, status)) &&
        dropped > 0)
        fprintf(stderr,
                "libhpfrt: the trace has each rank's first %" PRId64 " events, and lacks %" PRId64
                " later ones\n",
                hpfi_trace_room(group->size), dropped);
}

static void write_files(hpfi_reporter *reporter)
{
    /* The program's locale may write numbers with commas. Naming "C" allocates nothing. */
    const locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0), before = uselocale(plain);

    hpfi_profile_stop(&reporter->recorder);
    hpfi_gpu_times_stop(&reporter->recorder);
    reporter->group->recorder = NULL;
    if (reporter->format != HPFI_NO_REPORT)
        write_report(reporter);
    if (reporter->profile->event)
        write_trace(reporter);
    uselocale(before);
    if (plain)
        freelocale(plain);
}

void hpfi_reporter_close(hpfi_reporter **reporter)
{
    if (!*reporter)
        return;
    hpfi_recorder_catch_up(&(*reporter)->recorder);
    if ((*reporter)->profile)
        write_files(*reporter);
    hpfi_reporter_abandon(reporter);
}

void hpfi_reporter_abandon(hpfi_reporter **reporter)
{
    hpfi_reporter *gone = *reporter;

    if (!gone)
        return;
    hpfi_gpu_times_stop(&gone->recorder);
    gone->group->recorder = NULL;
    hpfi_profile_destroy(&gone->profile);
    free(gone->recorder.profile_rank);
    free(gone);
    *reporter = NULL;
}
