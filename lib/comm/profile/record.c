/* A profile's meter and trace, and the scopes that read them. */
#include "comm/profile/record.h"
#include "comm/profile/profile.h"

#include <string.h>
#include <time.h>

int64_t hpfi_nanoseconds(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * INT64_C(1000000000) + now.tv_nsec;
}

void hpfi_recorder_count(hpfi_recorder *recorder, hpfi_figure figure, int64_t amount)
{
    recorder->profile->meter[figure] += amount;
}

void hpfi_recorder_message(hpfi_recorder *recorder, int peer, hpfi_transport route, size_t bytes)
{
    hpfi_profile *profile = recorder->profile;
    hpfi_flow *flow = &profile->sent[recorder->profile_rank ? recorder->profile_rank[peer] : peer];

    profile->meter[HPFI_COUNT_MESSAGES_DIRECT + route - HPFI_DIRECT]++;
    profile->meter[HPFI_COUNT_BYTES_DIRECT + route - HPFI_DIRECT] += (int64_t)bytes;
    flow->messages++;
    flow->bytes += (int64_t)bytes;
}

void hpfi_recorder_denormals(hpfi_recorder *recorder)
{
    recorder->denormal_boxes++;
}

static void follow(hpfi_recorder *recorder, hpfi_figure figure, int64_t count)
{
    recorder->profile->meter[figure] += count - recorder->seen[figure];
    recorder->seen[figure] = count;
}

void hpfi_recorder_catch_up(hpfi_recorder *recorder)
{
    follow(recorder, HPFI_COUNT_BYTES_TO_DEVICE, recorder->stats->bytes_to_device);
    follow(recorder, HPFI_COUNT_BYTES_FROM_DEVICE, recorder->stats->bytes_from_device);
    follow(recorder, HPFI_COUNT_ARRAYS_STAGED, recorder->stats->arrays_staged);
    follow(recorder, HPFI_COUNT_DENORMAL_BOXES, recorder->denormal_boxes);
    follow(recorder, HPFI_COUNT_CACHE_HITS, recorder->stats->cache_hits);
    follow(recorder, HPFI_COUNT_PLANS_BUILT, recorder->stats->plans_built);
    follow(recorder, HPFI_COUNT_SCHEDULES_REUSED, recorder->schedules->hits);
    follow(recorder, HPFI_COUNT_SCHEDULES_BUILT,
           recorder->stats->schedules_built + recorder->schedules->built);
}

hpfi_event *hpfi_profile_add_event(hpfi_profile *profile, hpfi_event event)
{
    if (profile->events == profile->most_events) {
        profile->dropped += profile->event != NULL;
        return NULL;
    }
    profile->event[profile->events] = event;
    return &profile->event[profile->events++];
}

/* Computing is what the trace leaves blank. */
static void trace_activity(hpfi_profile *profile, hpfi_figure activity, int64_t now)
{
    hpfi_event *latest = profile->latest_activity;

    if (latest && latest->activity == activity && latest->end == profile->since) {
        latest->end = now;
    } else if (activity != HPFI_TIME_COMPUTING) {
        const hpfi_event event = {profile->since, now, NULL, activity};
        profile->latest_activity = hpfi_profile_add_event(profile, event);
        /* One that is dropped still grows, so that it counts once. */
        if (!profile->latest_activity)
            profile->latest_activity = memcpy(&profile->dropped_activity, &event, sizeof event);
    }
}

void hpfi_recorder_charge(hpfi_recorder *recorder, hpfi_figure activity)
{
    hpfi_profile *profile = recorder->profile;
    const int64_t now = hpfi_nanoseconds();

    if (profile->event)
        trace_activity(profile, activity, now);
    profile->meter[activity] += now - profile->since;
    profile->meter[HPFI_TIME_ELAPSED] += now - profile->since;
    profile->since = now;
}

hpfi_interval hpfi_recorder_turn_to(hpfi_recorder *recorder, hpfi_figure activity)
{
    const hpfi_figure outer = recorder->profile->activity;

    if (activity != outer)
        hpfi_recorder_charge(recorder, outer);
    recorder->profile->activity = activity;
    return (hpfi_interval){recorder, outer};
}

/* How long it took: the pause between two calls must not seem longer for it. */
static int64_t read_counters(hpfi_profile *profile)
{
    if (!profile->read_counters)
        return 0;
    const int64_t began = hpfi_nanoseconds();
    profile->read_counters(&profile->meter[HPFI_COUNT_FIRST_COUNTER]);
    return hpfi_nanoseconds() - began;
}

hpfi_scope hpfi_scope_open(hpfi_recorder *recorder, hpfi_row *row, hpfi_figure activity, int calls)
{
    hpfi_profile *profile = recorder->profile;

    row->figure[HPFI_COUNT_CALLS] += calls;
    if (row->depth++ > 0)
        return (hpfi_scope){recorder, row};
    const int64_t reading = read_counters(profile);
    hpfi_recorder_catch_up(recorder);
    hpfi_recorder_charge(recorder, profile->activity);
    row->outer_activity = profile->activity;
    profile->activity = activity;
    for (int f = 0; f < HPFI_FIGURES; f++)
        row->figure[f] -= profile->meter[f];
    if (profile->gpu_times)
        hpfi_gpu_times_note_row(profile, row, -1);
    row->event = hpfi_profile_add_event(
        profile, (hpfi_event){profile->since, profile->since, row, activity});
    if (row->kind != HPFI_ROW_REGION) {
        profile->call = row;
        profile->calls_opened++;
        profile->pause_before_call = profile->since - reading - profile->closed_at;
    }
    return (hpfi_scope){recorder, row};
}

void hpfi_scope_close(hpfi_scope scope)
{
    hpfi_profile *profile = scope.recorder->profile;
    hpfi_row *row = scope.row;

    if (--row->depth > 0)
        return;
    hpfi_recorder_charge(scope.recorder, profile->activity);
    hpfi_recorder_catch_up(scope.recorder);
    const int64_t reading = read_counters(profile);
    profile->activity = row->outer_activity;
    for (int f = 0; f < HPFI_FIGURES; f++)
        row->figure[f] += profile->meter[f];
    if (profile->gpu_times)
        hpfi_gpu_times_note_row(profile, row, 1);
    if (row->event)
        row->event->end = profile->since;
    if (row->kind != HPFI_ROW_REGION)
        profile->closed_at = profile->since + reading;
}

void hpfi_profile_start(hpfi_recorder *recorder)
{
    recorder->profile->since = hpfi_nanoseconds();
    hpfi_scope_open(recorder, &recorder->profile->others[HPFI_ROW_TOTAL], HPFI_TIME_COMPUTING, 1);
}

void hpfi_profile_stop(hpfi_recorder *recorder)
{
    hpfi_scope_close((hpfi_scope){recorder, &recorder->profile->others[HPFI_ROW_TOTAL]});
}
