/* Temporary memory on a GPU. The driver takes longer to allocate and free than most operations take
 * to run, so some is kept for the next call. */
#ifndef HPFI_DEVICE_BUFFERS_H
#define HPFI_DEVICE_BUFFERS_H

#include "device/device.h"

/* Not zeroed, and NULL for no bytes. Earlier work on the stream may still use it. */
hpf_status hpfi_device_take_buffer(hpfi_device *device, const void *owner, size_t bytes,
                                   bool pinned, char **buffer);
/* Give back all of an owner's. The work on the stream may go on using them. */
void hpfi_device_return_buffers(hpfi_device *device, const void *owner);
/* Free those that nobody has. False if there were none. */
bool hpfi_device_drop_buffers(hpfi_device *device);

#endif
