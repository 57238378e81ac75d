/* What the report knows of each of its rows, and the kinds of row. */
#ifndef HPFI_COMM_PROFILE_FIGURES_H
#define HPFI_COMM_PROFILE_FIGURES_H

enum { HPFI_MOST_COUNTERS = 8 };

/* What is known of each row. Times are in nanoseconds. */
typedef enum {
    /* The activities: a rank is in exactly one at any moment. */
    HPFI_TIME_BUILDING,
    HPFI_TIME_COPYING,
    HPFI_TIME_WAITING,
    HPFI_TIME_COMPUTING,
    HPFI_TIME_ELAPSED,
    /* In the order of hpfi_device_work. The meter leaves them out; see gpu_times.c. */
    HPFI_TIME_GPU_KERNELS,
    HPFI_TIME_GPU_COPIES,
    HPFI_COUNT_CALLS,
    HPFI_COUNT_MESSAGES_DIRECT,
    HPFI_COUNT_MESSAGES_MAILBOX,
    HPFI_COUNT_MESSAGES_MPI,
    HPFI_COUNT_BYTES_DIRECT,
    HPFI_COUNT_BYTES_MAILBOX,
    HPFI_COUNT_BYTES_MPI,
    HPFI_COUNT_BYTES_LOCAL,
    HPFI_COUNT_BYTES_TO_DEVICE,
    HPFI_COUNT_BYTES_FROM_DEVICE,
    HPFI_COUNT_ARRAYS_STAGED,
    HPFI_COUNT_CACHE_HITS,
    HPFI_COUNT_CACHE_MISSES,
    HPFI_COUNT_SCHEDULES_REUSED,
    HPFI_COUNT_SCHEDULES_BUILT,
    HPFI_COUNT_PLANS_BUILT,
    HPFI_COUNT_BACK_TO_BACK,   /* reflects that came straight after one of other arrays */
    HPFI_COUNT_DENORMAL_BOXES, /* calls of a kernel that met denormal numbers */
    HPFI_COUNT_FIRST_COUNTER,
    HPFI_FIGURES = HPFI_COUNT_FIRST_COUNTER + HPFI_MOST_COUNTERS
} hpfi_figure;

typedef enum {
    HPFI_ROW_TOTAL,
    HPFI_ROW_REGION,
    HPFI_ROW_SEQUENCE,
    HPFI_ROW_LOOP,
    HPFI_ROW_TILED_LOOP,
    HPFI_ROW_PLAN,
    HPFI_ROW_CALL,
    HPFI_ROW_KINDS
} hpfi_row_kind;

typedef struct hpfi_recorder hpfi_recorder;
typedef struct hpfi_row hpfi_row;

#endif
