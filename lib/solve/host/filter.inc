/* One row of a filtered copy, with vector loops where it is contiguous. */

HPFI_CLONED static void TYPED(filter)(const filtered_row *row)
{
    const filtered_row r = *row;
    const ptrdiff_t size = r.parts * (ptrdiff_t)sizeof(REAL);
    const bool dense = r.to_step == size && r.from_step == size && !r.add;
    REAL *to = (REAL *)r.to;
    const REAL *from = (const REAL *)r.from;

    if (dense && !r.factor) {
#pragma omp simd
        for (hpf_index i = 0; i < r.count * r.parts; i++)
            to[i] = from[i] * (REAL)r.scale;
        return;
    }
    if (dense && r.parts == 2 && r.factor_step == 1) {
#pragma omp simd
        for (hpf_index i = 0; i < r.count; i++) {
            to[2 * i] = from[2 * i] * (REAL)(r.scale * r.factor[i]);
            to[2 * i + 1] = from[2 * i + 1] * (REAL)(r.scale * r.factor[i]);
        }
        return;
    }
    for (hpf_index i = 0; i < r.count; i++) {
        const REAL by = (REAL)(r.scale * (r.factor ? r.factor[i * r.factor_step] : 1));
        to = (REAL *)(r.to + i * r.to_step);
        from = (const REAL *)(r.from + i * r.from_step);
        for (int c = 0; c < r.parts; c++)
            to[c] = r.add ? to[c] + by * from[c] : by * from[c];
    }
}

#undef REAL
#undef TYPED
