/* Telling an array's dependents that it is going. The program's own come first in the list. */
#include "array/dependents.h"

#include "array/array.h"

void hpfi_dependent_start(hpfi_dependent *dependent, hpf_array *array)
{
    hpfi_link *list = &array->dependents;

    dependent->array = array;
    hpfi_list_push_front(dependent->of_program ? list : list->previous, &dependent->link);
}

static void drop(hpf_array *array, bool all)
{
    while (!hpfi_list_is_empty(&array->dependents)) {
        hpfi_dependent *dependent = HPFI_MEMBER(array->dependents.next, hpfi_dependent, link);
        if (!all && !dependent->of_program)
            return;
        hpfi_list_remove(&dependent->link);
        dependent->array = NULL;
        if (dependent->lost)
            dependent->lost(dependent, array);
    }
}

void hpfi_array_drop_dependents(hpf_array *array)
{
    drop(array, true);
}

void hpfi_array_drop_programs_dependents(hpf_array *array)
{
    drop(array, false);
}
