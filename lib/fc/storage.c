/* The pool of released arrays. Its bound counts whole arrays, so that all ranks decide alike. */
#include "fc/storage.h"

#include <string.h>

enum { POOLED_ARRAYS = 64, POOLED_ELEMENTS_A_RANK = 32 << 20 };

static hpf_array *pool[POOLED_ARRAYS]; /* the oldest first */
static int pooled;
static hpf_index pooled_elements;
static bool has_gpu;

static hpf_array *remove_from_pool(int position)
{
    hpf_array *array = pool[position];

    pooled--;
    for (int later = position; later < pooled; later++)
        pool[later] = pool[later + 1];
    pooled_elements -= hpf_map_inquire(hpf_array_map(array)).elements;
    return array;
}

void hpffi_storage_use_gpu(void)
{
    has_gpu = true;
}

bool hpffi_storage_has_gpu(void)
{
    return has_gpu;
}

hpf_array *hpffi_storage_take(const hpf_map *map, hpf_type type, const char *name)
{
    return hpffi_storage_take_in(true, map, type, name);
}

hpf_array *hpffi_storage_take_in(bool on_device, const hpf_map *map, hpf_type type,
                                 const char *name)
{
    const hpf_array_options options = {
        .name = name, .dense = true, .memory = on_device && has_gpu ? HPF_DEVICE : HPF_HOST};
    hpf_array *array = NULL;

    for (int position = pooled; position-- > 0;)
        if (hpf_array_type(pool[position]) == type &&
            hpf_array_options_of(pool[position]).memory == options.memory &&
            strcmp(hpf_array_options_of(pool[position]).name, name) == 0 &&
            hpf_map_equal(hpf_array_map(pool[position]), map))
            return remove_from_pool(position);
    hpffi_check(hpf_array_create(map, type, &options, &array));
    hpffi_check(hpf_array_grow_shadow(array, NULL));
    hpffi_check(hpf_array_promise_to_mark(array));
    hpffi_check(hpf_array_set_boundary(array, HPF_EVERY_DIM, HPF_BOTH_SIDES,
                                       &(hpf_boundary){.kind = HPF_PERIODIC}));
    return array;
}

void hpffi_storage_release(hpf_array *array)
{
    if (!array)
        return;
    const hpf_index room = (hpf_index)POOLED_ELEMENTS_A_RANK * hpf_context_size(hpffi_context());

    pool[pooled++] = array;
    pooled_elements += hpf_map_inquire(hpf_array_map(array)).elements;
    while (pooled == POOLED_ARRAYS || pooled_elements > room)
        hpffi_check(hpf_array_destroy(&(hpf_array *){remove_from_pool(0)}));
}
