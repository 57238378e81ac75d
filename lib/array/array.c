/* Making and freeing arrays. */
#include "array/array.h"

#include "array/layout.h"
#include "array/spares.h"
#include "array/view.h"
#include "comm/collective.h"
#include "comm/shm/node.h"
#include "device/launch.h"
#include "schedule/ghosts.h"
#include "schedule/request.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

/* Large arrays start at different places in a page, so that a loop over many of them spreads
 * across the cache sets. The step is odd, which visits all 64 lines. */
enum { COLOURS = 64, COLOUR_STEP = 9, COLOURED_LINES = 256 };
/* What stands for a line in a dense array on a GPU, whose memory is fastest when a block's reads
 * begin at multiples of this. Padded rows would not keep to them. */
enum { DEVICE_LINE = 512 };

/* By hand, since snprintf() is a noticeable part of the time that a temporary takes to make. */
static void label_by_number(hpf_array *array)
{
    char *end = array->label + strlen(strcpy(array->label, "array "));

    for (int64_t rest = array->number; rest > 0; rest /= 10)
        end++;
    *end = '\0';
    for (int64_t rest = array->number; rest > 0; rest /= 10)
        *--end = (char)('0' + rest % 10);
}

hpf_status hpfi_array_rename(hpf_array *array, const char *name)
{
    char *kept = NULL;

    free((char *)array->options.name);
    array->options.name = NULL;
    if (!name || !*name) {
        label_by_number(array);
        return HPF_SUCCESS;
    }
    snprintf(array->label, sizeof array->label, "'%.*s'", HPFI_LABEL_SIZE - 3, name);
    HPFI_PASS(HPFI_ALLOC(kept, strlen(name) + 1));
    array->options.name = memcpy(kept, name, strlen(name) + 1);
    return HPF_SUCCESS;
}

static hpf_status take_irregular_halo(hpf_array *array, const hpf_irregular_halo *halo)
{
    hpf_array_options *options = &array->options;

    if (!halo)
        return HPF_SUCCESS;
    for (int d = 0; d < array->map->ndims; d++)
        if (options->shadow[d].lo != 0 || options->shadow[d].hi != 0)
            return HPFI_FAIL(HPF_ERR_ARG, "%s cannot have both a shadow and an irregular halo",
                             array->label);
    if (halo->group != array->group)
        return HPFI_FAIL(HPF_ERR_ARG, "the irregular halo of %s belongs to another context",
                         array->label);
    HPFI_PASS(hpfi_ghosts_check_map(halo, array->map, options->irregular_dim, array->label));
    options->irregular_halo = hpfi_ghosts_retain(halo);
    return HPF_SUCCESS;
}

static hpf_status take_options(hpf_array *array, hpf_type type, const hpf_array_options *options)
{
    array->options = *options;
    array->options.name = NULL;
    array->options.irregular_halo = NULL;
    HPFI_PASS(hpfi_array_rename(array, options->name));
    HPFI_PASS(HPFI_CHECK_RESERVED(options, "the array's options"));
    HPFI_PASS(hpfi_element_make(type, options->element_size, &array->element));
    array->options.element_size = array->element.size;
    if (options->order != HPF_FIRST_FASTEST && options->order != HPF_LAST_FASTEST)
        return HPFI_FAIL(HPF_ERR_ARG, "%d is not a storage order", (int)options->order);
    if (options->memory == HPF_DEVICE && hpfi_group_need_device(array->group) != HPF_SUCCESS)
        return HPFI_FAIL(HPF_ERR_DEVICE, "%s asks for device memory, but %s", array->label,
                         hpfi_message());
    if (options->memory == HPF_DEVICE)
        HPFI_PASS(hpfi_device_reserve_value(array->group->device, array->element.size));
    if (options->memory != HPF_HOST && options->memory != HPF_DEVICE)
        return HPFI_FAIL(HPF_ERR_ARG, "%d is not a kind of memory", (int)options->memory);
    for (int d = 0; d < HPF_MAX_DIMS; d++) {
        if (d < array->map->ndims)
            HPFI_PASS(hpfi_width_check(array->map, d, options->shadow[d], "shadow", array->label));
        else
            array->options.shadow[d] = (hpf_width){0, 0};
    }
    return take_irregular_halo(array, options->irregular_halo);
}

hpf_status hpfi_check_data(hpfi_element element, const void *data, const char *owner)
{
    const hpf_type type = element.type;
    const bool is_complex = type == HPF_FLOAT_COMPLEX || type == HPF_DOUBLE_COMPLEX;
    const size_t alignment = type == HPF_OPAQUE ? 1 : element.size / (is_complex ? 2 : 1);

    if (!data)
        return HPFI_FAIL(HPF_ERR_ARG, "the data of %s is NULL on a rank that stores cells", owner);
    if ((uintptr_t)data % alignment != 0)
        return HPFI_FAIL(HPF_ERR_ARG, "the data of %s is not aligned to the %zu bytes of %s", owner,
                         alignment, hpfi_type_name(type));
    return HPF_SUCCESS;
}

static hpf_status check_on_device(const hpf_array *array, const void *data)
{
    const hpfi_footprint now = hpfi_array_footprint(array);
    const uintptr_t shift = (uintptr_t)data - (uintptr_t)array->view.base;
    hpfi_device *device = array->group->device;

    if (hpfi_device_holds(device, now.begin + shift) &&
        hpfi_device_holds(device, now.end - 1 + shift))
        return HPF_SUCCESS;
    return HPFI_FAIL(HPF_ERR_ARG, "the %zu bytes of %s are not in the memory of GPU %d",
                     (size_t)(now.end - now.begin), array->label, hpfi_device_ordinal(device));
}

static hpf_status check_data(const hpf_array *array, const void *data)
{
    if (!hpfi_stores_cells(&array->view))
        return HPF_SUCCESS;
    HPFI_PASS(hpfi_check_data(array->element, data, array->label));
    return hpfi_array_on_device(array) ? check_on_device(array, data) : HPF_SUCCESS;
}

static hpf_status allocate(hpf_array *array, bool unbacked)
{
    const hpfi_footprint footprint = hpfi_array_footprint(array);
    const size_t bytes = footprint.end - footprint.begin;
    const size_t line = hpfi_array_on_device(array) && array->options.dense
                            ? DEVICE_LINE
                            : (size_t)hpfi_layout_line(array);
    size_t lead = (size_t)hpfi_modulo(-hpfi_owned_offset(array), (hpf_index)line);

    if (bytes == 0)
        return HPF_SUCCESS;
    if (bytes >= COLOURED_LINES * line)
        lead += (size_t)(array->number * COLOUR_STEP % COLOURS) * line;
    const hpf_status status =
        hpfi_array_on_device(array)
            ? hpfi_storage_alloc_device(array->group, lead + bytes, &array->storage)
        : unbacked ? hpfi_storage_alloc_unbacked(array->group, lead + bytes, &array->storage)
                   : hpfi_storage_alloc(array->group, lead + bytes, &array->storage);
    if (status != HPF_SUCCESS)
        return HPFI_FAIL(status == HPF_ERR_DEVICE ? status : HPF_ERR_NOMEM, "%s of %s",
                         hpfi_message(), array->label);
    hpfi_layout_place(array, array->storage.memory + lead);
    return HPF_SUCCESS;
}

static hpf_status describe(hpf_array *array, hpf_type type, const hpf_array_options *options,
                           const hpfi_wrapping *wrapping)
{
    HPFI_PASS(take_options(array, type, options ? options : &(hpf_array_options){0}));
    HPFI_PASS(hpfi_layout_choose(array, wrapping ? wrapping->stride : NULL));
    if (!wrapping)
        return HPF_SUCCESS;
    HPFI_PASS(check_data(array, wrapping->data));
    hpfi_layout_place(array, wrapping->data);
    return HPF_SUCCESS;
}

static uint64_t fingerprint(const hpf_array *array)
{
    const hpf_array_options *options = &array->options;
    const int64_t halo = options->irregular_halo ? options->irregular_halo->serial : 0;
    const int64_t words[] = {array->element.type,
                             (int64_t)array->element.size,
                             options->order,
                             options->memory,
                             options->shadow_when_empty,
                             options->dense,
                             array->wrapped,
                             halo,
                             options->irregular_dim};

    return hpfi_hash_bytes(hpfi_hash_bytes(array->map->fingerprint, words, sizeof words),
                           options->shadow, (size_t)array->map->ndims * sizeof *options->shadow);
}

static void either(void *earlier, const void *later, const void *argument)
{
    (void)argument;
    *(bool *)earlier |= *(const bool *)later;
}

int64_t hpfi_array_shared_offset(const hpf_array *array)
{
    const hpfi_footprint footprint = hpfi_array_footprint(array);
    return hpfi_shared_offset(array->group, footprint.begin, footprint.end - footprint.begin);
}

hpf_status hpfi_array_describe(hpfi_group *group, hpf_status local, const hpfi_map *map,
                               hpf_type type, const hpf_array_options *options,
                               const hpfi_wrapping *wrapping, hpf_array **array)
{
    hpf_array *made = NULL;
    hpf_status status = local == HPF_SUCCESS ? HPFI_ALLOC(made, 1) : local;

    if (made) {
        made->group = group;
        made->map = hpfi_map_retain(map);
        made->place = hpfi_map_place(map, group->rank);
        made->number = made->storage_number = made->serial = group->arrays_made + 1;
        made->wrapped = wrapping != NULL;
        hpfi_list_init(&made->dependents);
        hpfi_list_init(&made->views);
        hpfi_tracking_start(made);
        status = describe(made, type, options, wrapping);
        made->fingerprint = fingerprint(made);
    }
    status = hpfi_agree_on(group, status, made ? made->fingerprint : 0,
                           "maps, types or options for the array");
    if (status != HPF_SUCCESS)
        hpfi_array_destroy(&made);
    *array = made;
    return status == HPF_SUCCESS && !made ? HPF_ERR_NOMEM : status;
}

hpf_status hpfi_array_allocate(hpf_array *array, bool unbacked)
{
    hpfi_group *group = array->group;

    array->exposed =
        !hpfi_array_on_device(array) && (!array->wrapped || hpfi_array_shared_offset(array) >= 0);
    if (array->wrapped) {
        hpfi_array_placed(array);
        HPFI_PASS(hpfi_allreduce(group, &array->exposed, sizeof array->exposed, either, NULL));
    } else {
        const hpf_status status = hpfi_agree(group, allocate(array, unbacked));
        if (status != HPF_SUCCESS) {
            hpfi_storage_free(group, &array->storage);
            hpfi_layout_place(array, NULL);
            return status;
        }
    }
    group->arrays_made++;
    return HPF_SUCCESS;
}

static hpf_status create(hpfi_group *group, hpf_status local, const hpfi_map *map, hpf_type type,
                         const hpf_array_options *options, const hpfi_wrapping *wrapping,
                         bool unbacked, hpf_array **array)
{
    HPFI_PASS(hpfi_array_describe(group, local, map, type, options, wrapping, array));
    const hpf_status status = hpfi_array_allocate(*array, unbacked);
    if (status != HPF_SUCCESS)
        hpfi_array_destroy(array);
    return status;
}

hpf_status hpfi_array_create(hpfi_group *group, hpf_status local, const hpfi_map *map,
                             hpf_type type, const hpf_array_options *options,
                             const hpfi_wrapping *wrapping, hpf_array **array)
{
    return create(group, local, map, type, options, wrapping, false, array);
}

hpf_status hpfi_array_create_twin(const hpf_array *like, const hpfi_map *map, bool unbacked,
                                  hpf_array **twin)
{
    return create(like->group, HPF_SUCCESS, map, like->element.type, &like->options, NULL, unbacked,
                  twin);
}

/* What goes with the storage. */
static void take_storage(hpf_array *array, const hpf_array *from)
{
    enum { SERIAL_BITS = 55 }; /* keys pack flags beside a serial number */

    array->map = from->map;
    array->place = from->place;
    memcpy(array->options.shadow, from->options.shadow, sizeof array->options.shadow);
    array->options.shadow_when_empty = from->options.shadow_when_empty;
    array->fingerprint = from->fingerprint;
    array->view = from->view;
    array->storage = from->storage;
    array->spare = from->spare;
    if (array->spare)
        array->spare->array = array;
    array->storage_number = from->storage_number;
    array->serial = array->number;
    if (array->storage_number != array->number)
        array->serial = (int64_t)(hpfi_hash_word(hpfi_hash_word(0, (uint64_t)array->number),
                                                 (uint64_t)array->storage_number) >>
                                  (64 - SERIAL_BITS));
    hpfi_fresh_clear(array);
    hpfi_tracking_reset(array);
    hpfi_array_written(array);
}

void hpfi_arrays_trade_storage(hpf_array *a, hpf_array *b)
{
    /* What was cached for storage that will be freed can never serve again. */
    if (!a->spare)
        hpfi_array_drop_librarys_dependents(a);
    const hpf_array was = *a;

    take_storage(a, b);
    take_storage(b, &was);
}

void hpfi_array_make_idle(hpf_array *array)
{
    hpfi_views_destroy_idle(array);
    hpfi_list_remove(&array->link);
    hpfi_array_drop_programs_dependents(array);
    hpfi_fresh_clear(array);
    hpfi_tracking_reset(array);
    hpfi_array_written(array);
    free(array->rules);
    array->rules = NULL;
    array->physical_boundaries = array->periodic = 0;
    array->generation = 0;
    array->tracking.promised = array->grows = false;
    array->context = NULL;
}

static void give_back_loan(hpf_array *lender)
{
    lender->borrower = NULL;
    if (lender->abandoned)
        hpfi_array_destroy(&lender);
}

void hpfi_array_destroy(hpf_array **array)
{
    hpf_array *gone = *array;

    if (!gone)
        return;
    *array = NULL;
    hpfi_list_remove(&gone->link);
    hpfi_array_drop_dependents(gone);
    hpfi_views_destroy_idle(gone);
    if (gone->parent)
        hpfi_view_detach(gone);
    if (gone->spare)
        hpfi_lru_remove(&gone->spare->lru);
    free(gone->spare);
    gone->spare = NULL;
    gone->abandoned = true;
    hpfi_list_remove(&gone->tracking.link);
    gone->tracking.aliased = false;
    if (gone->borrower)
        return;
    if (gone->lender)
        give_back_loan(gone->lender);
    hpfi_fresh_clear(gone);
    hpfi_tracking_stop(gone);
    free(gone->rules);
    hpfi_storage_free(gone->group, &gone->storage);
    hpfi_map_release(&gone->map);
    hpfi_ghosts_release(&(hpf_irregular_halo *){(void *)gone->options.irregular_halo});
    free((char *)gone->options.name);
    free(gone);
}

static void count_write(hpf_array *array)
{
    array->writes++;
    array->tracking.changed = false;
    HPFI_FOR_VIEWS(view, array)
    view->array->writes = array->writes;
}

void hpfi_array_written(hpf_array *array)
{
    count_write(hpfi_storage_owner(array));
    hpfi_array_cells_stored(hpfi_storage_owner(array));
}

void hpfi_array_suspect(hpf_array *array)
{
    array = hpfi_storage_owner(array);
    hpfi_fresh_doubt(array);
    count_write(array);
    array->fresh.writes = array->writes;
}

hpf_status hpfi_array_check_at_rest(const hpf_array *array)
{
    HPFI_FOR_VIEWS(view, array)
    HPFI_PASS(hpfi_array_check_at_rest(view->array));
    if (array->in_flight > 0)
        return HPFI_FAIL(HPF_ERR_STATE, "%s is in a plan that is in flight; end that first",
                         array->label);
    return HPF_SUCCESS;
}

hpf_status hpfi_array_rebind(hpf_array *array, void *data)
{
    HPFI_PASS(hpfi_refuse_view(array, "rebound"));
    if (!array->wrapped)
        return HPFI_FAIL(HPF_ERR_STATE, "%s owns its storage; only a wrapped array can be rebound",
                         array->label);
    hpf_status status = hpfi_array_check_at_rest(array);
    if (array->lender || array->borrower)
        status = HPFI_FAIL(HPF_ERR_STATE, "%s is shared with a task, so it cannot be rebound",
                           array->label);
    if (status == HPF_SUCCESS)
        status = check_data(array, data);
    HPFI_PASS(array->exposed ? hpfi_agree(array->group, status) : status);
    hpfi_layout_place(array, data);
    hpfi_array_placed(array);
    array->rebinds++;
    hpfi_views_follow(array);
    return HPF_SUCCESS;
}
