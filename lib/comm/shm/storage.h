/* Zeroed memory for elements: shared with the node where that is possible, and private otherwise.
 */
#ifndef HPFI_COMM_SHM_STORAGE_H
#define HPFI_COMM_SHM_STORAGE_H

#include "comm/group.h"

typedef struct {
    char *memory; /* page-aligned; NULL if there is none */
    size_t bytes;
    bool shared, on_device;
} hpfi_storage;

/* Each thread first touches an even share of the pages, in order. */
hpf_status hpfi_storage_alloc(hpfi_group *group, size_t bytes, hpfi_storage *storage);
/* On the group's device, which is open. It is aligned to a cache line, and can only be freed. */
hpf_status hpfi_storage_alloc_device(hpfi_group *group, size_t bytes, hpfi_storage *storage);
/* Shared memory or nothing, in which case it sets no message. */
bool hpfi_storage_try_shared(hpfi_group *group, size_t bytes, hpfi_storage *storage);
/* Addresses without pages. A range gets them from hpfi_storage_back(), which changes no byte. */
hpf_status hpfi_storage_alloc_unbacked(hpfi_group *group, size_t bytes, hpfi_storage *storage);
hpf_status hpfi_storage_back(const hpfi_group *group, const hpfi_storage *storage,
                             const char *begin, const char *end);
hpf_status hpfi_storage_back_all(const hpfi_group *group, const hpfi_storage *storage);
/* Give back the pages that lie wholly in a range. They read as zeros afterwards. */
void hpfi_storage_drain(const hpfi_storage *storage, const char *begin, const char *end);
/* Keep only the pages that hold the first `bytes`. */
void hpfi_storage_shrink(hpfi_group *group, hpfi_storage *storage, size_t bytes);
void hpfi_storage_free(hpfi_group *group, hpfi_storage *storage);

#endif
