/* Beyond a device's one stream: a second one, graphs, and the timing and naming of its work. */
#ifndef HPFI_DEVICE_STREAMS_H
#define HPFI_DEVICE_STREAMS_H

#include "device/device.h"

/* ---- The second stream, whose work the GPU takes before that of the first. */

/* From now on it follows all that is on the first. */
hpf_status hpfi_device_fork(hpfi_device *device);
/* Make each take the other's place, in all calls. It has been forked. */
void hpfi_device_swap_streams(hpfi_device *device);
/* From now on the first follows all that is on the second. */
hpf_status hpfi_device_join(hpfi_device *device);
void hpfi_device_close_streams(hpfi_device *device);

/* ---- Graphs. */

typedef struct hpfi_device_graph hpfi_device_graph;

/* How often the host has waited for the stream. A graph cannot hold work that does. */
int64_t hpfi_device_waits(const hpfi_device *device);
/* What is put on the stream between these two does not run, but becomes the graph. That may be one
 * from an earlier capture, or NULL. They are false if that cannot be done, which is no error. */
bool hpfi_device_begin_capture(hpfi_device *device);
bool hpfi_device_end_capture(hpfi_device *device, hpfi_device_graph **graph);
hpf_status hpfi_device_launch_graph(hpfi_device *device, hpfi_device_graph *graph);
/* Accepts NULL, leaves NULL. */
void hpfi_device_free_graph(hpfi_device *device, hpfi_device_graph **graph);

/* ---- Times. */

typedef struct hpfi_device_event hpfi_device_event;

/* The moment at which the stream gets to here, or NULL. */
hpfi_device_event *hpfi_device_mark(hpfi_device *device);
/* Waits for `later`. False if either is NULL, or the GPU has failed. */
bool hpfi_device_time_between(hpfi_device *device, hpfi_device_event *earlier,
                              hpfi_device_event *later, int64_t *nanoseconds);
/* Accepts NULL. */
void hpfi_device_free_event(hpfi_device *device, hpfi_device_event *event);

typedef enum { HPFI_GPU_KERNEL, HPFI_GPU_COPY } hpfi_device_work;
/* Is called before and after some work is put on the stream. */
typedef void hpfi_device_observer(void *argument, hpfi_device_work work, bool after);

/* NULL ends it. */
void hpfi_device_observe(hpfi_device *device, hpfi_device_observer *observer, void *argument);

/* The first returns what the second takes. Of nested pairs, only the outermost is observed. */
hpfi_device *hpfi_device_begin_work(hpfi_device *device, hpfi_device_work work);
void hpfi_device_end_work(hpfi_device *const *device);

/* What the rest of the block puts on the stream is work of this kind. `device` may be NULL. */
#define HPFI_DEVICE_WORK(device, work)                                                             \
    __attribute__((cleanup(hpfi_device_end_work), unused)) hpfi_device *const observed =           \
        hpfi_device_begin_work(device, work)

/* ---- NVTX ranges. */

bool hpfi_device_has_profiler(const hpfi_device *device);
void hpfi_device_open_range(const char *name);
void hpfi_device_close_range(void);

#endif
