/** @file
 * The host's expansion of kernel.h. Nothing here is for programs to use.
 *
 * A nest compiles its body in up to four forms, and picks one for each box:
 *
 * | form     | runs                                                                          |
 * |----------|-------------------------------------------------------------------------------|
 * | simd     | SIMD rows of consecutive indices                                              |
 * | in order | a box whose fastest dimension has steps, has an order or is `whole`           |
 * | packed   | SIMD rows by position in storage, with the global indices taken from tables   |
 * | logged   | in order, noting the address of each HPF_AT for the library to check          |
 *
 * HPF_AT learns the form from names that the nest declares around the body. So only an HPF_AT that
 * is written in the body itself can be packed or logged, and a body without one has two forms.
 */
#ifndef HPFRT_NEST_HOST_H
#define HPFRT_NEST_HOST_H

#include "nest_state.h"

/* What HPF_AT sees outside a body. */
enum { hpfi_form, hpfi_rank = 0, hpfi_log = 0 };
enum { hpfi_index0, hpfi_index1 = 0, hpfi_index2 = 0, hpfi_index3 = 0 };
enum { hpfi_place0, hpfi_place1 = 0, hpfi_place2 = 0, hpfi_place3 = 0 };

static inline hpf_index hpfi_watched_zero(const hpf_box *box)
{
    const struct hpf_nest *nest = hpfi_nest_of(box);
    return nest ? *nest->zero : 0;
}

static inline __attribute__((always_inline, unused)) hpf_index
hpfi_note(struct hpf_nest *nest, hpf_index use, const void *origin, size_t size, hpf_index offset)
{
    struct hpf_nest_access *access = &nest->access[nest->accesses++ % HPFI_LOG_SIZE];

    access->address = (uintptr_t)origin + (uintptr_t)offset * size;
    access->use = use;
    return offset;
}

/* Cold, so that the compiler spends little on the logged form. */
static __attribute__((cold, noinline, unused)) void hpfi_end_iteration(struct hpf_nest *nest)
{
    nest->check_iteration(nest);
}

/* clang-format off */

/* A field's origin includes its watched zero. In a body HPF_AT takes that out again, and the
 * compiler then drops the load of the zero, unless the origin is also used in some other way. */
#define HPFI_BARE_ORIGIN(f) ((__typeof__((f).origin + 0))hpfi_add_bytes((f).origin, -HPFI_ZERO_OF(f)))
#define HPFI_CELL(f, count, ...) \
    (((void)hpfi_form, (int)hpfi_form == 0 ? (f).origin : HPFI_BARE_ORIGIN(f))[ \
        (int)hpfi_form == HPFI_LOGGED \
            ? hpfi_note((struct hpf_nest *)hpfi_log, HPFI_USE_OF(f), HPFI_BARE_ORIGIN(f), \
                        sizeof *(f).origin, HPFI_JOIN(HPFI_OFFSET_, count)(f, __VA_ARGS__)) \
            : HPFI_JOIN(HPFI_PLACED_, count)(f, __VA_ARGS__)])

/* In the packed form, an index less the nest's own plus its position. The compiler cancels the
 * first two. A field that is no use of the loop keeps its indices. */
#define HPFI_PLACE(f, count, d, i) \
    ((i) - ((int)hpfi_rank == count ? (HPFI_USE_OF(f) > 0) * hpfi_index##d : 0) + \
           ((int)hpfi_rank == count ? (HPFI_USE_OF(f) > 0) * hpfi_place##d : 0))
#define HPFI_PLACED_1(f, i) HPFI_OFFSET_1(f, HPFI_PLACE(f, 1, 0, i))
#define HPFI_PLACED_2(f, i, j) HPFI_OFFSET_2(f, HPFI_PLACE(f, 2, 0, i), HPFI_PLACE(f, 2, 1, j))
#define HPFI_PLACED_3(f, i, j, k) \
    HPFI_OFFSET_3(f, HPFI_PLACE(f, 3, 0, i), HPFI_PLACE(f, 3, 1, j), HPFI_PLACE(f, 3, 2, k))
#define HPFI_PLACED_4(f, i, j, k, l) \
    HPFI_OFFSET_4(f, HPFI_PLACE(f, 4, 0, i), HPFI_PLACE(f, 4, 1, j), HPFI_PLACE(f, 4, 2, k), \
                  HPFI_PLACE(f, 4, 3, l))

/* The compiler searches the body's text for the start of HPFI_CELL, and drops the forms that are
 * of no use. A log cannot tell `&HPF_AT(...)` from an access, so such a body is not logged. */
#define HPFI_TEXT_HAS(text, ...) (__extension__ __builtin_strstr(#__VA_ARGS__, text) != NULL)
#define HPFI_CAN_PACK(...) HPFI_TEXT_HAS("(void)hpfi_form", __VA_ARGS__)
#define HPFI_CAN_LOG(...) \
    (HPFI_CAN_PACK(__VA_ARGS__) && !HPFI_TEXT_HAS("&(((void)hpfi_form", __VA_ARGS__) && \
     !HPFI_TEXT_HAS("&((((void)hpfi_form", __VA_ARGS__))

#define HPFI_SHADOWING(...) \
    _Pragma("GCC diagnostic push") _Pragma("GCC diagnostic ignored \"-Wshadow\"") \
    __VA_ARGS__ _Pragma("GCC diagnostic pop")

#define HPFI_IN_BODY HPFI_SHADOWING(enum { hpfi_form = HPFI_IN_ORDER };)

/* clang warns of each `omp simd` loop that it cannot vectorise, and most packed ones never run. */
#ifdef __clang__
#define HPFI_PACKED_SIMD(...)
#else
#define HPFI_PACKED_SIMD(...) HPFI_SIMD_WITH(__VA_ARGS__)
#endif

#define HPFI_NOTE_INDEX(unused, dim, i) hpfi_log->index[dim] = i;

#define HPFI_DECLARE_TABLE(nest, dim, i) \
    const struct hpf_nest_axis hpfi_axis_##i = (nest)->axis[dim];
#define HPFI_PACKED_LOOP(i) HPFI_PACKED_LOOP_OF(HPFI_JOIN(hpfi_at_, i), HPFI_JOIN(hpfi_axis_, i))
#define HPFI_PACKED_LOOP_OF(at, axis) for (hpf_index at = axis.first; at <= axis.last; at++)
#define HPFI_LOOK_UP(table, i) \
    HPFI_JOIN(hpfi_axis_, i).table[HPFI_JOIN(hpfi_at_, i) - HPFI_JOIN(hpfi_axis_, i).first]
#define HPFI_PACKED_INDEX(fastest, dim, i) \
    const hpf_index i = hpfi_plain_rows && dim == (HPFI_LAST_FASTEST ? (int)hpfi_rank - 1 : 0) \
        ? hpfi_at_##i \
        : hpfi_axis_##i.base + HPFI_LOOK_UP(index, i) + \
          (!hpfi_plain_rows && dim == (HPFI_LAST_FASTEST ? (int)hpfi_rank - 2 : 1) \
               ? HPFI_LOOK_UP(carry, fastest) : 0);
#define HPFI_NAME_PLACE(d, i) \
    __attribute__((unused)) const hpf_index hpfi_index##d = i, hpfi_place##d = hpfi_at_##i;
#define HPFI_PLACES_1(i) HPFI_NAME_PLACE(0, i)
#define HPFI_PLACES_2(i, j) HPFI_PLACES_1(i) HPFI_NAME_PLACE(1, j)
#define HPFI_PLACES_3(i, j, k) HPFI_PLACES_2(i, j) HPFI_NAME_PLACE(2, k)
#define HPFI_PLACES_4(i, j, k, l) HPFI_PLACES_3(i, j, k) HPFI_NAME_PLACE(3, l)

#define HPFI_LOGGED_NEST(box, indices, ...) \
    HPFI_SHADOWING(enum { hpfi_form = HPFI_LOGGED }; \
               struct hpf_nest *const hpfi_log = (box)->nest;) \
    HPFI_STEPPED_LOOPS(box, indices) { \
        HPFI_EACH(HPFI_NOTE_INDEX, ~, HPFI_OPEN indices) \
        { __VA_ARGS__; } \
        hpfi_end_iteration(hpfi_log); \
    }

/* With a constant step the compiler carries a recurrence in a register, and not through memory.
 * That is worth two more copies of a body whose text has room for about ten HPF_AT. */
#define HPFI_IS_SHORT(...) (HPFI_CAN_PACK(__VA_ARGS__) && sizeof(#__VA_ARGS__) < 8192)
#define HPFI_ROW_IN_ORDER(i, ...) { \
    if (HPFI_IS_SHORT(__VA_ARGS__) && HPFI_JOIN(hpfi_by_, i) == 1) \
        HPFI_LOOP(i) { __VA_ARGS__; } \
    else if (HPFI_IS_SHORT(__VA_ARGS__) && HPFI_JOIN(hpfi_by_, i) == -1) \
        for (hpf_index i = HPF_LAST(i); i >= HPF_FIRST(i); i--) { __VA_ARGS__; } \
    else \
        HPFI_STEPPED_LOOP(i) { __VA_ARGS__; } \
}

/* Where only the slower indices need tables, a short body gets a copy that says so. Otherwise the
 * compiler would gather every `x[i]` and `HPF_AT(a, k, j)`. */
#define HPFI_PACKED_NEST(plain_rows, indices, clauses, ...) { \
    HPFI_SHADOWING(enum { hpfi_plain_rows = plain_rows };) \
    HPFI_OUTER_WITH(HPFI_PACKED_LOOP, indices) { \
        HPFI_PACKED_SIMD(clauses) HPFI_PACKED_LOOP(HPFI_FASTEST(indices)) { \
            HPFI_EACH(HPFI_PACKED_INDEX, HPFI_FASTEST(indices), HPFI_OPEN indices) \
            HPFI_SHADOWING(HPFI_BY_RANK(HPFI_PLACES_, HPFI_OPEN indices)) \
            { __VA_ARGS__; } \
        } \
    } \
}

#define HPFI_HOST_NEST(box, indices, clauses, ...) { \
    const int hpfi_chosen = hpfi_enter_nest(box, HPF_NEST_RANK(indices), HPFI_IN_ORDER | \
        (HPFI_CAN_PACK(__VA_ARGS__) ? HPFI_PACKED : 0) | \
        (HPFI_CAN_LOG(__VA_ARGS__) ? HPFI_LOGGED : 0)); \
    if (hpfi_chosen == HPFI_IN_SIMD_ROWS) { \
        HPFI_IN_BODY \
        HPFI_STEPPED_OUTER_LOOPS(box, indices) { \
            HPFI_SIMD_WITH(clauses) HPF_INNER_LOOP(indices) { __VA_ARGS__; } \
        } \
    } else if (HPFI_CAN_PACK(__VA_ARGS__) && hpfi_chosen == HPFI_PACKED) { \
        HPFI_SHADOWING(enum { hpfi_form = HPFI_PACKED, hpfi_rank = HPF_NEST_RANK(indices) };) \
        HPFI_EACH(HPFI_DECLARE_TABLE, (box)->nest, HPFI_OPEN indices) \
        if (HPFI_IS_SHORT(__VA_ARGS__) && (int)hpfi_rank > 1 && (box)->nest->plain_rows) \
            HPFI_PACKED_NEST(1, indices, clauses, __VA_ARGS__) \
        else \
            HPFI_PACKED_NEST(0, indices, clauses, __VA_ARGS__) \
    } else if (HPFI_CAN_LOG(__VA_ARGS__) && hpfi_chosen == HPFI_LOGGED) { \
        HPFI_LOGGED_NEST(box, indices, __VA_ARGS__) \
    } else { \
        HPFI_IN_BODY \
        HPFI_STEPPED_OUTER_LOOPS(box, indices) \
            HPFI_ROW_IN_ORDER(HPFI_FASTEST(indices), __VA_ARGS__) \
    } \
}

#define HPF_NEST(box, indices, ...) HPFI_HOST_NEST(box, indices, , __VA_ARGS__)
#define HPF_NEST_REDUCE(box, indices, reductions, ...) \
    HPFI_HOST_NEST(box, indices, HPF_REDUCTION_CLAUSES(reductions), __VA_ARGS__)
/* clang-format on */

#endif
