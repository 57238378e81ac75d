/* Opening the GPU for a directive set, and staging arrays between the two memories. */
#include "fc/device.h"

#include "fc/storage.h"

#include <stdio.h>

typedef struct chooser {
    struct chooser *next;
    intptr_t address;
    bool has_gpu;
} chooser;

static bool has_two_memories;

/* The library and the directives must both reach a GPU, on all ranks. */
static bool find_gpu(void (*choose)(const int32_t *, int32_t *))
{
    static bool has_failed;
    int gpu = 0;
    int32_t reached = 0;

    if (has_failed)
        return false;
    const bool is_open = hpf_device_open(hpffi_context(), &gpu) == HPF_SUCCESS;
    if (is_open) {
        choose(&(int32_t){gpu}, &reached);
        hpffi_check(
            hpf_reduce_scalars(hpffi_context(), 1,
                               &(hpf_scalars){.data = &reached, .type = HPF_INT32, .op = HPF_MIN}));
    }
    has_failed = !reached;
    if (has_failed && hpff_rank() == 0)
        fprintf(stderr, "hpfrt-fc program: the nests run on the host: %s\n",
                is_open ? "the compiler's directives reach no GPU" : hpf_last_error());
    return reached;
}

bool hpffi_open_device(intptr_t choose, hpf_index *on_gpu)
{
    static chooser *known;
    chooser *own = known;

    while (own && own->address != choose)
        own = own->next;
    if (!own) {
        own = hpffi_allocate(sizeof *own);
        /* NOLINTNEXTLINE(performance-no-int-to-ptr): Fortran's LOC */
        *own = (chooser){known, choose, find_gpu((void (*)(const int32_t *, int32_t *))choose)};
        known = own;
        if (own->has_gpu)
            hpffi_storage_use_gpu();
        /* The checks stage arrays even without a GPU, between two copies on the host. */
        has_two_memories |= own->has_gpu || hpffi_is_checking();
    }
    *on_gpu = own->has_gpu;
    return own->has_gpu || (has_two_memories && !hpffi_storage_has_gpu());
}

void hpffi_move_parts(hpffi_array *array, bool to_device, const char *where)
{
    if (!has_two_memories)
        return;
    hpffi_array *owner = hpffi_find_parts(array).owner;
    hpf_array *from = owner->parts;

    if (from && owner->is_on_device == to_device)
        return;
    owner->is_on_device = to_device;
    owner->parts = owner->staged
                       ? owner->staged
                       : hpffi_storage_take_in(to_device, hpffi_placement_map(owner->placement),
                                               owner->type, owner->name);
    if (from && owner->parts_are_current && !owner->staged_is_current) {
        hpffi_check(hpf_profile_begin(hpffi_context(), where));
        hpffi_check(hpf_assign(owner->parts, NULL, from, NULL));
        hpffi_check(hpf_profile_end(hpffi_context()));
    }
    owner->staged = from;
    owner->staged_is_current = from && owner->parts_are_current;
}
