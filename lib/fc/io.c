/* Input and output run on the root. A mapped array in the list passes through a window of a few
 * slabs of its last dimension, which the root asks the other ranks to move as the list goes on. */
#include "fc/array.h"

#include <stdlib.h>

enum { WINDOW_BYTES = 4 << 20, DONE = -1 };

typedef struct stream {
    struct stream *next;
    hpffi_array *array; /* the owner of the parts, or if `whole` the array that was named */
    bool stores, whole;
    hpf_bounds window;
    hpf_index slabs_moved;
} stream;

static stream *streams;

static void share(const hpffi_layout *layout)
{
    if (hpffi_is_local() || hpff_ranks() == 1 || hpffi_is_xcalablemp() ||
        hpffi_layout_bytes(layout) == 0)
        return;
    char *packed = hpffi_pack(layout);
    hpffi_check(hpf_broadcast(hpffi_context(), packed, hpffi_layout_bytes(layout), 0));
    hpffi_unpack(layout, packed, true);
}

void hpff_share(const CFI_cdesc_t *variable)
{
    const hpffi_layout layout = hpffi_layout_of(variable);

    share(&layout);
}

static stream *stream_of(const hpffi_array *array)
{
    stream *found = streams;

    while (found && found->array != array)
        found = found->next;
    return found;
}

void hpff_stream(hpff_key key, int mode)
{
    hpffi_array *array = hpffi_array_of(key);
    hpffi_array *owner = hpffi_find_parts(array).owner;
    const bool stores = mode & HPFF_STORES;
    /* Other memory, and a variable that has all the values now, need no window. */
    const bool whole = mode & HPFF_PINS || !owner->reserved || owner->has_pages;
    stream *found = stream_of(whole ? array : owner);

    if (whole)
        hpff_whole(key, mode | HPFF_PINS);
    else
        hpffi_access_parts(owner, stores);
    if (found && !whole) {
        found->stores |= stores;
        return;
    }
    found = hpffi_allocate(sizeof *found);
    *found = (stream){streams, whole ? array : owner, stores, whole, {1, 0}, 0};
    streams = found;
}

static void transfer(const stream *s, bool opens)
{
    const hpffi_array *array = s->array;
    const int last = array->ndims - 1;
    const ptrdiff_t slab = array->variable.step[last];
    const size_t bytes = (size_t)(hpffi_extent(s->window) * slab);
    char *memory = array->variable.base + (s->window.lo - array->bounds[last].lo) * slab;
    hpf_range section[HPF_MAX_DIMS];

    if (bytes == 0)
        return;
    for (int d = 0; d < array->ndims; d++)
        section[d] = d == last ? (hpf_range){s->window.lo, s->window.hi, 1} : (hpf_range)HPF_ALL;
    if (opens && hpff_rank() == 0)
        hpffi_open_pages(memory, bytes, array->name);
    /* Input needs the old values too, as the list may skip some. */
    if (opens)
        hpffi_check(hpf_join(memory, 0, array->parts, section, NULL));
    else if (s->stores)
        hpffi_check(hpf_split(array->parts, section, memory, 0, NULL));
    if (!opens && hpff_rank() == 0)
        hpffi_close_pages(memory, bytes);
}

static void move_window(stream *s, hpf_index index)
{
    const hpf_bounds all = s->array->bounds[s->array->ndims - 1];
    const ptrdiff_t slab = hpffi_max(s->array->variable.step[s->array->ndims - 1], 1);
    /* A list that goes across the slabs again and again gets all of them at once. */
    const hpf_index width = s->slabs_moved > 4 * hpffi_extent(all)
                                ? hpffi_max(hpffi_extent(all), 1)
                                : hpffi_max(WINDOW_BYTES / slab, 1);
    const hpf_index first = index - (index - all.lo) % width;

    transfer(s, false);
    s->window = (hpf_bounds){first, hpffi_min(first + width - 1, all.hi)};
    s->slabs_moved += width;
    transfer(s, true);
}

/* The root names a stream by its position, and a slab. Returns false for DONE. */
static bool follow_root(hpf_index position, hpf_index index)
{
    hpf_index request[] = {position, index};
    stream *s = streams;

    hpffi_check(hpf_broadcast(hpffi_context(), request, sizeof request, 0));
    if (request[0] == DONE)
        return false;
    for (position = request[0]; position > 0; position--)
        s = s->next;
    move_window(s, request[1]);
    return true;
}

hpf_index hpff_slab(hpff_key key, hpf_index last)
{
    hpffi_array *array = hpffi_array_of(key);
    const hpffi_access access = hpffi_find_parts(array);
    const int d = access.ndims - 1;
    const hpf_index index = access.offset[d] + (access.dim[d] < 0 ? 0 : last);
    hpf_index position = 0;

    if (last < array->bounds[array->ndims - 1].lo || last > array->bounds[array->ndims - 1].hi)
        hpffi_fail("an input or output list names an element out of the bounds of '%s'",
                   array->name);
    for (const stream *s = streams; s; s = s->next, position++)
        if (!s->whole && s->array == access.owner && (index < s->window.lo || index > s->window.hi))
            follow_root(position, index);
    return last;
}

void hpff_serve(void)
{
    while (follow_root(DONE, 0))
        continue;
    while (streams) {
        stream *s = streams;
        if (!s->whole)
            transfer(s, false);
        else if (s->stores)
            share(&s->array->variable);
        hpff_unpin(s->whole);
        streams = s->next;
        free(s);
    }
}
