/* The records of which shadow cells are up to date. */
#include "array/fresh.h"

#include "array/view.h"
#include "base/key.h"

#include <string.h>

void hpfi_halo_region_release(hpfi_halo_region **cover)
{
    hpfi_halo_region *gone = *cover;

    *cover = NULL;
    if (!gone || --gone->references > 0)
        return;
    for (int i = 0; gone->cells && i < gone->ranks; i++)
        hpfi_vector_free(&gone->cells[i]);
    free(gone->cells);
    free(gone->rank);
    free(gone);
}

static void release(hpfi_fresh_record *record)
{
    hpfi_schedule_release(&record->reflect);
    hpfi_halo_region_release(&record->cover);
}

void hpfi_fresh_clear(hpf_array *array)
{
    hpfi_fresh *fresh = &hpfi_storage_owner(array)->fresh;

    while (fresh->count > 0)
        release(&fresh->record[--fresh->count]);
    fresh->state = 0;
    fresh->writes = array->writes;
}

static hpfi_fresh *current(hpf_array *array)
{
    hpfi_fresh *fresh = &hpfi_storage_owner(array)->fresh;

    if (fresh->writes != array->writes)
        hpfi_fresh_clear(array);
    return fresh;
}

const hpfi_fresh *hpfi_fresh_of(hpf_array *array)
{
    return current(array);
}

void hpfi_fresh_doubt(hpf_array *array)
{
    hpfi_fresh *fresh = current(array);

    for (int i = 0; i < fresh->count; i++)
        fresh->record[i].doubted = true;
    fresh->state = 0;
}

/* The program cannot store between the loops of one call, but a loop can, through an alias. */
bool hpfi_fresh_is_certain(hpf_array *array)
{
    const hpfi_group *group = array->group;
    const hpfi_fresh *fresh = current(array);

    return fresh->state == 0 || hpfi_array_is_trusted(array) ||
           (fresh->call == group->loop_calls && !group->arrays_may_alias);
}

static void update_state(hpfi_fresh *fresh)
{
    fresh->state = 0;
    for (int i = 0; i < fresh->count; i++)
        if (!fresh->record[i].doubted)
            fresh->state = hpfi_hash_word(fresh->state, fresh->record[i].fingerprint);
}

static void remove_record(hpfi_fresh *fresh, int at)
{
    release(&fresh->record[at]);
    memmove(fresh->record + at, fresh->record + at + 1,
            (size_t)(--fresh->count - at) * sizeof *fresh->record);
}

void hpfi_fresh_forget_view(const hpf_array *view)
{
    hpfi_fresh *fresh = current(view->parent);

    for (int i = fresh->count; i-- > 0;)
        if (fresh->record[i].view == view)
            remove_record(fresh, i);
    update_state(fresh);
}

/* False if the record is there already. The oldest one makes room. */
static bool add(hpf_array *array, hpfi_fresh_record record)
{
    hpfi_fresh *fresh = current(array);
    int at = 0;

    hpfi_array_cells_stored(hpfi_storage_owner(array));
    if (fresh->state == 0)
        fresh->call = array->group->loop_calls;
    while (at < fresh->count && fresh->record[at].fingerprint != record.fingerprint)
        at++;
    const bool is_new = at == fresh->count;
    if (is_new && fresh->count == HPFI_FRESH_RECORDS)
        remove_record(fresh, 0);
    if (is_new)
        fresh->record[fresh->count++] = record;
    else
        fresh->record[at].doubted = false;
    update_state(fresh);
    return is_new;
}

void hpfi_fresh_add_region(hpf_array *array, hpfi_halo_region *cover)
{
    cover->references +=
        add(array, (hpfi_fresh_record){.cover = cover, .fingerprint = cover->fingerprint});
}

void hpfi_fresh_add_transfer(hpf_array *array, hpfi_schedule *schedule, bool own_elements)
{
    hpfi_fresh_record record = {.reflect = schedule, .fingerprint = schedule->fingerprint};

    /* A periodic reflect overwrites what a boundary rule has filled. */
    for (int d = 0; array->walls && d < array->map->ndims; d++)
        own_elements &= !(schedule->wraps[d] && array->walls >> d & 1);
    if (array->parent) {
        record.view = array;
        record.fingerprint = hpfi_hash_word(record.fingerprint, array->section->fingerprint);
    }
    hpfi_array_cells_stored(hpfi_storage_owner(array));
    if (!own_elements)
        hpfi_fresh_clear(array);
    else if (schedule->requests > 0 && add(array, record))
        hpfi_schedule_retain(schedule);
}
