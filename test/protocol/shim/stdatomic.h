/* Takes the place of the C library's header, and hands every atomic operation to the checker. */
#ifndef TEST_PROTOCOL_STDATOMIC_H
#define TEST_PROTOCOL_STDATOMIC_H

#include "protocol/model.h"

#define _Atomic
#define ATOMIC_LONG_LOCK_FREE 2
#define ATOMIC_LLONG_LOCK_FREE 2
#define memory_order_relaxed MODEL_RELAXED
#define memory_order_acquire MODEL_ACQUIRE
#define memory_order_release MODEL_RELEASE

#define MODEL_TEXT(line) #line
#define MODEL_SITE(line) __FILE__ ":" MODEL_TEXT(line)

typedef _Bool atomic_bool;
typedef int atomic_int;

#define atomic_load_explicit(flag, order) model_load(flag, order, MODEL_SITE(__LINE__))
#define atomic_store_explicit(flag, value, order)                                                  \
    model_store(flag, value, order, MODEL_SITE(__LINE__))
#define atomic_fetch_add_explicit(flag, value, order)                                              \
    model_add(flag, value, order, MODEL_SITE(__LINE__))
#define atomic_compare_exchange_weak_explicit(flag, expected, value, order, on_failure)            \
    model_swap(flag, expected, value, order, MODEL_SITE(__LINE__))
/* Only set-up has fences, and that is over before the ranks start. */
#define atomic_thread_fence(order) ((void)0)

#endif
