/* The loops of words.c for words of the type WORD. It includes this once per width. */
#ifdef WORD

HPFI_CLONED static void NAMED(make)(void *words, const int64_t keys[], hpf_index count,
                                    const hpfi_word_recipe *recipe)
{
    const uint64_t least = (uint64_t)recipe->least;
    const WORD first = (WORD)recipe->first, step = (WORD)recipe->step;
    const int shift = recipe->shift;

#pragma omp simd
    for (hpf_index i = 0; i < count; i++)
        ((WORD *)words)[i] =
            (WORD)((WIDE)((uint64_t)keys[i] - least) << shift) + first + (WORD)i * step;
}

HPFI_CLONED static void NAMED(read)(int64_t fields[], const void *words, hpf_index count,
                                    uint64_t mask, int64_t offset)
{
#pragma omp simd
    for (hpf_index i = 0; i < count; i++)
        fields[i] = (int64_t)(((uint64_t)((const WORD *)words)[i] & mask) + (uint64_t)offset);
}

/* The bits in which any of the words differ, or none if they are in order. */
HPFI_CLONED static WORD NAMED(disorder)(const WORD words[], hpf_index count)
{
    WORD differing = 0, descents = 0;

#pragma omp simd reduction(| : differing, descents)
    for (hpf_index i = 1; i < count; i++) {
        differing |= words[i] ^ words[i - 1];
        descents |= words[i] < words[i - 1];
    }
    return descents ? differing : 0;
}

/* Insertion, for words that are near their places. `to` may be `from`. The first step is taken
 * without a branch, as it is needed about as often as not. */
static void NAMED(insert)(WORD to[], const WORD from[], hpf_index count)
{
    if (count == 0)
        return;
    WORD largest = from[0];
    for (hpf_index i = 1; i < count; i++) {
        const WORD next = from[i], word = next < largest ? next : largest;
        hpf_index at = i - 1;
        largest = next < largest ? largest : next;
        for (; at > 0 && to[at - 1] > word; at--)
            to[at] = to[at - 1];
        to[at] = word;
    }
    to[count - 1] = largest;
}

static void NAMED(tally)(hpf_index counts[], const WORD words[], hpf_index count, digit by)
{
    memset(counts, 0, by.buckets * sizeof *counts);
    for (hpf_index i = 0; i < count; i++)
        counts[(unsigned)(words[i] >> by.shift) & (by.buckets - 1)]++;
}

/* `next` moves from where each bucket's words start to where they end. */
static void NAMED(deal)(WORD *restrict to, hpf_index *restrict next, const WORD *restrict words,
                        hpf_index count, digit by)
{
    for (hpf_index i = 0; i < count; i++)
        to[next[(unsigned)(words[i] >> by.shift) & (by.buckets - 1)]++] = words[i];
}

/* `result` is one of the two buffers. */
static void NAMED(sort_alone)(WORD words[], WORD spare[], WORD result[], hpf_index count)
{
    const WORD differing = count > FEW_WORDS ? NAMED(disorder)(words, count) : 0;

    if (differing == 0) {
        NAMED(insert)(result, words, count);
        return;
    }
    const digit by = digit_for(differing, count);
    hpf_index end[by.buckets], begin = 0, done = 0, largest = 0;
    NAMED(tally)(end, words, count, by);
    for (unsigned b = 0; b < by.buckets; b++) {
        const hpf_index size = end[b];
        end[b] = begin;
        begin += size;
        largest = hpfi_max(largest, size);
    }
    NAMED(deal)(spare, end, words, count, by);
    /* Small buckets are left to one insertion sort of all that lie together. */
    for (unsigned b = 0; b < by.buckets && largest > FEW_WORDS && by.shift > 0; b++) {
        begin = b > 0 ? end[b - 1] : 0;
        if (end[b] - begin <= FEW_WORDS)
            continue;
        NAMED(insert)(result + done, spare + done, begin - done);
        NAMED(sort_alone)(spare + begin, words + begin, result + begin, end[b] - begin);
        done = end[b];
    }
    if (by.shift > 0)
        NAMED(insert)(result + done, spare + done, count - done);
    else if (result != spare)
        memcpy(result, spare, (size_t)count * sizeof *result);
}

/* Each share has a row of `next`; the last row ends as the ends of the buckets. */
static void NAMED(deal_shares)(WORD to[], hpf_index next[], const WORD words[], hpf_index count,
                               digit by, int shares)
{
    for (int dealing = 0; dealing < 2; dealing++) {
#pragma omp parallel for num_threads(hpfi_threads()) schedule(static)
        for (int s = 0; s < shares; s++) {
            const hpf_index begin = hpfi_share_start(count, s, shares);
            const hpf_index size = hpfi_share_start(count, s + 1, shares) - begin;
            if (dealing)
                NAMED(deal)(to, next + (size_t)s * by.buckets, words + begin, size, by);
            else
                NAMED(tally)(next + (size_t)s * by.buckets, words + begin, size, by);
        }
        for (hpf_index b = 0, begin = 0; b < by.buckets && !dealing; b++)
            for (hpf_index s = 0; s < shares; s++) {
                const hpf_index size = next[s * by.buckets + b];
                next[s * by.buckets + b] = begin;
                begin += size;
            }
    }
}

/* Threads share a level, and then take its buckets; but they share a large bucket again. */
static void NAMED(sort_together)(WORD words[], WORD spare[], WORD result[], hpf_index count)
{
    const int shares = threads_for(count);
    const WORD differing = shares > 1 ? NAMED(disorder)(words, count) : 0;
    const digit by = digit_for(differing, count);
    hpf_index *next = differing ? malloc((size_t)shares * by.buckets * sizeof *next) : NULL;

    if (!next) {
        NAMED(sort_alone)(words, spare, result, count);
        return;
    }
    NAMED(deal_shares)(spare, next, words, count, by, shares);
    const hpf_index *end = next + (size_t)(shares - 1) * by.buckets, large = count / shares / 2;
#pragma omp parallel for num_threads(hpfi_threads()) schedule(dynamic, 4)
    for (unsigned b = 0; b < by.buckets; b++) {
        const hpf_index begin = b > 0 ? end[b - 1] : 0;
        if (end[b] - begin <= large)
            NAMED(sort_alone)(spare + begin, words + begin, result + begin, end[b] - begin);
    }
    for (hpf_index b = 0, begin = 0; b < by.buckets; begin = end[b++])
        if (end[b] - begin > large)
            NAMED(sort_together)(spare + begin, words + begin, result + begin, end[b] - begin);
    free(next);
}

static void NAMED(sort)(void *words, void *spare, hpf_index count)
{
    NAMED(sort_together)(words, spare, words, count);
}

/* How many of the least `count` words of two runs are of the first. */
static hpf_index NAMED(of_first)(const WORD a[], hpf_index a_count, const WORD b[],
                                 hpf_index b_count, hpf_index count)
{
    hpf_index lo = hpfi_max(count - b_count, 0), hi = hpfi_min(count, a_count);

    while (lo < hi) {
        const hpf_index middle = lo + (hi - lo) / 2;
        if (a[middle] <= b[count - middle - 1])
            lo = middle + 1;
        else
            hi = middle;
    }
    return lo;
}

/* From both ends at once and without branches, so that two chains of loads overlap. */
static void NAMED(merge_alone)(WORD to[], const WORD *a, const WORD *a_end, const WORD *b,
                               const WORD *b_end)
{
    WORD *to_end = to + (a_end - a) + (b_end - b);

    for (hpf_index safe; (safe = hpfi_min(a_end - a, b_end - b) / 2) > 0;)
        for (; safe > 0; safe--) {
            const bool b_least = *b < *a, a_most = b_end[-1] < a_end[-1];
            *to++ = b_least ? *b : *a;
            *--to_end = a_most ? a_end[-1] : b_end[-1];
            a += !b_least, b += b_least;
            a_end -= a_most, b_end -= !a_most;
        }
    while (a < a_end && b < b_end)
        *to++ = *b < *a ? *b++ : *a++;
    memcpy(to, a < a_end ? a : b, (size_t)(to_end - to) * sizeof *to);
}

static void NAMED(merge)(void *to, const void *from, hpf_index first_count, hpf_index count)
{
    const WORD *a = from, *b = a + first_count;
    const int shares = threads_for(count);

#pragma omp parallel for num_threads(hpfi_threads()) schedule(static) if (shares > 1)
    for (int s = 0; s < shares; s++) {
        const hpf_index begin = hpfi_share_start(count, s, shares);
        const hpf_index end = hpfi_share_start(count, s + 1, shares);
        const hpf_index a_begin = NAMED(of_first)(a, first_count, b, count - first_count, begin);
        const hpf_index a_end = NAMED(of_first)(a, first_count, b, count - first_count, end);
        NAMED(merge_alone)
        ((WORD *)to + begin, a + a_begin, a + a_end, b + (begin - a_begin), b + (end - a_end));
    }
}

static hpf_index NAMED(count_less)(const void *words, hpf_index count, hpfi_word limit)
{
    hpf_index below = 0;

    for (hpf_index step = (hpf_index)1 << hpfi_bit_length((hpfi_word)count); step > 0; step /= 2)
        if (below + step <= count && ((const WORD *)words)[below + step - 1] < limit)
            below += step;
    return below;
}

static const hpfi_words NAMED(words) = {sizeof(WORD), NAMED(make),  NAMED(read),
                                        NAMED(sort),  NAMED(merge), NAMED(count_less)};

#undef WORD
#undef WIDE
#undef NAMED
#endif
