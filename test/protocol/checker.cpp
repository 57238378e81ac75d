// Run the scenarios under Relacy, which tries schedules and the stale values that C11 lets a load
// return, and reports races, failed requirements and endless waits. Then weaken each acquire and
// release in turn: the scenarios must catch that, or they show nothing about it.
#include "protocol/model.h"

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <relacy/relacy.hpp>

namespace
{

enum { MOST_ADDRESSES = 96, MOST_FLAGS = 16, MOST_DISCARDS = 8, MOST_SITES = 32 };

const model_scenario *scenario;
const char *sites[MOST_SITES], *weakened;
int site_count;
bool at_random;

// A model variable for each address, found as the address is first used.
template <typename T, int most> struct by_address {
    T item[most];
    const void *address[most];
    int count = 0;

    T &operator[](const void *wanted)
    {
        int i = 0;
        while (i < count && address[i] != wanted)
            i++;
        RL_ASSERT(i < most);
        address[i] = wanted;
        count += i == count;
        return item[i];
    }
};

struct range {
    uintptr_t begin, bytes;

    bool holds(const void *address) const
    {
        return reinterpret_cast<uintptr_t>(address) - begin < bytes;
    }
};

struct shared_memory {
    by_address<rl::var<int>, MOST_ADDRESSES> cells;
    by_address<rl::atomic<uint64_t>, MOST_FLAGS> flags;
    range discarded[MOST_DISCARDS];
    int discards = 0;

    rl::var<int> &cell(const void *address)
    {
        for (int i = 0; i < discards; i++)
            RL_ASSERT(!discarded[i].holds(address));
        return cells[address];
    }

    // Using a flag reads its cell, so that it races with a discard that is not ordered after it.
    rl::atomic<uint64_t> &flag(const void *address)
    {
        cell(address)($).load();
        return flags[address];
    }
} * memory;

template <int ranks> struct job : rl::test_suite<job<ranks>, ranks> {
    shared_memory shared;

    void before()
    {
        memory = &shared;
        for (auto &cell : shared.cells.item)
            cell($) = 0;
        for (auto &flag : shared.flags.item)
            flag($).store(0, rl::mo_relaxed);
        scenario->prepare(scenario->variant);
    }

    void thread(unsigned rank)
    {
        scenario->run(static_cast<int>(rank));
    }
};

rl::memory_order order_at(model_order order, const char *site)
{
    if (order == MODEL_RELAXED || (weakened && strcmp(site, weakened) == 0))
        return rl::mo_relaxed;
    int known = 0;
    while (known < site_count && strcmp(sites[known], site) != 0)
        known++;
    RL_ASSERT(known < MOST_SITES);
    sites[known] = site;
    site_count += known == site_count;
    return order == MODEL_ACQUIRE ? rl::mo_acquire : rl::mo_release;
}

// Random schedules, and then every one with few preemptions.
bool passes(unsigned long long &executions)
{
    rl::ostringstream history;

    for (rl::scheduler_type_e search : {rl::sched_random, rl::sched_bound}) {
        rl::test_params params;
        at_random = search == rl::sched_random;
        if (weakened && !at_random)
            break;
        params.search_type = search;
        params.context_bound = scenario->preemptions;
        params.iteration_count = 20000;
        params.output_stream = params.progress_stream = &history;
        if (!(scenario->ranks == 2 ? rl::simulate<job<2>>(params) : rl::simulate<job<3>>(params))) {
            if (!weakened)
                fputs(history.str().c_str(), stderr);
            return false;
        }
        executions += params.stop_iteration;
    }
    return true;
}

} // namespace

uint64_t model_load(const void *flag, model_order order, const char *site)
{
    return memory->flag(flag)($).load(order_at(order, site));
}

void model_store(void *flag, uint64_t value, model_order order, const char *site)
{
    memory->flag(flag)($).store(value, order_at(order, site));
}

void model_add(void *flag, uint64_t value, model_order order, const char *site)
{
    memory->flag(flag)($).fetch_add(value, order_at(order, site));
}

bool model_swap(void *flag, uint64_t *expected, uint64_t value, model_order order, const char *site)
{
    auto proxy = memory->flag(flag)($);

    // Spurious failures would multiply the schedules of the full search by the thousand.
    return at_random ? proxy.compare_exchange_weak(*expected, value, order_at(order, site),
                                                   rl::mo_relaxed)
                     : proxy.compare_exchange_strong(*expected, value, order_at(order, site),
                                                     rl::mo_relaxed);
}

void *model_copy(void *to, const void *from, size_t bytes)
{
    memory->cell(from)($).load();
    memory->cell(to)($) = 0;
    return memcpy(to, from, bytes);
}

void model_discard(const void *start, size_t bytes)
{
    const range gone = {reinterpret_cast<uintptr_t>(start), bytes};

    for (int i = 0; i < memory->cells.count; i++)
        if (gone.holds(memory->cells.address[i]))
            memory->cells.item[i]($) = 0;
    RL_ASSERT(memory->discards < MOST_DISCARDS);
    memory->discarded[memory->discards++] = gone;
}

void model_yield(void)
{
    rl::yield(1, $);
}

void model_require(bool holds)
{
    RL_ASSERT(holds);
}

int main()
{
    bool sound = true;

    setvbuf(stdout, nullptr, _IOLBF, 0);
    for (scenario = model_scenarios; scenario->name; scenario++) {
        unsigned long long executions = 0;
        if (!passes(executions)) {
            printf("check = FAILED: %s\n", scenario->name);
            return EXIT_FAILURE;
        }
        printf("%s.executions = %llu\n", scenario->name, executions);
    }
    for (int s = 0; s < site_count; s++) {
        unsigned long long executions = 0;
        weakened = sites[s];
        for (scenario = model_scenarios; scenario->name && passes(executions);)
            scenario++;
        printf("relaxed at %s = %s%s\n", weakened, scenario->name ? "caught by " : "NOT CAUGHT",
               scenario->name ? scenario->name : "");
        sound &= scenario->name != nullptr;
    }
    puts(sound ? "check = passed" : "check = FAILED");
    return sound ? EXIT_SUCCESS : EXIT_FAILURE;
}
