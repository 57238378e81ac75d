/* A device's second stream, and its graphs, events and ranges. */
#include "device/streams.h"

#include "device/driver.h"

#include <math.h>

/* It comes with the toolkit, and finds a profiler at run time. */
#if __has_include(<nvtx3/nvToolsExt.h>)
#include <nvtx3/nvToolsExt.h>
#else
#define nvtxRangePushA(name) (void)(name)
#define nvtxRangePop()
#endif

/* The driver takes a priority beyond its range for the nearest that it has. */
enum { HIGHEST_PRIORITY = -100 };

static const char ordering[] = "order the work of two streams";

static hpf_status need_second_stream(hpfi_device *device)
{
    if (!device->second_stream)
        HPFI_PASS(HPFI_DRIVE(
            device, "make a stream",
            create_stream(&device->second_stream, HPFI_CUDA_NON_BLOCKING, HIGHEST_PRIORITY)));
    if (!device->between_streams)
        HPFI_PASS(HPFI_DRIVE(device, ordering,
                             create_event(&device->between_streams, HPFI_CUDA_WITHOUT_TIMING)));
    return HPF_SUCCESS;
}

static hpf_status follow(hpfi_device *device, void *follower, void *leader)
{
    HPFI_PASS(HPFI_DRIVE(device, ordering, record_event(device->between_streams, leader)));
    return HPFI_DRIVE(device, ordering, follow_event(follower, device->between_streams, 0));
}

hpf_status hpfi_device_fork(hpfi_device *device)
{
    HPFI_PASS(need_second_stream(device));
    return follow(device, device->second_stream, device->stream);
}

void hpfi_device_swap_streams(hpfi_device *device)
{
    void *const first = device->stream;

    device->stream = device->second_stream;
    device->second_stream = first;
}

hpf_status hpfi_device_join(hpfi_device *device)
{
    return follow(device, device->stream, device->second_stream);
}

void hpfi_device_close_streams(hpfi_device *device)
{
    hpfi_device_free_event(device, device->between_streams);
    if (device->second_stream)
        hpfi_device_enter(device)->destroy_stream(device->second_stream);
}

int64_t hpfi_device_waits(const hpfi_device *device)
{
    return device->waits;
}

/* The default stream cannot be captured, and the program's may be in use on another thread. */
bool hpfi_device_begin_capture(hpfi_device *device)
{
    if (need_second_stream(device) != HPF_SUCCESS ||
        hpfi_device_enter(device)->begin_capture(device->second_stream, HPFI_CUDA_RELAXED) != 0)
        return false;
    hpfi_device_swap_streams(device);
    return true;
}

bool hpfi_device_end_capture(hpfi_device *device, hpfi_device_graph **graph)
{
    const hpfi_driver *driver = hpfi_device_enter(device);
    void *captured = NULL, *made = NULL, *changed_node = NULL;
    int change = 0;

    hpfi_device_swap_streams(device);
    if (driver->end_capture(device->second_stream, &captured) != 0)
        return false;
    if (*graph && driver->update_graph(*graph, captured, &changed_node, &change) != 0)
        hpfi_device_free_graph(device, graph);
    if (!*graph && driver->instantiate_graph(&made, captured, 0) == 0)
        *graph = made;
    driver->destroy_captured(captured);
    return *graph != NULL;
}

hpf_status hpfi_device_launch_graph(hpfi_device *device, hpfi_device_graph *graph)
{
    return HPFI_DRIVE(device, "launch a graph", launch_graph(graph, device->stream));
}

void hpfi_device_free_graph(hpfi_device *device, hpfi_device_graph **graph)
{
    if (*graph)
        hpfi_device_enter(device)->destroy_graph(*graph);
    *graph = NULL;
}

hpfi_device_event *hpfi_device_mark(hpfi_device *device)
{
    const hpfi_driver *driver = hpfi_device_enter(device);
    void *event = NULL;

    if (driver->create_event(&event, 0) != 0)
        return NULL;
    if (driver->record_event(event, device->stream) == 0)
        return event;
    driver->destroy_event(event);
    return NULL;
}

bool hpfi_device_time_between(hpfi_device *device, hpfi_device_event *earlier,
                              hpfi_device_event *later, int64_t *nanoseconds)
{
    const hpfi_driver *driver = hpfi_device_enter(device);
    float milliseconds = 0;

    if (!earlier || !later || driver->wait_for_event(later) != 0 ||
        driver->time_between(&milliseconds, earlier, later) != 0)
        return false;
    *nanoseconds = llround(1e6 * (double)milliseconds);
    return true;
}

void hpfi_device_free_event(hpfi_device *device, hpfi_device_event *event)
{
    if (event)
        hpfi_device_enter(device)->destroy_event(event);
}

void hpfi_device_observe(hpfi_device *device, hpfi_device_observer *observer, void *argument)
{
    device->observation.observer = observer;
    device->observation.argument = argument;
}

hpfi_device *hpfi_device_begin_work(hpfi_device *device, hpfi_device_work work)
{
    if (!device || !device->observation.observer || device->observation.under_way)
        return NULL;
    device->observation.under_way = true;
    device->observation.work = work;
    device->observation.observer(device->observation.argument, work, false);
    return device;
}

void hpfi_device_end_work(hpfi_device *const *device)
{
    if (!*device)
        return;
    (*device)->observation.under_way = false;
    (*device)->observation.observer((*device)->observation.argument, (*device)->observation.work,
                                    true);
}

bool hpfi_device_has_profiler(const hpfi_device *device)
{
    return device->has_profiler;
}

void hpfi_device_open_range(const char *name)
{
    nvtxRangePushA(name);
}

void hpfi_device_close_range(void)
{
    nvtxRangePop();
}
