/* Tells whether a kernel reads its box itself.
 *
 * A kernel that consists of HPF_FOR nests can take boxes with steps or tables. One that also looks
 * at `lo` and `hi` must get runs, and nothing in C shows which kind it is. So for one real call the
 * box's bounds lie on a page that is not in the page table, while the macros read a twin. Reading
 * that page costs a minor fault, which the system counts; no signal is involved. The page is
 * written through a second mapping. The fields lie on another such page, with the zero that each
 * typed field adds to its origin. */
#include "loop/boxes/boxes.h"

#include <stdatomic.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

enum { MOST_TRIPWIRES = 1024, BOUNDS_BYTES = offsetof(hpf_box, ndims) };
_Static_assert(offsetof(hpf_box, lo) < BOUNDS_BYTES && offsetof(hpf_box, hi) < BOUNDS_BYTES &&
                   BOUNDS_BYTES % _Alignof(hpf_box) == 0,
               "a box must begin with its bounds");

typedef struct {
    char *watched, *writable;
} page;

typedef struct {
    hpf_index zero;
    hpf_field field[];
} field_page;

struct hpfi_tripwire {
    size_t page_size;
    page fields, bounds; /* the rest of the box follows the watched page of bounds */
    unsigned forms;
    bool watches_fields;
    atomic_bool taken;
};

static hpfi_tripwire tripwires[MOST_TRIPWIRES];
static atomic_bool unavailable;

static long count_faults(void)
{
    struct rusage usage;

    return getrusage(RUSAGE_THREAD, &usage) == 0 ? usage.ru_minflt : 0;
}

/* Whether the page was in the page table, or that cannot be told. Afterwards it is not. */
static bool was_read(const page *self, size_t size)
{
    const long before = count_faults();

    (void)*(const volatile char *)self->watched;
    const bool present = count_faults() == before;
    if (madvise(self->watched, size, MADV_DONTNEED) != 0)
        atomic_store(&unavailable, true);
    return present;
}

/* Each page is an object of its own, or a fault on one would bring in its neighbour. */
static bool map_page(page *self, char *at, size_t size)
{
    if (mmap(at, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS | MAP_FIXED, -1, 0) ==
        MAP_FAILED)
        return false;
    self->watched = at;
    self->writable = mremap(at, 0, size, MREMAP_MAYMOVE);
    if (self->writable == MAP_FAILED)
        return false;
    *self->writable = 0;
    /* Prove that faults are counted, again after the page has left the table, and only then. */
    for (int round = 0; round < 2; round++)
        if (was_read(self, size))
            return false;
    (void)*(const volatile char *)at;
    return was_read(self, size);
}

static bool make(hpfi_tripwire *self)
{
    const size_t size = (size_t)sysconf(_SC_PAGESIZE);
    char *pages = mmap(NULL, 3 * size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

    if (pages == MAP_FAILED || !map_page(&self->fields, pages, size) ||
        !map_page(&self->bounds, pages + size, size))
        return false;
    self->page_size = size;
    return true;
}

hpfi_tripwire *hpfi_tripwire_set(bool fields)
{
    hpfi_tripwire *self = tripwires;

    if (atomic_load_explicit(&unavailable, memory_order_relaxed))
        return NULL;
    while (atomic_exchange(&self->taken, true))
        if (++self == tripwires + MOST_TRIPWIRES)
            return NULL;
    if (self->page_size == 0 && !make(self)) {
        atomic_store(&unavailable, true);
        return NULL;
    }
    self->watches_fields = fields;
    self->forms = fields ? HPFI_IN_ORDER | HPFI_PACKED : HPFI_IN_ORDER;
    return self;
}

void hpfi_tripwire_call(hpfi_tripwire *self, hpf_kernel kernel, const hpf_box *box)
{
    static const hpf_index zero = 0;
    const size_t start = self->page_size - BOUNDS_BYTES;
    const size_t field_bytes = (size_t)box->fields * sizeof *box->field;
    hpf_box given = *box;

    box->nest->twin = box;
    box->nest->given = (const hpf_box *)(void *)(self->bounds.watched + start);
    box->nest->zero = &zero;
    if (self->watches_fields && sizeof(field_page) + field_bytes <= self->page_size) {
        const field_page *watched = (const field_page *)(void *)self->fields.watched;
        memcpy(self->fields.writable + offsetof(field_page, field), box->field, field_bytes);
        given.field = watched->field;
        box->nest->zero = &watched->zero;
    } else {
        self->forms &= ~(unsigned)HPFI_PACKED;
    }
    memcpy(self->bounds.writable + start, &given, BOUNDS_BYTES);
    memcpy(self->bounds.watched + self->page_size, (char *)&given + BOUNDS_BYTES,
           sizeof given - BOUNDS_BYTES);
    kernel(box->nest->given);
}

unsigned hpfi_tripwire_remove(hpfi_tripwire *self)
{
    static _Thread_local long faults = -1; /* after this thread's last tripwire */
    unsigned forms = self->forms;

    /* Most steps of a program have no fault at all. Otherwise it may have been on any page. */
    if (count_faults() != faults) {
        if (self->watches_fields && was_read(&self->fields, self->page_size))
            forms &= ~(unsigned)HPFI_PACKED;
        if (was_read(&self->bounds, self->page_size))
            forms = 0;
        faults = count_faults();
    }
    atomic_store(&self->taken, false);
    return forms;
}
