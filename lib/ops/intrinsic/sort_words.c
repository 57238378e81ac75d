/* Sorting words over all ranks, so that each ends with exactly as many as it asks for.
 *
 * Each rank sorts its words, all find where the pieces of the result begin, and each merges what it
 * then receives. The cuts are exact, so no keys can unbalance the ranks. */
#include "ops/intrinsic/internal.h"

#include "comm/wait.h"
#include "kernel/combine.h"
#include "ops/on_device.h"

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
    hpfi_word *limit; /* for count_less(), which gives its answers in `less` */
    hpf_index *less;

    hpfi_device *device; /* NULL on the host */
    hpfi_radix_task radix;
} sorting;

void hpfi_add_counts(void *earlier, const void *later, const void *count)
{
    hpfi_combine(HPF_SUM, HPF_INT64, earlier, sizeof(hpf_index), later, sizeof(hpf_index),
                 *(const hpf_index *)count);
}

/* How many of this rank's words are less than each splitter and `added`. */
static hpf_status count_less(const sorting *self, hpfi_word added)
{
    for (int r = 0; r < self->ranks; r++)
        self->limit[r] = self->splitter[r] + added;
    if (self->device)
        return hpfi_device_count_less(self->device, &self->radix, self->limit, self->less,
                                      self->ranks);
    for (int r = 0; r < self->ranks; r++)
        self->less[r] = self->width->count_less(self->words, self->count, self->limit[r]);
    return HPF_SUCCESS;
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
        HPFI_PASS(count_less(self, bit));
        HPFI_PASS(hpfi_allreduce(self->group, self->less, (size_t)self->ranks * sizeof(hpf_index),
                                 hpfi_add_counts, &self->ranks));
        exact = true;
        for (int r = 0; r < self->ranks; r++) {
            if (self->less[r] <= piece[r].first) {
                self->splitter[r] |= bit;
                self->below[r] = self->less[r];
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

    HPFI_PASS(count_less(self, 0));
    memcpy(self->cut, self->less, (size_t)self->ranks * sizeof *self->cut);
    HPFI_PASS(count_less(self, 1));
    for (int r = 0; r < self->ranks; r++) {
        self->tally[r] = self->less[r] - self->cut[r];
        self->other[r] = 0;
    }
    HPFI_PASS(hpfi_team_exclusive_scan(&everyone, self->tally, self->other,
                                       (size_t)self->ranks * sizeof(hpf_index), hpfi_add_counts,
                                       &self->ranks));
    for (int r = 0; r < self->ranks; r++) {
        const hpf_index lacking = self->result->piece[r].first - self->below[r] - self->other[r];
        self->cut[r] = hpfi_min(self->cut[r] + hpfi_max(lacking, 0), self->less[r]);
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
    return hpfi_linear_exchange(result);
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

/* A GPU sorts the words that it has, and later those that it receives, in the same room. */
static hpf_status reserve_on_device(hpfi_scratch *scratch, sorting *self, int bits)
{
    const hpf_index counts[] = {self->count, self->result->mine.count};

    self->radix = (hpfi_radix_task){.word_size = (int)self->width->size, .end_bit = bits};
    for (int c = 0; c < 2; c++) {
        hpfi_radix_task query = {
            .count = counts[c], .word_size = self->radix.word_size, .end_bit = bits};
        HPFI_PASS(hpfi_device_radix_sort(self->device, &query));
        if (query.room_bytes > self->radix.room_bytes)
            self->radix.room_bytes = query.room_bytes;
    }
    self->radix.room = hpfi_scratch_elements(scratch, 1, self->radix.room_bytes);
    return scratch->status;
}

/* They lie in `from`, and afterwards in `words`. */
static hpf_status sort_on_device(sorting *self, char *from, hpf_index count, int first_bit)
{
    self->radix.words = from;
    self->radix.spare = from == self->words ? self->spare : self->words;
    self->radix.count = count;
    self->radix.first_bit = first_bit;
    HPFI_PASS(hpfi_device_radix_sort(self->device, &self->radix));
    self->words = self->radix.words;
    self->spare = self->radix.spare;
    return HPF_SUCCESS;
}

/* The runs are sorted again, which needs no other kernel. */
static hpf_status merge_on_device(sorting *self)
{
    int runs = 0;

    for (int r = 0; r < self->ranks; r++)
        runs += self->other[r] > 0;
    return sort_on_device(self, self->spare, runs > 1 ? self->result->mine.count : 0, 0);
}

static hpf_status share_out(hpfi_scratch *scratch, sorting *self, int bits)
{
    const hpf_index ranks = self->ranks;
    const size_t both = sizeof *self->limit + sizeof *self->less;

    self->splitter = hpfi_scratch_buffer(scratch, ranks, sizeof *self->splitter);
    self->below = hpfi_scratch_buffer(scratch, 4 * ranks + 1, sizeof *self->below);
    self->limit = self->device ? hpfi_scratch_pinned(scratch, ranks, both)
                               : hpfi_scratch_buffer(scratch, ranks, both);
    HPFI_PASS(hpfi_scratch_agree(scratch));
    self->tally = self->below + ranks;
    self->other = self->tally + ranks;
    self->cut = self->other + ranks;
    self->less = (hpf_index *)(self->limit + ranks);
    HPFI_PASS(find_splitters(self, bits));
    HPFI_PASS(find_cuts(self));
    HPFI_PASS(exchange(self));
    if (self->device)
        return merge_on_device(self);
    self->words = merge_runs(self);
    return HPF_SUCCESS;
}

hpf_status hpfi_sort_words(const hpfi_linear *result, int bits, int ordered_bits, char **words,
                           char *spare, hpf_index count)
{
    hpfi_scratch *scratch = result->scratch;
    hpfi_group *group = scratch->group;
    sorting self = {result, hpfi_words_of(bits), group, *words, spare, count, .ranks = group->size};

    if (hpfi_scratch_on_device(scratch)) {
        self.device = group->device;
        HPFI_PASS(hpfi_agree(group, reserve_on_device(scratch, &self, bits)));
        HPFI_PASS(sort_on_device(&self, *words, count, ordered_bits));
    } else {
        self.width->sort(*words, spare, count);
    }
    if (group->size > 1)
        HPFI_PASS(share_out(scratch, &self, bits));
    *words = self.words;
    return HPF_SUCCESS;
}
