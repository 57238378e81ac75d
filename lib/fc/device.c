/* Opening the GPU for a directive set, and staging arrays between the two memories. */
#include "fc/device.h"

#include "fc/storage.h"
#include "fc/xmp_codes.h"

#include <dlfcn.h>
#include <stdio.h>

typedef struct chooser {
    struct chooser *next;
    intptr_t address;
} chooser;

static chooser *chosen;
static intptr_t of_main_program;
static int gpu;
static bool is_settled, has_two_memories;

static bool reaches_gpu(intptr_t address)
{
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): Fortran's LOC */
    void (*choose)(const int32_t *, int32_t *) = (void (*)(const int32_t *, int32_t *))address;
    chooser *own = hpffi_allocate(sizeof *own);
    int32_t reached = 0;

    *own = (chooser){chosen, address};
    chosen = own;
    choose(&(int32_t){gpu}, &reached);
    return reached;
}

static void stay_on_host(const char *why)
{
    if (hpff_rank() == 0)
        fprintf(stderr, "hpfrt-fc program: the nests run on the host: %s\n", why);
    is_settled = true;
}

/* The library and the directives must both reach a GPU, on all ranks. Collective. */
static void settle(intptr_t choose)
{
    /* The checks stage arrays even without a GPU, between two copies on the host. */
    has_two_memories = hpffi_is_checking();
    if (hpf_device_open(hpffi_context(), &gpu) != HPF_SUCCESS) {
        stay_on_host(hpf_last_error());
        return;
    }
    int32_t reached = reaches_gpu(choose);
    hpffi_check(hpf_reduce_scalars(
        hpffi_context(), 1, &(hpf_scalars){.data = &reached, .type = HPF_INT32, .op = HPF_MIN}));
    if (!reached) {
        stay_on_host("the compiler's directives reach no GPU");
        return;
    }
    hpffi_storage_use_gpu();
    is_settled = has_two_memories = true;
}

void hpff_want_gpu(intptr_t choose)
{
    of_main_program = choose;
}

void hpffi_start_device(void)
{
    if (of_main_program && hpff_ranks() > 1 && dlsym(RTLD_DEFAULT, HPFF_ONE_SIDED_MARKER))
        stay_on_host("GMOVE IN and OUT reach only the host's memory");
    else if (of_main_program)
        settle(of_main_program);
}

bool hpffi_has_two_memories(void)
{
    return has_two_memories;
}

bool hpffi_open_device(intptr_t choose, hpf_index *on_gpu)
{
    /* Only some of XcalableMP's nodes may be here. */
    if (!is_settled && hpffi_is_xcalablemp())
        stay_on_host("the main program was not compiled with this --nest");
    else if (!is_settled)
        settle(choose);
    *on_gpu = hpffi_storage_has_gpu();
    const chooser *own = chosen;
    while (own && own->address != choose)
        own = own->next;
    if (*on_gpu && !own && !reaches_gpu(choose))
        hpffi_fail("the directives of some files reach the GPU and those of others do not; compile "
                   "all with one --nest");
    return has_two_memories;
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
