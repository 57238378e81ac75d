/* Work arrays and buffers, and putting operands where an operation needs them. */
#include "ops/scratch.h"

#include "base/room.h"
#include "comm/shm/pages.h"
#include "device/buffers.h"
#include "device/launch.h"
#include "kernel/line.h"
#include "ops/move/fill.h"
#include "plan/runtime.h"

#include <inttypes.h>
#include <stdalign.h>
#include <string.h>
#include <sys/mman.h>

typedef struct hpfi_scratch_buffer {
    struct hpfi_scratch_buffer *next;
    size_t mapped; /* bytes, if it did not come from malloc() */
    alignas(HPFI_CACHE_LINE) char data[];
} buffer;

void hpfi_scratch_open_in(hpfi_scratch *work, hpfi_group *group, hpf_memory memory)
{
    *work = (hpfi_scratch){.group = group, .memory = memory};
    hpfi_list_init(&work->arrays);
}

static hpfi_spares *spares_of(const hpfi_scratch *work)
{
    return &HPFI_MEMBER(work->group, hpfi_runtime, group)->spares;
}

hpf_status hpfi_scratch_close(hpfi_scratch *work, hpf_status status)
{
    /* The latest first, so that the next call gets the same arrays for the same jobs. */
    while (!hpfi_list_is_empty(&work->arrays))
        hpfi_spares_return(spares_of(work),
                           &(hpf_array *){HPFI_MEMBER(work->arrays.next, hpf_array, link)});
    while (work->buffers) {
        buffer *gone = work->buffers;
        work->buffers = gone->next;
        if (gone->mapped)
            munmap(gone, gone->mapped);
        else
            free(gone);
    }
    if (hpfi_scratch_on_device(work))
        hpfi_device_return_buffers(work->group->device, work);
    return status;
}

void *hpfi_scratch_buffer(hpfi_scratch *work, hpf_index count, size_t size)
{
    hpf_index bytes = 0;
    buffer *made = NULL;
    const bool fits = hpfi_mul_fits(count, (hpf_index)size, &bytes);
    const size_t whole = sizeof *made + (size_t)bytes;
    /* malloc() would map these anew each time too, but in small pages. */
    const size_t mapped = whole >= 4 * HPFI_HUGE_PAGE ? hpfi_whole_pages(whole) : 0;

    if (fits && (!mapped || hpfi_room_claim(mapped)))
        made = mapped ? (void *)hpfi_pages_map(mapped) : hpfi_buffer_alloc(whole);
    if (!made) {
        work->status = HPFI_FAIL(HPF_ERR_NOMEM, "out of memory for %" PRId64 " items of %zu bytes",
                                 count, size);
        return NULL;
    }
    *made = (buffer){work->buffers, mapped};
    work->buffers = made;
    return made->data;
}

static void *device_buffer(hpfi_scratch *work, hpf_index count, size_t size, bool pinned)
{
    hpf_index bytes = 0;
    char *made = NULL;

    if (!hpfi_mul_fits(count, (hpf_index)size, &bytes))
        bytes = HPFI_INDEX_LIMIT;
    const hpf_status status =
        hpfi_device_take_buffer(work->group->device, work, (size_t)bytes, pinned, &made);
    if (status != HPF_SUCCESS)
        work->status = status;
    return made;
}

void *hpfi_scratch_elements(hpfi_scratch *work, hpf_index count, size_t size)
{
    return hpfi_scratch_on_device(work) ? device_buffer(work, count, size, false)
                                        : hpfi_scratch_buffer(work, count, size);
}

void *hpfi_scratch_pinned(hpfi_scratch *work, hpf_index count, size_t size)
{
    return device_buffer(work, count, size, true);
}

hpf_status hpfi_scratch_copy(const hpfi_scratch *work, void *to, const void *from, size_t bytes)
{
    if (hpfi_scratch_on_device(work))
        return hpfi_device_move(work->group->device, to, from, bytes);
    memcpy(to, from, bytes);
    return HPF_SUCCESS;
}

hpf_status hpfi_scratch_convert(const hpfi_scratch *work, hpfi_element to_element, void *to,
                                hpfi_element from_element, const void *from, hpf_index count)
{
    const hpfi_copy_loop loop = {.count = count,
                                 .to = {.step = (ptrdiff_t)to_element.size},
                                 .from = {.step = (ptrdiff_t)from_element.size}};

    if (hpfi_scratch_on_device(work))
        return hpfi_device_copy(
            work->group->device,
            &(hpfi_copy_shape){to_element, from_element, HPF_COPY, .loops = 1, .loop = {loop}}, to,
            from);
    hpfi_line_converter(to_element.type, from_element.type)(to, loop.to.step, from, loop.from.step,
                                                            count);
    return HPF_SUCCESS;
}

hpf_status hpfi_scratch_array(hpfi_scratch *work, hpfi_map *map, hpfi_element element,
                              hpf_order order, hpfi_operand *made)
{
    const hpf_array_options options = {.name = "a work array",
                                       .order = order,
                                       .element_size = element.size,
                                       .dense = true,
                                       .memory = work->memory};
    hpf_array *array = NULL;
    hpf_status status;

    HPFI_TRY(hpfi_spares_take(spares_of(work), work->group, map ? work->status : HPF_ERR_NOMEM, map,
                              element.type, &options, HPFI_FOR_WORK, &array));
    hpfi_list_push_front(&work->arrays, &array->link);
    status = hpfi_operand_make(array, NULL, made);
done:
    hpfi_map_release(&map);
    return status;
}

hpf_status hpfi_scratch_place(hpfi_scratch *work, const hpfi_operand *given,
                              const hpfi_operand *leader, hpfi_element element, hpfi_intent use,
                              hpfi_operand *placed)
{
    const hpfi_operand *model = leader ? leader : given;
    hpfi_operand made;

    if (given->array && (use == HPFI_REPLACE || given->array->element.type != element.type ||
                         !hpfi_scratch_is_regular(work, given) ||
                         (leader && !hpfi_operands_colocated(given, leader)))) {
        HPFI_PASS(hpfi_scratch_array(work, hpfi_scratch_map_like(work, model), element,
                                     model->array->options.order, &made));
        if (use == HPFI_READ)
            HPFI_PASS(hpfi_operand_assign(&made, given));
        *placed = made;
    } else if (placed != given) {
        *placed = *given;
    }
    return HPF_SUCCESS;
}

hpf_status hpfi_scratch_fetch(hpfi_scratch *work, hpfi_operand *operand, const hpfi_operand *leader)
{
    if (!operand->array)
        return HPF_SUCCESS;
    return hpfi_scratch_place(work, operand, leader, operand->array->element, HPFI_READ, operand);
}

hpf_status hpfi_scratch_booleans(hpfi_scratch *work, hpfi_operand *operand)
{
    if (!operand->array || operand->array->element.type != HPF_LOGICAL)
        return HPF_SUCCESS;
    return hpfi_scratch_place(work, operand, NULL, HPFI_BOOLEAN, HPFI_READ, operand);
}

hpf_status hpfi_scratch_store(const hpfi_operand *given, const hpfi_operand *placed)
{
    if (placed->array != given->array)
        return hpfi_operand_assign(given, placed);
    hpfi_array_written(given->array);
    return HPF_SUCCESS;
}

/* A dimension is divided only if each later one has a part per index. */
hpfi_map *hpfi_scratch_ordered_map(const hpfi_scratch *work, const hpfi_operand *shape)
{
    hpf_bounds bounds[HPF_MAX_DIMS];
    hpf_distribution distribution = {0};
    hpfi_template *root = NULL;
    hpfi_map *map = NULL;
    int used = 1;

    for (int d = shape->ndims - 1; d >= 0; d--) {
        const int parts = (int)hpfi_min(shape->span[d].count, work->group->size / used);
        bounds[d] = (hpf_bounds){1, shape->span[d].count};
        distribution.dim[d] = (hpf_dim_format){.format = HPF_BALANCED, .parts = parts};
        used *= parts;
    }
    const hpfi_rank_list ranks = hpfi_rank_list_spaced(0, used, 1);
    if (hpfi_template_create(work->group->size, shape->ndims, bounds, &distribution, &ranks,
                             &root) == HPF_SUCCESS)
        hpfi_map_of_template(root, &map);
    hpfi_template_release(&root);
    return map;
}

hpfi_map *hpfi_scratch_map_like(const hpfi_scratch *work, const hpfi_operand *operand)
{
    return hpfi_operand_has_map(operand) ? hpfi_operand_map(operand, -1, 0)
                                         : hpfi_scratch_ordered_map(work, operand);
}

hpf_status hpfi_scratch_order(hpfi_scratch *work, hpfi_operand *operand)
{
    const hpfi_operand given = *operand;

    HPFI_PASS(hpfi_scratch_array(work, hpfi_scratch_ordered_map(work, &given), given.array->element,
                                 HPF_FIRST_FASTEST, operand));
    return hpfi_operand_assign(operand, &given);
}

hpf_status hpfi_scratch_fill(hpfi_scratch *work, const hpfi_operand *target, hpfi_element element,
                             const void *value)
{
    hpfi_operand single = hpfi_shape_of(1, &(hpf_index){1});

    HPFI_PASS(hpfi_scratch_array(work, hpfi_scratch_ordered_map(work, &single), element,
                                 HPF_FIRST_FASTEST, &single));
    HPFI_PASS(hpfi_agree(single.array->group, hpfi_fill(single.array, NULL, value)));
    return hpfi_operand_assign(target, &single);
}

static void larger_use(void *earlier, const void *later, const void *argument)
{
    (void)argument;
    if (*(const hpfi_intent *)later == HPFI_REPLACE)
        *(hpfi_intent *)earlier = HPFI_REPLACE;
}

hpf_status hpfi_scratch_intent_of(hpfi_scratch *work, const hpf_array *target, int count,
                                  const hpf_array *const sources[], hpfi_intent *use)
{
    const hpfi_footprint written = hpfi_array_footprint(target);

    *use = HPFI_OVERWRITE;
    for (int i = 0; i < count; i++) {
        const hpfi_footprint read =
            sources[i] ? hpfi_array_footprint(sources[i]) : (hpfi_footprint){0};
        if (read.begin < written.end && written.begin < read.end)
            *use = HPFI_REPLACE;
    }
    return hpfi_allreduce(work->group, use, sizeof *use, larger_use, NULL);
}

hpfi_team hpfi_scratch_team(hpfi_scratch *work, const hpfi_operand *operand, int dim)
{
    const hpfi_map *map = operand->array->map;
    hpfi_place place = operand->array->place;
    hpfi_team team = {.group = work->group, .size = 1};

    if (!place.holds)
        return team;
    int *ranks = hpfi_scratch_buffer(work, map->dim[dim].parts, sizeof *ranks);
    team = (hpfi_team){work->group, map->dim[dim].parts, place.part[dim], ranks, false};
    for (place.part[dim] = 0; ranks && place.part[dim] < team.size; place.part[dim]++)
        ranks[place.part[dim]] = hpfi_map_rank(map, &place);
    return team;
}
