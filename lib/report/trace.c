/* The timeline, in the JSON Trace Event Format that Perfetto reads. */
#include "report/internal.h"

#include "base/arith.h"
#include "base/memory.h"
#include "comm/collective.h"
#include "report/collect.h"
#include "report/quote.h"
#include "report/tables.h"

#include <inttypes.h>
#include <string.h>

enum { CALLS = 1, ACTIVITIES, GPU_KERNELS, GPU_COPIES, TRACKS = GPU_COPIES };
enum { MOST_OPEN = 4 * HPFI_MOST_NESTED_REGIONS };

typedef struct {
    hpfi_row_kind kind;
    char name[HPFI_ROW_NAME_SIZE];
} label;

typedef struct {
    int64_t begin, end;
    int label; /* or -1 for an activity */
    hpfi_figure activity;
} stretch;

/* What one rank hands in. Its labels follow the stretches, the first of which is the whole run. */
typedef struct {
    int64_t stretches, dropped;
    stretch stretch[];
} timeline;

typedef struct {
    FILE *out;
    bool one_clock;
    int64_t origin, dropped;
    int depth;
    int64_t open_until[MOST_OPEN];
} writer;

int64_t hpfi_trace_room(int ranks)
{
    return hpfi_max(1 << 10, hpfi_min(1 << 19, (1 << 22) / ranks));
}

static hpf_status pack(const hpfi_profile *profile, timeline **packed, size_t *bytes)
{
    *bytes = sizeof(timeline) + (size_t)profile->events * sizeof(stretch) +
             (size_t)(profile->newest->number + 1) * sizeof(label);
    timeline *mine = *packed = hpfi_calloc(1, *bytes);
    if (!mine)
        return HPF_ERR_NOMEM;
    mine->stretches = profile->events;
    mine->dropped = profile->dropped;
    for (int64_t e = 0; e < profile->events; e++) {
        const hpfi_event *event = &profile->event[e];
        mine->stretch[e] = (stretch){event->begin, event->end, event->row ? event->row->number : -1,
                                     event->activity};
    }
    label *labels = (label *)(mine->stretch + mine->stretches);
    for (const hpfi_row *row = profile->newest; row; row = row->older) {
        labels[row->number].kind = row->kind;
        memcpy(labels[row->number].name, row->name, sizeof row->name);
    }
    return HPF_SUCCESS;
}

/* Leaves the object open. Ids count from 1, since Perfetto takes 0 for the system's idle task. */
static void put_event(const writer *w, char phase, int rank, int track, int64_t moment,
                      const char *kind, const char *name)
{
    fprintf(w->out,
            ",\n{\"ph\":\"%c\",\"pid\":%d,\"tid\":%d,\"ts\":%.3f,\"cat\":\"%s\",\"name\":", phase,
            rank + 1, TRACKS * rank + track, (double)(moment - w->origin) / 1000, kind);
    hpfi_put_json(w->out, name);
}

static void put_slice(const writer *w, int rank, int track, const stretch *s, const char *kind,
                      const char *name)
{
    put_event(w, 'X', rank, track, s->begin, kind, name);
    fprintf(w->out, ",\"dur\":%.3f}", (double)(s->end - s->begin) / 1000);
}

/* Regions of different contexts may cross, which the slices of one track may not. */
static bool nests(writer *w, const stretch *s)
{
    while (w->depth > 0 && w->open_until[w->depth - 1] <= s->begin)
        w->depth--;
    if (w->depth == MOST_OPEN || (w->depth > 0 && s->end > w->open_until[w->depth - 1]))
        return false;
    w->open_until[w->depth++] = s->end;
    return true;
}

static void put_apart(const writer *w, int rank, const stretch *s, const label *row, int64_t id)
{
    for (int end = 0; end < 2; end++) {
        put_event(w, end ? 'e' : 'b', rank, CALLS, end ? s->end : s->begin,
                  hpfi_kind_name(row->kind), row->name);
        fprintf(w->out, ",\"id2\":{\"local\":\"%#" PRIx64 "\"}}", (uint64_t)id);
    }
}

/* Perfetto shows the id straight after the name. */
static void name_tracks(const writer *w, int rank, int last)
{
    static const char *const names[] = {[CALLS] = "calls",
                                        [ACTIVITIES] = "in the library",
                                        [GPU_KERNELS] = "GPU kernels",
                                        [GPU_COPIES] = "GPU copies"};

    fprintf(w->out,
            "%s\n{\"ph\":\"M\",\"pid\":%d,\"name\":\"process_name\",\"args\":{\"name\":\"rank "
            "%d, id\"}}",
            rank > 0 ? "," : "", rank + 1, rank);
    for (int track = CALLS; track <= last; track++)
        fprintf(w->out,
                ",\n{\"ph\":\"M\",\"pid\":%d,\"tid\":%d,\"name\":\"thread_name\",\"args\":{"
                "\"name\":\"%s\"}}",
                rank + 1, TRACKS * rank + track, names[track]);
}

static bool is_on_gpu(const stretch *s)
{
    return s->activity >= HPFI_TIME_GPU_KERNELS;
}

static void take_timeline(void *argument, int rank, const void *data, size_t bytes)
{
    writer *w = argument;
    const timeline *theirs = data;
    const label *labels = (const label *)(theirs->stretch + theirs->stretches);
    bool has_gpu = false;

    (void)bytes;
    if (rank == 0)
        fputs("{\"displayTimeUnit\":\"ns\",\"traceEvents\":[", w->out);
    /* The clocks of different nodes have nothing in common, but all ranks started together. */
    if (!w->one_clock)
        w->origin = theirs->stretch->begin;
    w->depth = 0;
    w->dropped += theirs->dropped;
    for (int64_t s = 0; s < theirs->stretches; s++)
        has_gpu |= is_on_gpu(&theirs->stretch[s]);
    name_tracks(w, rank, has_gpu ? GPU_COPIES : ACTIVITIES);
    for (const stretch *s = theirs->stretch; s < theirs->stretch + theirs->stretches; s++) {
        if (s->label < 0)
            put_slice(w, rank, ACTIVITIES, s, "activity", hpfi_activity_name(s->activity));
        else if (is_on_gpu(s))
            put_slice(w, rank, s->activity == HPFI_TIME_GPU_KERNELS ? GPU_KERNELS : GPU_COPIES, s,
                      "gpu", labels[s->label].name);
        else if (nests(w, s))
            put_slice(w, rank, CALLS, s, hpfi_kind_name(labels[s->label].kind),
                      labels[s->label].name);
        else
            put_apart(w, rank, s, &labels[s->label], s - theirs->stretch);
    }
}

hpf_status hpfi_write_trace(hpfi_group *group, hpf_status local, const hpfi_profile *profile,
                            FILE *out, int64_t *dropped)
{
    writer w = {
        .out = out, .one_clock = group->node_size == group->size, .origin = profile->event->begin};
    timeline *mine = NULL;
    size_t bytes = 0;

    HPFI_PASS(hpfi_allreduce_min(group, &w.origin));
    if (local == HPF_SUCCESS)
        local = pack(profile, &mine, &bytes);
    const hpf_status status = hpfi_collect(group, local, mine, bytes, take_timeline, &w);
    free(mine);
    if (status == HPF_SUCCESS && group->rank == 0)
        fprintf(out, "],\n\"otherData\":{\"events_dropped\":%" PRId64 "}}\n", w.dropped);
    *dropped = w.dropped;
    return status;
}
