/* The library's arrays that hold the parts of mapped ones. Those of local variables and temporaries
 * are kept when released, so that the next call of a procedure finds its loops prepared. */
#ifndef HPFFI_STORAGE_H
#define HPFFI_STORAGE_H

#include "fc/job.h"

/* With any values. Its shadow grows to what loops read, and wraps round the bounds: no valid
 * program reads there but through CSHIFT. */
hpf_array *hpffi_storage_take(const hpf_map *map, hpf_type type, const char *name);
/* That takes the GPU's memory once it is in use; this, only if asked to. */
hpf_array *hpffi_storage_take_in(bool on_device, const hpf_map *map, hpf_type type,
                                 const char *name);
void hpffi_storage_use_gpu(void);
bool hpffi_storage_has_gpu(void);
/* Accepts NULL. */
void hpffi_storage_release(hpf_array *array);

#endif
