/* Making a sort's words on a GPU, and reading the results from them. */
#include "ops/intrinsic/sort.h"

#include "ops/intrinsic/internal.h"
#include "ops/on_device.h"

static hpfi_word_args words_of(const hpfi_sorter *self)
{
    return (hpfi_word_args){.order = {self->type, (int)self->source.array->element.size,
                                      self->descending, self->grades},
                            .words = self->words,
                            .word_size = (int)hpfi_words_of(self->bits)->size,
                            .key_bits = self->key_bits,
                            .position_bits = self->position_bits,
                            .bare = self->bits == self->key_bits,
                            .least = self->range.least,
                            .target_type = self->sorted_type,
                            .coordinates = self->coordinates};
}

/* The numbers of lines and the positions, which are evenly spaced in each dimension. */
static void add_places(const hpfi_sorter *self, hpfi_iterator *cells, hpfi_word_args *task)
{
    const hpfi_operand *source = &self->source;

    for (hpfi_iterator_loop *loop = cells->loop; loop < cells->loop + cells->loops; loop++) {
        const bool of_line = self->dim != HPF_NO_DIM && loop->dim != self->dim;
        hpf_index weight = of_line || self->grades;
        for (int d = 0; d < loop->dim && loop->dim != self->dim; d++)
            weight *= d == self->dim ? 1 : source->span[d].count;
        loop->step[of_line ? HPFI_ARG_LINE : HPFI_ARG_POSITION] = weight;
        *(of_line ? &task->first_line : &task->first_position) +=
            weight * hpfi_operand_position(source, loop->dim, 0);
    }
}

/* The words of each line are made in the order of their positions. So the radix sort, which is
 * stable, can leave those bits out. */
static hpfi_word_args from_source(const hpfi_sorter *self)
{
    hpfi_word_args task = words_of(self);
    hpfi_iterator cells = self->iterator;
    hpf_index words = 1;

    if (cells.elements > 0)
        add_places(self, &cells, &task);
    for (int l = 0; l < cells.loops; words *= cells.loop[l++].count)
        cells.loop[l].step[HPFI_ARG_WORD] = words;
    if (self->grades && self->dim == HPF_NO_DIM)
        hpfi_iterator_number(&cells, (hpfi_role)HPFI_ARG_WORD);
    hpfi_iterator_merge(&cells);
    task.cells = hpfi_nest_for_device(&cells, NULL);
    task.values = cells.at[HPFI_SOURCE];
    return task;
}

hpf_status hpfi_measure_keys_on_device(hpfi_scratch *scratch, hpfi_sorter *self)
{
    const hpfi_word_args task = from_source(self);
    int64_t range[] = {self->range.least, self->range.most};

    /* Bare reals seldom span fewer digits than they have, so a look would only cost a pass. */
    if (hpfi_type_is_real(self->type) && !self->grades && self->dim == HPF_NO_DIM) {
        self->range.most = self->type == HPF_FLOAT ? INT32_MAX : INT64_MAX;
        self->range.least = -self->range.most - 1;
        return HPF_SUCCESS;
    }
    char *room = hpfi_scratch_elements(scratch, 1, sizeof range);
    HPFI_PASS(hpfi_scratch_agree(scratch));
    HPFI_PASS(hpfi_device_measure_keys(scratch->group->device, &task, room, range));
    self->range = (hpfi_key_range){range[0], range[1]};
    return HPF_SUCCESS;
}

hpf_status hpfi_make_words_on_device(const hpfi_sorter *self)
{
    const hpfi_word_args task = from_source(self);

    return hpfi_device_make_words(self->source.array->group->device, &task);
}

hpf_status hpfi_store_words_on_device(const hpfi_sorter *self)
{
    hpfi_word_args task = words_of(self);
    hpfi_iterator cells;

    hpfi_linear_iterator((const hpfi_linear *[HPFI_ROLES]){&self->sorted}, &cells);
    task.cells = hpfi_nest_for_device(&cells, NULL);
    task.values = cells.at[HPFI_SOURCE];
    for (int d = 0; d < self->source.ndims; d++)
        task.extent[d] = self->source.span[d].count;
    return hpfi_device_read_words(self->source.array->group->device, &task);
}
