/* What one process has recorded, for lib/report to read. A meter holds the running totals, and a
 * row gets their growth while it is open; so rows may nest, and each includes those within it. */
#ifndef HPFI_COMM_PROFILE_PROFILE_H
#define HPFI_COMM_PROFILE_PROFILE_H

#include "comm/group.h"
#include "comm/profile/figures.h"
#include "schedule/cache.h"

enum {
    HPFI_ROW_NAME_SIZE = 256,
    HPFI_ROW_NOTE_SIZE = 320,
    HPFI_MOST_ROWS = 1024, /* of each kind */
    HPFI_MOST_NESTED_REGIONS = 64,
    HPFI_ROW_BUCKETS = 1024,
    HPFI_ACTIVITIES = HPFI_TIME_ELAPSED
};

struct hpfi_row {
    hpfi_row *next_in_bucket, *older;
    uint64_t hash;
    void (*kernel)(void); /* of a loop without a name */
    hpfi_row_kind kind;
    int number; /* in the order of their making, which starts with the `others` */
    int depth;  /* a region may be within itself; only the outermost is measured */
    hpfi_figure outer_activity;
    struct hpfi_event *event; /* of the open scope, or NULL */
    int64_t figure[HPFI_FIGURES];
    char name[HPFI_ROW_NAME_SIZE];
    char note[HPFI_ROW_NOTE_SIZE]; /* of a sequence: what limits its tiling */
};

/* A stretch of the trace: a scope, or without a row, an activity; or work on the GPU that a row
 * asked for, with one of the GPU's times as its activity. */
typedef struct hpfi_event {
    int64_t begin, end;
    const hpfi_row *row;
    hpfi_figure activity;
} hpfi_event;

typedef struct {
    int64_t messages, bytes;
} hpfi_flow;

typedef struct {
    int64_t meter[HPFI_FIGURES];
    hpfi_figure activity;
    int64_t since; /* the meter's times are those of this moment */
    /* NULL, or puts the counters' running totals in `values`. */
    void (*read_counters)(int64_t values[HPFI_MOST_COUNTERS]);

    hpfi_row *newest, *bucket[HPFI_ROW_BUCKETS];
    int rows[HPFI_ROW_KINDS];
    hpfi_row others[HPFI_ROW_KINDS];
    int regions_left_open;
    hpfi_flow *sent;                  /* to each rank */
    struct hpfi_gpu_times *gpu_times; /* NULL until a context opens a GPU */

    /* The trace keeps its first events. */
    hpfi_event *event, *latest_activity, dropped_activity;
    int64_t events, most_events, dropped;

    /* The latest call that was not a region, for finding reflects that could be one. */
    const hpfi_row *call;
    int64_t calls_opened, closed_at, pause_before_call;
    struct {
        int64_t call;    /* `calls_opened` when it ended */
        uint64_t arrays; /* a bit for each, by serial number */
    } reflect;
} hpfi_profile;

/* A context's way into a profile, which a task may share with its parent. */
struct hpfi_recorder {
    hpfi_profile *profile;
    int *profile_rank; /* of each rank of a task that shares; otherwise NULL */
    /* These count whether or not anything records, so hits need no hook. */
    const hpf_stats *stats;
    const hpfi_schedule_cache *schedules;
    _Atomic int64_t denormal_boxes;
    int64_t seen[HPFI_FIGURES];
    hpfi_row *region[HPFI_MOST_NESTED_REGIONS];
    /* See gpu_times.c. */
    struct {
        struct hpfi_device *device;
        struct hpfi_device_event *begun, *last;
        int64_t asked_at, last_at;
    } gpu;
};

/* Local. It has room for so many events, and its clock starts with hpfi_profile_start(). */
hpf_status hpfi_profile_create(int ranks, int64_t most_events, hpfi_profile **profile);
/* Open and close the total row. */
void hpfi_profile_start(hpfi_recorder *recorder);
void hpfi_profile_stop(hpfi_recorder *recorder);
/* Accepts NULL, leaves NULL. */
void hpfi_profile_destroy(hpfi_profile **profile);

/* NULL if there is no trace, or no room in it. */
hpfi_event *hpfi_profile_add_event(hpfi_profile *profile, hpfi_event event);

/* Bring the meter up to date with the context's own counts. */
void hpfi_recorder_catch_up(hpfi_recorder *recorder);

/* Time all further work of a context's device. Without memory it goes untimed. */
void hpfi_gpu_times_start(hpfi_recorder *recorder, struct hpfi_device *device);
/* Wait for that work, enter its times, and time no more. Accepts a recorder that never started. */
void hpfi_gpu_times_stop(hpfi_recorder *recorder);
/* A row opens, with a `sign` of -1, or closes, with 1. The profile has `gpu_times`. */
void hpfi_gpu_times_note_row(hpfi_profile *profile, hpfi_row *row, int sign);

#endif
