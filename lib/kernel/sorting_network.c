/* Batcher's merge exchange, which sorts any number of keys. */
#include "kernel/sorting_network.h"

#include "kernel/clones.h"

#define INLINE static inline __attribute__((always_inline))

INLINE void order_keys(int64_t *restrict a, int64_t *restrict b)
{
#pragma omp simd
    for (int i = 0; i < HPFI_NETWORK_LINES; i++) {
        const int64_t change = (a[i] ^ b[i]) & -(int64_t)(a[i] > b[i]);
        a[i] ^= change;
        b[i] ^= change;
    }
}

INLINE void order_pairs(int64_t *restrict a, int64_t *restrict b, int64_t *restrict at_a,
                        int64_t *restrict at_b)
{
#pragma omp simd
    for (int i = 0; i < HPFI_NETWORK_LINES; i++) {
        const int64_t swaps = -(int64_t)((a[i] > b[i]) | ((a[i] == b[i]) & (at_a[i] > at_b[i])));
        const int64_t key = (a[i] ^ b[i]) & swaps, position = (at_a[i] ^ at_b[i]) & swaps;
        a[i] ^= key;
        b[i] ^= key;
        at_a[i] ^= position;
        at_b[i] ^= position;
    }
}

/* Compare each row whose bit `p` is `r` with the one `distance` further on. */
INLINE void exchange(hpfi_network_row key[], hpfi_network_row position[], int length, int p, int r,
                     int distance)
{
    for (int k = r; k + distance < length; k += 1 + (((k + 1) & p) != r ? p : 0))
        if (position)
            order_pairs(key[k], key[k + distance], position[k], position[k + distance]);
        else
            order_keys(key[k], key[k + distance]);
}

HPFI_CLONED static void sort(hpfi_network_row key[], hpfi_network_row position[], int length)
{
    int top = 1;

    while (2 * top < length)
        top *= 2;
    for (int p = top; p > 0; p /= 2) {
        exchange(key, position, length, p, 0, p);
        for (int q = top; q > p; q /= 2)
            exchange(key, position, length, p, p, q - p);
    }
}

void hpfi_sort_by_network(hpfi_network_row key[], hpfi_network_row position[], int length)
{
    sort(key, position, length);
}
