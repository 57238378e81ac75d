/* A rank's shared heap, with this process as its own peer. */
#include "comm/shm/pages.h"
#include "comm/shm/peer_heap.h"
#include "support/harness.h"

enum { BLOCKS = 24, STEPS = 600 };

typedef struct {
    char *memory;
    size_t bytes;
} block;

/* Every 16th page holds the number of its block. */
static bool swap_marks(char *memory, size_t bytes, char expected, char mark)
{
    const size_t page = hpfi_whole_pages(1);
    bool right = true;

    for (size_t at = 0; at < bytes; at += 16 * page) {
        right &= memory[at] == expected;
        memory[at] = mark;
    }
    return right;
}

START_TEST(blocks_come_zeroed_and_a_peer_sees_them)
{
    generator random = {12};
    block blocks[BLOCKS] = {{0}};
    hpfi_heap heap;

    ck_assert(hpfi_heap_open(&heap));
    hpfi_peer_heap peer = {.name = heap.name, .received = -1};
    for (int step = 0; step < STEPS; step++) {
        const char mark = (char)draw(&random, 1, BLOCKS);
        block *b = &blocks[mark - 1];
        if (!b->memory) {
            b->bytes = hpfi_whole_pages((size_t)draw(&random, 1, 1 << draw(&random, 12, 22)));
            b->memory = hpfi_heap_take(&heap, b->bytes);
            ck_assert(b->memory && hpfi_heap_back(&heap, b->memory, b->bytes));
            ck_assert_msg(swap_marks(b->memory, b->bytes, 0, mark), "step %d", step);
            continue;
        }
        const int64_t offset = hpfi_heap_offset(&heap, (uintptr_t)b->memory, b->bytes);
        char *seen = offset < 0 ? NULL : hpfi_peer_heap_map(&peer, offset, b->bytes);
        ck_assert_msg(seen && swap_marks(seen, b->bytes, mark, mark), "step %d", step);
        hpfi_peer_heap_release(&peer, seen);
        const size_t kept = hpfi_whole_pages(draw(&random, 0, 3) ? 0 : b->bytes / 3);
        if (kept < b->bytes)
            hpfi_heap_give_back(&heap, b->memory + kept, b->bytes - kept);
        *b = (block){kept ? b->memory : NULL, kept};
    }
    for (int b = 0; b < BLOCKS; b++)
        if (blocks[b].memory)
            hpfi_heap_give_back(&heap, blocks[b].memory, blocks[b].bytes);
    ck_assert_msg(heap.mapped_bytes <= (size_t)3 * HPFI_HUGE_PAGE, "%zu bytes", heap.mapped_bytes);
    ck_assert_msg(heap.end <= (int64_t)BLOCKS * 2 * HPFI_HUGE_PAGE, "the file's ranges are lost");
    hpfi_peer_heap_unmap_idle(&peer);
    ck_assert(peer.windows.count == 0);
    hpfi_peer_heap_close(&peer);
    hpfi_heap_close(&heap);
}
END_TEST

TEST_SUITE("heap", blocks_come_zeroed_and_a_peer_sees_them)
