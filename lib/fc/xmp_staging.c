/* A part's copy on the GPU. Shadows hold values of their own here, and a task runs on some nodes
 * only, so each node copies all that it stores, in a context of its own. */
#include "fc/storage.h"
#include "fc/xmp_part.h"

static hpf_context *alone;

static void make_copies(hpffi_array *array)
{
    hpffi_part *part = array->part;
    const hpf_index bytes = hpffi_max((hpf_index)part->bytes, 1);
    hpf_array_options options = {.name = array->name, .dense = true};
    hpf_map *map = NULL;

    if (!alone)
        hpffi_check(
            hpf_init(MPI_COMM_SELF, &(hpf_context_options){.errors = HPF_ERRORS_RETURN}, &alone));
    hpffi_check(hpf_map_create(alone, 1, &(hpf_bounds){1, bytes}, "(BLOCK)", &map));
    if (part->bytes > 0)
        hpffi_check(hpf_array_wrap(map, HPF_INT8, &options, part->memory, NULL, &part->copy[0]));
    options.memory = hpffi_storage_has_gpu() ? HPF_DEVICE : HPF_HOST;
    hpffi_check(hpf_array_create(map, HPF_INT8, &options, &part->copy[1]));
    part->device_memory = hpf_array_view(part->copy[1]).data;
    hpf_map_destroy(&map);
}

char *hpffi_stage_part(const char *where, hpffi_array *array, bool to_device, bool stores)
{
    hpffi_part *part = hpffi_part_of(array);

    if (to_device && !part->device_memory)
        make_copies(array);
    if (part->is_stale[to_device] && part->bytes > 0) {
        hpffi_check(hpf_profile_begin(alone, where));
        hpffi_check(hpf_assign(part->copy[to_device], NULL, part->copy[!to_device], NULL));
        hpffi_check(hpf_profile_end(alone));
    }
    part->is_stale[to_device] = false;
    part->is_stale[!to_device] |= stores;
    return to_device ? part->device_memory : part->memory;
}

void hpffi_release_copies(hpffi_part *part)
{
    for (int memory = 0; memory < 2; memory++)
        if (part->copy[memory])
            hpffi_check(hpf_array_destroy(&part->copy[memory]));
}

void hpffi_close_staging(void)
{
    if (alone)
        hpffi_check(hpf_finalize(&alone));
}
