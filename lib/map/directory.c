/* What one rank can tell from its share of a distributed INDIRECT table. */
#include "map/directory.h"

#include <assert.h>

hpfi_directory *hpfi_directory_retain(const hpfi_directory *directory)
{
    hpfi_directory *counted = (hpfi_directory *)directory;
    counted->references++;
    return counted;
}

void hpfi_directory_release(hpfi_directory **directory)
{
    hpfi_directory *gone = *directory;

    *directory = NULL;
    if (!gone || --gone->references > 0)
        return;
    free(gone->starts);
    free(gone->firsts);
    free(gone->members);
    free(gone->entry);
    free(gone);
}

static hpf_index own_count(const hpfi_directory *directory)
{
    return hpfi_directory_count(directory, directory->part);
}

static hpf_index own_below(const hpfi_directory *directory, hpf_index index)
{
    return hpfi_count_less(directory->members, own_count(directory), index);
}

hpf_index hpfi_directory_own(const hpfi_directory *directory, hpf_index index)
{
    const hpf_index local = own_below(directory, index);
    return local < own_count(directory) && directory->members[local] == index ? local : -1;
}

hpfi_directory_entry hpfi_directory_find(const hpfi_directory *directory, hpf_index index)
{
    const hpf_index local = hpfi_directory_own(directory, index);

    assert(local >= 0);
    return (hpfi_directory_entry){directory->part, local};
}

hpf_index hpfi_directory_member(const hpfi_directory *directory, int part, hpf_index local)
{
    assert(part == directory->part);
    (void)part;
    return directory->members[local];
}

hpf_index hpfi_directory_below(const hpfi_directory *directory, int part, hpf_index index)
{
    const hpf_index count = hpfi_directory_count(directory, part);

    if (index == 0 || index == directory->extent)
        return index == 0 ? 0 : count;
    assert(part == directory->part);
    return own_below(directory, index);
}

/* Each miss skips to the part's next index. */
hpf_index hpfi_directory_first_in(const hpfi_directory *directory, int part, hpfi_span span)
{
    for (hpf_index position = 0; position < span.count;) {
        const hpf_index index = span.first + position * span.step;
        const hpf_index next = span.step > 0 ? hpfi_directory_below(directory, part, index)
                                             : hpfi_directory_below(directory, part, index + 1) - 1;
        if (next < 0 || next == hpfi_directory_count(directory, part))
            break;
        const hpf_index member = hpfi_directory_member(directory, part, next);
        if (member == index)
            return position;
        position = hpfi_ceil_div(member - span.first, span.step);
    }
    return -1;
}

hpf_index hpfi_directory_run(const hpfi_directory *directory, hpfi_span span)
{
    const hpfi_directory_entry start = hpfi_directory_find(directory, span.first);
    const int part = (int)start.part;
    hpf_index length = 1;

    for (; length < span.count; length++) {
        const hpf_index local = start.local + length * span.step;
        if (local < 0 || local >= hpfi_directory_count(directory, part) ||
            hpfi_directory_member(directory, part, local) != span.first + length * span.step)
            break;
    }
    return length;
}
