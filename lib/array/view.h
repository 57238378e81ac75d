/* Views: arrays that are sections of another, on its storage.
 *
 * A view has a map and a layout of its own, so plans and kernels take it like any array. All else
 * is its parent's: the boundary rules, the records of valid shadow cells, and what is known of
 * changes. A view of a view has the same parent as that. */
#ifndef HPFI_ARRAY_VIEW_H
#define HPFI_ARRAY_VIEW_H

#include "array/array.h"
#include "schedule/schedule.h"

/* Where a view's indices lie in one dimension of its parent: index `lo + n` of dimension `dim` is
 * `indices.first + n * indices.step`. A dropped dimension has `dim` -1 and one index. */
typedef struct {
    int dim;
    hpf_index lo;
    hpfi_span indices;
} hpfi_view_axis;

typedef struct hpfi_view {
    hpfi_link link; /* in the parent's views */
    hpf_array *array;
    hpfi_view_axis axis[HPF_MAX_DIMS];
    uint64_t fingerprint; /* of the axes */
    bool idle;            /* the program has freed it */
} hpfi_view;

/* hpf_array_section(). Collective; `local` is the caller's status so far. */
hpf_status hpfi_view_create(hpf_array *array, hpf_status local, const hpf_range section[],
                            const hpf_section_options *options, hpf_array **view);
/* The program frees a view. The latest few stay with their parent, and with their cached plans and
 * loops, in case the same section is asked for again. All ranks call these; none waits. */
void hpfi_view_retire(hpf_array *view);
void hpfi_views_destroy_idle(hpf_array *array);
/* Take a view that is being destroyed from its parent. */
void hpfi_view_detach(hpf_array *view);
/* The array's address, shadow or boundary rules have changed. Local. */
void hpfi_views_follow(hpf_array *array);

#define HPFI_FOR_VIEWS(view, parent)                                                               \
    for (hpfi_view *view = HPFI_MEMBER((parent)->views.next, hpfi_view, link);                     \
         &view->link != &(parent)->views; view = HPFI_MEMBER(view->link.next, hpfi_view, link))

/* Turn a box of the cells that a rank stores of a view into the parent's coordinates. */
hpfi_cells hpfi_view_cells_in_parent(const hpf_array *view, int rank, const hpfi_cells *box);
/* Whether the cells beyond a view's bounds in a dimension are beyond the parent's too. */
bool hpfi_view_spans_parent(const hpf_array *view, int dim);

/* These refuse, and pass any other array. `action` follows "cannot be". */
hpf_status hpfi_refuse_view(const hpf_array *array, const char *action);
hpf_status hpfi_refuse_viewed(const hpf_array *array, const char *action);
/* A store to all of a view's shadow, or a transfer with it, that would take the parent's elements
 * for shadow cells. */
hpf_status hpfi_view_check_own_shadow(const hpf_array *array, const char *action);
hpf_status hpfi_view_check_transfer(const hpf_array *array, const hpfi_schedule *schedule,
                                    hpfi_endpoint side);

#endif
