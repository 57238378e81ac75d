/* Copying a box of a field's cells to and from consecutive bytes, with nothing prepared. */
#ifndef HPFI_LOOP_PACK_H
#define HPFI_LOOP_PACK_H

#include "device/device.h"
#include "hpfrt/array.h"
#include "hpfrt/box.h"
#include "map/region.h"

/* Both take the cells in the storage order `order`, and return the end of the bytes. The box is not
 * empty, and the field is in the host's memory. */
char *hpfi_pack_cells(const hpf_field *field, hpf_order order, const hpfi_cells *box, char *packed);
char *hpfi_unpack_cells(const hpf_field *field, hpf_order order, const hpfi_cells *box,
                        char *packed);

/* Either of them for a field on a GPU, to or from pinned memory. It is put on the stream. */
hpf_status hpfi_device_pack_cells(hpfi_device *device, const hpf_field *field, hpf_order order,
                                  const hpfi_cells *box, char *packed, bool packing);

/* Give a field the strides and bounds of storage at `base` that begins with the first cell of
 * `stored`. */
void hpfi_field_place(hpf_field *field, void *base, const hpf_index stride[],
                      const hpfi_cells *stored);

#endif
