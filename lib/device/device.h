/* One GPU: its memory, and the stream on which all the library's work there is ordered. */
#ifndef HPFI_DEVICE_DEVICE_H
#define HPFI_DEVICE_DEVICE_H

#include "base/memory.h"

typedef struct hpfi_device hpfi_device;

/* Take the device numbered `named`. If that is -1, use this thread's current CUDA context, or
 * without one the device whose number is `node_rank` modulo their count. Makes it current. */
hpf_status hpfi_device_open(int named, int node_rank, hpfi_device **device);
/* Accepts NULL, leaves NULL. No other process may still have its memory open. */
void hpfi_device_close(hpfi_device **device);

int hpfi_device_ordinal(const hpfi_device *device);
void *hpfi_device_stream(const hpfi_device *device);
/* Waits for the old stream, whose work may use the library's buffers. */
hpf_status hpfi_device_set_stream(hpfi_device *device, void *stream);
hpf_status hpfi_device_wait(hpfi_device *device);

/* Pinned memory is the host's, and kernels reach it at the same address. */
typedef struct {
    char *memory; /* NULL if it has no bytes */
    size_t bytes;
    bool pinned;
} hpfi_device_block;

hpf_status hpfi_device_alloc(hpfi_device *device, size_t bytes, bool pinned,
                             hpfi_device_block *block);
/* Waits for the stream first. Accepts an empty block, and leaves one. */
void hpfi_device_free(hpfi_device *device, hpfi_device_block *block);

hpf_status hpfi_device_zero(hpfi_device *device, void *memory, size_t bytes);
/* The host's side is the caller's again when these return. A small upload does not wait. */
hpf_status hpfi_device_upload(hpfi_device *device, void *to, const void *from, size_t bytes);
hpf_status hpfi_device_download(hpfi_device *device, void *to, const void *from, size_t bytes);

/* Within the GPU. The two sides share no byte. */
hpf_status hpfi_device_move(hpfi_device *device, void *to, const void *from, size_t bytes);

/* Whether an address is in this device's memory. */
bool hpfi_device_holds(hpfi_device *device, uintptr_t address);

/* ---- Memory that other processes of the node can store to. */

typedef struct {
    char bytes[64];
} hpfi_device_handle;

typedef struct {
    hpfi_device_handle allocation;
    size_t offset;
} hpfi_device_share;

/* NULL if there is none to be had, which is no error. */
char *hpfi_device_export(hpfi_device *device, size_t bytes, hpfi_device_share *share);
/* Keep it for a later export. Accepts NULL. */
void hpfi_device_retire(hpfi_device *device, const char *exported);
/* The address here of another process's export, or NULL. It lasts until the imports are closed. */
char *hpfi_device_import(hpfi_device *device, const hpfi_device_share *share);
void hpfi_device_close_imports(hpfi_device *device);
void hpfi_device_free_exports(hpfi_device *device);

#endif
