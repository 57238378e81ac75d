/* Telling an array's dependents that it is going. The program's own come first in the list. */
#include "array/dependents.h"

#include "array/array.h"

void hpfi_dependent_start(hpfi_dependent *dependent, hpf_array *array)
{
    hpfi_link *list = &array->dependents;

    dependent->array = array;
    hpfi_list_push_front(dependent->of_program ? list : list->previous, &dependent->link);
}

static hpfi_dependent *dependent_at(const hpf_array *array, const hpfi_link *link)
{
    return link == &array->dependents ? NULL : HPFI_MEMBER(link, hpfi_dependent, link);
}

static void drop(hpfi_dependent *dependent)
{
    const hpf_array *array = dependent->array;

    hpfi_list_remove(&dependent->link);
    dependent->array = NULL;
    if (dependent->lost)
        dependent->lost(dependent, array);
}

void hpfi_array_drop_programs_dependents(hpf_array *array)
{
    for (hpfi_dependent *first;
         (first = dependent_at(array, array->dependents.next)) && first->of_program;)
        drop(first);
}

void hpfi_array_drop_librarys_dependents(hpf_array *array)
{
    for (hpfi_dependent *last;
         (last = dependent_at(array, array->dependents.previous)) && !last->of_program;)
        drop(last);
}

void hpfi_array_drop_dependents(hpf_array *array)
{
    hpfi_array_drop_programs_dependents(array);
    hpfi_array_drop_librarys_dependents(array);
}

void hpfi_array_tell_of_move(hpf_array *array)
{
    for (hpfi_dependent *dependent = dependent_at(array, array->dependents.next);
         dependent && dependent->of_program; dependent = dependent_at(array, dependent->link.next))
        if (dependent->moved)
            dependent->moved(dependent);
}
