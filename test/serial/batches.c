/* Long lists, in each form that a batch can take, against one element at a time. */
#include "kernel/index_list.h"

#include "kernel/combine.h"
#include "support/harness.h"

#include <stdlib.h>
#include <string.h>

enum { COUNT = 5003, CELLS = 80000 };

/* A thousand trips at a time are consecutive, close together, or anywhere. */
static void draw_starts(generator *random, hpf_index starts[], bool repeats)
{
    for (hpf_index k = 0, form = 0, base = 0; k < COUNT; k++) {
        if (k % 1024 == 0) {
            form = k == 0 ? 1 : draw(random, 0, 2);
            base = draw(random, 0, CELLS - 1024);
        }
        if (!repeats)
            starts[k] = form == 0 ? k : form == 1 ? k ^ 1 : k + k % 2 * (CELLS - 2 * COUNT);
        else
            starts[k] = form == 0   ? base + k % 1024
                        : form == 1 ? base + draw(random, 0, 99)
                                    : draw(random, 0, CELLS - 1);
    }
}

static void draw_values(generator *random, hpfi_element element, void *values)
{
    for (size_t k = 0; k < CELLS * element.size / 4; k++)
        ((float *)values)[k] = (float)draw(random, 1, 1 << 20) / 7;
}

static bool copies_right(generator *random, hpfi_element element, hpf_op op, bool repeats)
{
    static hpf_index to[COUNT], from[COUNT];
    const ptrdiff_t size = (ptrdiff_t)element.size;
    char *source = malloc(3 * element.size * CELLS), *found = source + size * CELLS;
    char *expected = found + size * CELLS;
    const hpfi_copy_shape shape = {
        element, element, op,
        repeats, 1,       {{COUNT, COUNT, NULL, {size, size, to}, {size, size, from}}}};
    hpfi_index_list *batches = NULL;
    hpfi_copy *copy = NULL;

    draw_starts(random, to, repeats);
    draw_starts(random, from, true);
    draw_values(random, element, source);
    draw_values(random, element, found);
    memcpy(expected, found, element.size * CELLS);
    for (hpf_index k = 0; k < COUNT; k++)
        hpfi_combine(op, element.type, expected + to[k] * size, 0, source + from[k] * size, 0, 1);
    ck_assert(hpfi_index_list_create(&shape, &batches) == HPF_SUCCESS && batches);
    ck_assert(hpfi_copy_create(&shape, &copy) == HPF_SUCCESS);
    for (int part = 0, parts = (int)draw(random, 1, 3); part < parts; part++)
        hpfi_copy_run_part(copy, found, source, part, parts);
    const bool right = memcmp(found, expected, element.size * CELLS) == 0;
    hpfi_index_list_destroy(batches);
    hpfi_copy_destroy(&copy);
    free(source);
    return right;
}

START_TEST(every_kernel_keeps_the_order_of_the_list)
{
    static const hpfi_element elements[] = {
        {HPF_INT32, 4}, {HPF_INT64, 8}, {HPF_FLOAT, 4}, {HPF_DOUBLE, 8}, {HPF_DOUBLE_COMPLEX, 16}};
    generator random = {40};

    for (int n = 0; n < 60; n++) {
        const hpfi_element element = elements[n % COUNT_OF(elements)];
        const hpf_op op = element.size < 16 && n % 3 ? HPF_SUM : HPF_COPY;
        ck_assert_msg(copies_right(&random, element, op, n % 2), "case %d", n);
    }
}
END_TEST

TEST_SUITE("batches", every_kernel_keeps_the_order_of_the_list)
