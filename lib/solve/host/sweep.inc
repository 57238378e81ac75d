/* The sweeps over a group of adjacent lines. Each step is a vector loop across them. */

/* `y = p * b - c * x`. The callers make `spread` a constant, and `p` or `c` NULL for 1 or 0. */
HPFS_INLINE void TYPED(step)(REAL *y, const REAL *p, const REAL *b, const REAL *c, const REAL *x,
                             hpf_index count, spread how)
{
    const REAL shared_p = p ? *p : 1, shared_c = c ? *c : 0;

    if (how == SHARED) {
#pragma omp simd
        for (hpf_index i = 0; i < count; i++)
            y[i] = (p ? shared_p * b[i] : b[i]) - (c ? shared_c * x[i] : 0);
    } else if (how == BY_REAL) {
#pragma omp simd
        for (hpf_index i = 0; i < count; i++)
            y[i] = (p ? p[i] * b[i] : b[i]) - (c ? c[i] * x[i] : 0);
    } else {
#pragma omp simd
        for (hpf_index i = 0; i < count / 2; i++) {
            const REAL re = (p ? p[i] * b[2 * i] : b[2 * i]) - (c ? c[i] * x[2 * i] : 0);
            const REAL im = (p ? p[i] * b[2 * i + 1] : b[2 * i + 1]) - (c ? c[i] * x[2 * i + 1] : 0);
            y[2 * i] = re;
            y[2 * i + 1] = im;
        }
    }
}

__attribute__((nonnull)) HPFS_INLINE void TYPED(subtract)(void *y, const REAL *c, const void *x,
                                                          hpf_index count, spread how)
{
    TYPED(step)(y, NULL, y, c, x, count, how);
}

__attribute__((nonnull)) HPFS_INLINE void TYPED(scale)(void *y, const REAL *p, const void *b,
                                                       hpf_index count, spread how)
{
    TYPED(step)(y, p, b, NULL, NULL, count, how);
}

__attribute__((nonnull)) HPFS_INLINE void TYPED(eliminate)(void *y, const REAL *p, const void *b,
                                                           const REAL *c, const void *x,
                                                           hpf_index count, spread how)
{
    TYPED(step)(y, p, b, c, x, count, how);
}

#define TABLE(kind, j) (row + hpfs_table_number(f.width, kind, j) * f.lines)

HPFS_INLINE void TYPED(down)(group g, hpf_index first, hpf_index end, spread how)
{
    const hpfs_factors f = *g.factors;
    const size_t bytes = (size_t)g.reals * sizeof(REAL);

    for (int j = 0; first == 0 && f.interior < f.rows && j < f.width; j++)
        memset(g.left + j * g.ends_step, 0, bytes);
    for (hpf_index k = first; k < end; k++) {
        const REAL *row = (const REAL *)f.entries + k * f.tables * f.lines + g.line;
        const int nearest = (int)hpfs_most(k - f.interior, 0), reach = (int)hpfs_least(k, f.width);
        char *y = g.x + k * g.x_step;
        if (nearest < reach)
            TYPED(eliminate)(y, row, g.b + k * g.b_step, TABLE(HPFS_LOWER, nearest),
                             y - (nearest + 1) * g.x_step, g.reals, how);
        else
            TYPED(scale)(y, row, g.b + k * g.b_step, g.reals, how);
        for (int j = nearest + 1; j < reach; j++)
            TYPED(subtract)(y, TABLE(HPFS_LOWER, j), y - (j + 1) * g.x_step, g.reals, how);
        if (k >= f.interior)
            memcpy(g.own + (k - f.interior) * g.ends_step, y, bytes);
        for (int j = 0; f.has_left && k < f.interior && j < f.width; j++)
            TYPED(subtract)(g.left + j * g.ends_step, TABLE(HPFS_LEFT_ROW, j), y, g.reals, how);
    }
}

HPFS_INLINE void TYPED(up)(group g, hpf_index first, hpf_index end, spread how)
{
    const hpfs_factors f = *g.factors;

    for (hpf_index k = end - 1; k >= first; k--) {
        const REAL *row = (const REAL *)f.entries + k * f.tables * f.lines + g.line;
        char *x = g.x + k * g.x_step;
        if (k >= f.interior) {
            memcpy(x, g.own + (k - f.interior) * g.ends_step, (size_t)g.reals * sizeof(REAL));
            continue;
        }
        for (int j = 0; j < f.width && k + j + 1 < f.rows; j++)
            TYPED(subtract)(x, TABLE(HPFS_UPPER, j), x + (j + 1) * g.x_step, g.reals, how);
        for (int j = 0; f.has_left && j < f.width; j++)
            TYPED(subtract)(x, TABLE(HPFS_LEFT_COLUMN, j), g.left + j * g.ends_step, g.reals, how);
    }
}

HPFS_INLINE void TYPED(sweep_as)(const group *g, hpf_index first, hpf_index end, bool down, spread how)
{
    if (down)
        TYPED(down)(*g, first, end, how);
    else
        TYPED(up)(*g, first, end, how);
}

HPFI_CLONED static void TYPED(sweep)(const group *g, hpf_index first, hpf_index end, bool down)
{
    if (g->how == SHARED)
        TYPED(sweep_as)(g, first, end, down, SHARED);
    else if (g->how == BY_REAL)
        TYPED(sweep_as)(g, first, end, down, BY_REAL);
    else
        TYPED(sweep_as)(g, first, end, down, BY_COMPLEX);
}

#undef TABLE
#undef REAL
#undef TYPED
