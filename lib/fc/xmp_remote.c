/* One-sided GMOVE, on a dynamic window of MPI's. Each node lists its parts in a directory there. */
#include "fc/xmp_remote.h"

#include <dlfcn.h>
#include <limits.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_EXPOSED = 1024 };

typedef struct {
    uint64_t identity; /* 0 if it is free */
    MPI_Aint address;
} entry;

static MPI_Win window = MPI_WIN_NULL;
static entry directory[MOST_EXPOSED];
static MPI_Aint *directories;

void hpffi_open_window(void)
{
    MPI_Aint own = 0;

    if (!dlsym(RTLD_DEFAULT, HPFF_ONE_SIDED_MARKER) || hpff_ranks() == 1)
        return;
    directories = hpffi_allocate((size_t)hpff_ranks() * sizeof *directories);
    MPI_Win_create_dynamic(MPI_INFO_NULL, hpffi_comm(), &window);
    MPI_Win_attach(window, directory, sizeof directory);
    MPI_Win_lock_all(MPI_MODE_NOCHECK, window);
    MPI_Get_address(directory, &own);
    MPI_Allgather(&own, 1, MPI_AINT, directories, 1, MPI_AINT, hpffi_comm());
}

void hpffi_close_window(void)
{
    if (window == MPI_WIN_NULL)
        return;
    MPI_Win_unlock_all(window);
    MPI_Win_free(&window);
    free(directories);
}

/* Entries are in the order of their making, so the last of one identity is the newest. */
void hpffi_expose(const char *where, hpffi_array *array)
{
    hpffi_part *part = array->part;
    int slot = MOST_EXPOSED;

    if (window == MPI_WIN_NULL)
        return;
    for (const char *letter = where; *letter; letter++)
        part->identity = hpffi_hash(part->identity, *letter);
    for (const char *letter = array->name; *letter; letter++)
        part->identity = hpffi_hash(part->identity, *letter) | 1;
    while (slot > 0 && directory[slot - 1].identity == 0)
        slot--;
    if (slot == MOST_EXPOSED)
        hpffi_fail("%s: a program with GMOVE IN or OUT may have %d aligned arrays at once", where,
                   MOST_EXPOSED);
    MPI_Win_attach(window, part->memory, (MPI_Aint)part->bytes + 1);
    MPI_Get_address(part->memory, &directory[slot].address);
    directory[slot].identity = part->identity;
}

void hpffi_withdraw(hpffi_part *part)
{
    MPI_Aint address = 0;

    if (!part->identity || window == MPI_WIN_NULL)
        return;
    MPI_Get_address(part->memory, &address);
    for (int slot = 0; slot < MOST_EXPOSED; slot++)
        if (directory[slot].address == address)
            directory[slot] = (entry){0};
    MPI_Win_detach(window, part->memory);
}

/* The other node may share this one's core, and must run for the request to complete. */
static void complete(MPI_Request *request)
{
    for (int done = 0; MPI_Test(request, &done, MPI_STATUS_IGNORE) == MPI_SUCCESS && !done;)
        sched_yield();
}

static MPI_Aint address_on(const char *where, const hpffi_array *array, int rank)
{
    static entry entries[MOST_EXPOSED];
    MPI_Request request;

    MPI_Rget(entries, sizeof entries, MPI_BYTE, rank, directories[rank], sizeof entries, MPI_BYTE,
             window, &request);
    complete(&request);
    for (int slot = MOST_EXPOSED; slot-- > 0;)
        if (entries[slot].identity == array->part->identity && array->part->identity)
            return entries[slot].address;
    hpffi_fail("%s: GMOVE finds no '%s' on node %d", where, array->name, rank + 1);
}

/* The elements that this node moves to or from another: their offsets in bytes on both. */
typedef struct {
    MPI_Aint *own, *other;
    int count, room;
} element_list;

static void add_element(element_list *list, MPI_Aint own, MPI_Aint other)
{
    if (list->count == list->room) {
        if (list->room > INT_MAX / 4)
            hpffi_fail("a one-sided GMOVE moves over %d elements between two nodes", list->room);
        list->room = 2 * list->room + 64;
        list->own = realloc(list->own, (size_t)list->room * sizeof own);
        list->other = realloc(list->other, (size_t)list->room * sizeof other);
        if (!list->own || !list->other)
            hpffi_fail("out of memory for a one-sided GMOVE");
    }
    list->own[list->count] = own;
    list->other[list->count++] = other;
}

/* Find the nth element of a section: its subscripts, and its offset in its owners' parts. */
static hpf_index locate(const hpffi_gmove_side *side, hpf_index n, hpf_range element[],
                        bool *is_own)
{
    const hpffi_array *array = side->array;
    hpf_index offset = 0, stride = 1;

    *is_own = true;
    if (!array)
        return n % side->elements;
    for (int d = 0; d < array->ndims; d++) {
        const hpffi_part_dim *dim = &array->part->dim[d];
        const hpf_index count = hpffi_max(hpffi_range_count(side->section[d]), 1);
        const hpf_index index = side->section[d].lo + n % count * side->section[d].step;
        element[d] = (hpf_range){index, index, 1};
        n /= count;
        const int owner = hpffi_owner(&dim->axis, index + dim->offset);
        const hpf_bounds stored = hpffi_stored_at(array, d, owner);
        offset += (hpffi_index_at(array, d, owner, index) - stored.lo) * stride;
        stride *= hpffi_extent(stored);
        *is_own &= owner == dim->axis.own;
    }
    return offset;
}

/* `copies` is the code of the subscript in a dimension along which the array is replicated. */
static const hpffi_node_set *owners_of(const char *where, const hpffi_array *array,
                                       const hpf_range section[], int copies)
{
    hpf_index subscripts[HPF_MAX_DIMS][4] = {{0}};

    for (int d = 0; d < array->placement->target->ndims; d++) {
        const hpf_subscript with = array->placement->alignment.with[d];
        const hpf_range range =
            with.kind == HPF_ALIGN_DIM ? section[with.dim] : (hpf_range){0, 0, 1};
        subscripts[d][0] = with.kind == HPF_ALIGN_REPLICATED ? copies : 0;
        subscripts[d][1] = range.lo + with.offset;
        subscripts[d][2] = range.hi + with.offset;
        subscripts[d][3] = range.step;
    }
    return hpffi_set_of(hpff_owners_of(where, array->part->template, subscripts[0]));
}

/* A store goes to every copy of an element, and a fetch to the first. */
static void list_elements(const char *where, const hpffi_gmove_side *here,
                          const hpffi_gmove_side *there, bool stores, element_list lists[])
{
    const hpf_index elements = stores ? there->elements : here->elements;
    const MPI_Aint size = (MPI_Aint)there->array->variable.size;
    hpf_range element[HPF_MAX_DIMS] = {{0}};
    bool is_own = false;

    for (hpf_index n = 0; n < elements; n++) {
        const hpf_index own = locate(here, n, element, &is_own);
        if (!is_own)
            continue;
        const hpf_index other = locate(there, n, element, &is_own);
        const hpffi_node_set *owners =
            owners_of(where, there->array, element, HPFF_FROM_FIRST | HPFF_TO_LAST);
        for (int copy = 0; copy < (stores ? owners->count : 1); copy++)
            add_element(&lists[owners->rank[copy]], own * size, other * size);
    }
}

static void move_packed(const char *where, const hpffi_array *array, int rank,
                        const element_list *list, char *packed, bool stores)
{
    const MPI_Aint address = address_on(where, array, rank);
    MPI_Datatype element, scattered;
    MPI_Request request;

    MPI_Type_contiguous((int)array->variable.size, MPI_BYTE, &element);
    MPI_Type_create_hindexed_block(list->count, 1, list->other, element, &scattered);
    MPI_Type_commit(&element);
    MPI_Type_commit(&scattered);
    if (stores)
        MPI_Rput(packed, list->count, element, rank, address, 1, scattered, window, &request);
    else
        MPI_Rget(packed, list->count, element, rank, address, 1, scattered, window, &request);
    complete(&request);
    MPI_Win_flush(rank, window);
    MPI_Type_free(&scattered);
    MPI_Type_free(&element);
}

static void copy_packed(const element_list *list, size_t size, char *own, char *packed, bool packs)
{
    for (int n = 0; n < list->count; n++, packed += size)
        memcpy(packs ? packed : own + list->own[n], packs ? own + list->own[n] : packed, size);
}

static void check_sides(const char *where, const hpffi_gmove_side *to, const hpffi_gmove_side *from)
{
    const hpffi_gmove_side *sides[] = {to, from};

    if (window == MPI_WIN_NULL)
        hpffi_fail("%s: this GMOVE is in a task that lacks some nodes of its arrays; say IN or OUT",
                   where);
    if (to->type != from->type)
        hpffi_fail("%s: a one-sided GMOVE does not convert between types", where);
    for (int s = 0; s < 2; s++) {
        for (int d = 0; sides[s]->array && d < sides[s]->array->ndims; d++) {
            const hpf_range range = sides[s]->section[d];
            hpffi_range_on(where, (hpf_index[]){0, range.lo, range.hi, range.step},
                           sides[s]->array->bounds[d]);
        }
    }
}

/* All read before any stores, as the two sides may overlap. */
void hpffi_gmove_remote(const char *where, const hpffi_gmove_side *to, const hpffi_gmove_side *from,
                        bool is_out)
{
    const hpffi_gmove_side *here = is_out ? from : to, *there = is_out ? to : from;
    const size_t size = there->array->variable.size, ranks = (size_t)hpff_ranks();
    element_list *lists = hpffi_allocate(ranks * sizeof *lists);
    char **packed = hpffi_allocate(ranks * sizeof *packed);
    char *own = here->array ? here->array->part->memory : here->values;

    check_sides(where, to, from);
    if (here->array && here->elements > 0 &&
        !hpffi_are_executing(owners_of(where, here->array, here->section, HPFF_OWN_POSITION)))
        hpffi_fail("%s: the %s side of this GMOVE has elements outside its task%s", where,
                   is_out ? "right" : "left", is_out ? "" : "; say OUT");
    if (here->array || !is_out || hpff_node_number() == 1)
        list_elements(where, here, there, is_out, lists);
    hpff_barrier(HPFF_EXECUTING_NODES);
    for (int step = 0; step < 2; step++) {
        for (size_t rank = 0; rank < ranks; rank++) {
            if (lists[rank].count == 0)
                continue;
            if (step == 0)
                packed[rank] = hpffi_allocate((size_t)lists[rank].count * size);
            if (step == is_out)
                move_packed(where, there->array, (int)rank, &lists[rank], packed[rank], is_out);
            else
                copy_packed(&lists[rank], size, own, packed[rank], is_out);
        }
        hpff_barrier(HPFF_EXECUTING_NODES);
    }
    for (size_t rank = 0; rank < ranks; rank++) {
        free(lists[rank].own);
        free(lists[rank].other);
        free(packed[rank]);
    }
    free(packed);
    free(lists);
}
