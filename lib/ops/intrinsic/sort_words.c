/* Sorting words over all ranks, so that each ends with exactly as many as it asks for.
 *
 * Each rank sorts its words, all find where the pieces of the result begin, and each merges what it
 * then receives. The cuts are exact, so no keys can unbalance the ranks. */
#include "ops/intrinsic/internal.h"

#include "comm/wait.h"
#include "kernel/combine.h"

#include <string.h>

typedef struct {
    const hpfi_linear *result;
    const hpfi_words *width;
    hpfi_group *group;
    char *words, *spare;
    hpf_index count, ranks;
    /* By the rank whose piece begins there. */
    hpfi_word *splitter;
    hpf_index *below; /* words of all ranks that are less than the splitter */
    hpf_index *cut;   /* words of this rank that go to earlier ranks */
    hpf_index *tally, *other;
} sorting;

void hpfi_add_counts(void *earlier, const void *later, const void *count)
{
    hpfi_combine(HPF_SUM, HPF_INT64, earlier, sizeof(hpf_index), later, sizeof(hpf_index),
                 *(const hpf_index *)count);
}

static hpf_index count_less(const sorting *self, hpfi_word limit)
{
    return self->width->count_less(self->words, self->count, limit);
}

/* Bit by bit, a word with as many below it as there can be without exceeding the earlier pieces. */
static hpf_status find_splitters(sorting *self, int bits)
{
    const hpfi_linear_range *piece = self->result->piece;
    bool exact = self->ranks == 1;

    for (int r = 0; r < self->ranks; r++)
        self->splitter[r] = 0, self->below[r] = 0;
    while (!exact && bits-- > 0) {
        const hpfi_word bit = (hpfi_word)1 << bits;
        for (int r = 0; r < self->ranks; r++)
            self->tally[r] = count_less(self, self->splitter[r] | bit);
        HPFI_PASS(hpfi_allreduce(self->group, self->tally, (size_t)self->ranks * sizeof(hpf_index),
                                 hpfi_add_counts, &self->ranks));
        exact = true;
        for (int r = 0; r < self->ranks; r++) {
            if (self->tally[r] <= piece[r].first) {
                self->splitter[r] |= bit;
                self->below[r] = self->tally[r];
            }
            exact &= self->below[r] == piece[r].first;
        }
    }
    return HPF_SUCCESS;
}

/* Words that equal a splitter make up what the earlier pieces lack, the lower ranks' first. */
static hpf_status find_cuts(sorting *self)
{
    const hpfi_team everyone = hpfi_team_of_all(self->group);

    for (int r = 0; r < self->ranks; r++) {
        self->cut[r] = count_less(self, self->splitter[r]);
        self->tally[r] = count_less(self, self->splitter[r] + 1) - self->cut[r];
        self->other[r] = 0;
    }
    HPFI_PASS(hpfi_team_exclusive_scan(&everyone, self->tally, self->other,
                                       (size_t)self->ranks * sizeof(hpf_index), hpfi_add_counts,
                                       &self->ranks));
    for (int r = 0; r < self->ranks; r++) {
        const hpf_index lacking = self->result->piece[r].first - self->below[r] - self->other[r];
        self->cut[r] =
            hpfi_min(self->cut[r] + hpfi_max(lacking, 0), count_less(self, self->splitter[r] + 1));
    }
    self->cut[self->ranks] = self->count;
    return HPF_SUCCESS;
}

/* Afterwards the runs lie in `spare`, and `other` has their lengths. */
static hpf_status exchange(sorting *self)
{
    const size_t size = self->width->size;
    const hpfi_linear *result = self->result;
    char *next = self->spare;
    MPI_Request request;

    for (int r = 0; r < self->ranks; r++)
        self->tally[r] = self->cut[r + 1] - self->cut[r];
    HPFI_PASS(hpfi_wait_started(self->group,
                                MPI_Ialltoall(self->tally, 1, MPI_INT64_T, self->other, 1,
                                              MPI_INT64_T, self->group->comm, &request),
                                &request));
    for (int r = 0; r < self->ranks; next += result->received[r++].bytes) {
        result->sent[r] = (hpfi_alltoall_message){.data = self->words + (size_t)self->cut[r] * size,
                                                  .bytes = (size_t)self->tally[r] * size};
        result->received[r] =
            (hpfi_alltoall_message){.data = next, .bytes = (size_t)self->other[r] * size};
    }
    return hpfi_alltoall(self->group, result->sent, result->received);
}

/* In pairs, back and forth between the two buffers. Returns the one with the result. */
static char *merge_runs(const sorting *self)
{
    char *from = self->spare, *to = self->words;
    hpf_index *length = self->other;
    int runs = 0;

    for (int r = 0; r < self->ranks; r++)
        if (length[r] > 0)
            length[runs++] = length[r];
    for (; runs > 1; runs = (runs + 1) / 2) {
        size_t at = 0;
        for (int r = 0; r < runs; r += 2) {
            const hpf_index both = length[r] + (r + 1 < runs ? length[r + 1] : 0);
            self->width->merge(to + at, from + at, length[r], both);
            length[r / 2] = both;
            at += (size_t)both * self->width->size;
        }
        char *merged = to;
        to = from;
        from = merged;
    }
    return from;
}

hpf_status hpfi_sort_words(const hpfi_linear *result, int bits, char **words, char *spare,
                           hpf_index count)
{
    hpfi_scratch *scratch = result->scratch;
    const hpf_index ranks = scratch->group->size;
    sorting self = {result, hpfi_words_of(bits), scratch->group, *words, spare,
                    count,  .ranks = ranks};

    self.width->sort(*words, spare, count);
    if (ranks == 1)
        return HPF_SUCCESS;
    self.splitter = hpfi_scratch_buffer(scratch, ranks, sizeof *self.splitter);
    self.below = hpfi_scratch_buffer(scratch, 4 * ranks + 1, sizeof *self.below);
    HPFI_PASS(hpfi_scratch_agree(scratch));
    self.tally = self.below + ranks;
    self.other = self.tally + ranks;
    self.cut = self.other + ranks;
    HPFI_PASS(find_splitters(&self, bits));
    HPFI_PASS(find_cuts(&self));
    HPFI_PASS(exchange(&self));
    *words = merge_runs(&self);
    return HPF_SUCCESS;
}
