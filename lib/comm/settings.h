/* The HPFRT_ environment variables, read once per context. */
#ifndef HPFI_COMM_SETTINGS_H
#define HPFI_COMM_SETTINGS_H

#include "base/status.h"

/* HPFI_DIRECT and HPFI_MAILBOX are preferences, used wherever they are possible. */
typedef enum { HPFI_AUTO, HPFI_DIRECT, HPFI_MAILBOX, HPFI_MPI } hpfi_transport;

typedef enum { HPFI_ASK_MPI, HPFI_NOT_AWARE, HPFI_AWARE } hpfi_awareness;

/* With HPFI_QUEUE_ALL, deferred loops wait and are tiled whether or not that pays. */
typedef enum { HPFI_QUEUE_AUTO, HPFI_QUEUE_OFF, HPFI_QUEUE_ALL } hpfi_queue_use;

#define HPFI_TUNE_FILE "HPFRT_TUNE_FILE"

/* All are ints, and all ranks have the same. */
typedef struct {
    int transport;       /* hpfi_transport */
    int block;           /* wait in blocking MPI calls */
    int check;           /* compare the arguments of every collective call */
    int reproducible;    /* every real or complex sum is binned */
    int flush_denormals; /* in kernels; a context's options may set it too */
    int gpu_aware;       /* hpfi_awareness: whether MPI takes addresses on a GPU */
    int tune;            /* measure the choices of plans and sequences */
    int has_tune_file;
    int tile_cache; /* KiB for the tiles of each thread; 0: ask the processor */
    int queue;      /* hpfi_queue_use */
} hpfi_settings;

hpf_status hpfi_settings_read(hpfi_settings *settings);

#endif
