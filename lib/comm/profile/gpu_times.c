/* The GPU's own times. They are known only once its work is done, so each piece of work waits in a
 * queue, between the openings and closings of the rows that are to get it. */
#include "comm/profile/profile.h"

#include "base/arith.h"
#include "comm/profile/record.h"
#include "device/streams.h"

enum { QUEUE_LENGTH = 2048, KINDS_OF_WORK = 2 };

/* A piece of work; or without a recorder, the opening or closing of a row. */
typedef struct {
    hpfi_recorder *recorder;
    hpfi_device_event *begin, *end;
    hpfi_device_work work;
    int64_t asked_at;
    const hpfi_row *during;
    hpfi_row *row;
    int sign;
} entry;

struct hpfi_gpu_times {
    int64_t meter[KINDS_OF_WORK];
    size_t added, entered;
    entry queue[QUEUE_LENGTH];
};

/* The driver gives only differences, as floats. So each piece of work is placed from the one before
 * it, and never earlier than the host asked for it. */
static void enter_work(hpfi_profile *profile, const entry *work)
{
    hpfi_recorder *recorder = work->recorder;
    hpfi_device *device = recorder->gpu.device;
    int64_t length = 0, gap = 0;

    if (hpfi_device_time_between(device, work->begin, work->end, &length)) {
        const bool follows =
            hpfi_device_time_between(device, recorder->gpu.last, work->begin, &gap);
        const int64_t begin = hpfi_max(follows ? recorder->gpu.last_at + gap : 0, work->asked_at);
        profile->gpu_times->meter[work->work] += length;
        hpfi_profile_add_event(profile, (hpfi_event){begin, begin + length, work->during,
                                                     HPFI_TIME_GPU_KERNELS + work->work});
        recorder->gpu.last_at = begin + length;
    }
    hpfi_device_free_event(device, work->begin);
    hpfi_device_free_event(device, recorder->gpu.last);
    recorder->gpu.last = work->end;
}

static void enter_oldest(hpfi_profile *profile)
{
    struct hpfi_gpu_times *times = profile->gpu_times;
    const entry *oldest = &times->queue[times->entered++ % QUEUE_LENGTH];

    if (oldest->recorder)
        enter_work(profile, oldest);
    for (int work = 0; !oldest->recorder && work < KINDS_OF_WORK; work++)
        oldest->row->figure[HPFI_TIME_GPU_KERNELS + work] += oldest->sign * times->meter[work];
}

static void add(hpfi_profile *profile, entry added)
{
    struct hpfi_gpu_times *times = profile->gpu_times;

    if (times->added - times->entered == QUEUE_LENGTH)
        enter_oldest(profile);
    times->queue[times->added++ % QUEUE_LENGTH] = added;
}

static void observe(void *argument, hpfi_device_work work, bool after)
{
    hpfi_recorder *recorder = argument;
    const hpfi_profile *profile = recorder->profile;

    if (!after) {
        recorder->gpu.asked_at = hpfi_nanoseconds();
        recorder->gpu.begun = hpfi_device_mark(recorder->gpu.device);
        return;
    }
    add(recorder->profile, (entry){.recorder = recorder,
                                   .begin = recorder->gpu.begun,
                                   .end = hpfi_device_mark(recorder->gpu.device),
                                   .work = work,
                                   .asked_at = recorder->gpu.asked_at,
                                   .during = profile->call && profile->call->depth > 0
                                                 ? profile->call
                                                 : &profile->others[HPFI_ROW_CALL]});
}

void hpfi_gpu_times_start(hpfi_recorder *recorder, hpfi_device *device)
{
    if (!recorder->profile->gpu_times && HPFI_ALLOC(recorder->profile->gpu_times, 1) != HPF_SUCCESS)
        return;
    recorder->gpu.device = device;
    hpfi_device_observe(device, observe, recorder);
}

void hpfi_gpu_times_stop(hpfi_recorder *recorder)
{
    const struct hpfi_gpu_times *times = recorder->profile ? recorder->profile->gpu_times : NULL;

    while (times && times->entered < times->added)
        enter_oldest(recorder->profile);
    if (!recorder->gpu.device)
        return;
    hpfi_device_observe(recorder->gpu.device, NULL, NULL);
    hpfi_device_free_event(recorder->gpu.device, recorder->gpu.last);
    recorder->gpu.device = NULL;
}

void hpfi_gpu_times_note_row(hpfi_profile *profile, hpfi_row *row, int sign)
{
    add(profile, (entry){.row = row, .sign = sign});
}
