/* Free memory, read from imitations of /proc and /sys. */
#include "base/room.h"
#include "support/harness.h"

#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { MIB = 1 << 20 };

static char root[64];

static void put(const char *name, const char *text)
{
    char path[PATH_MAX];

    snprintf(path, sizeof path, "%s/%s", root, name);
    for (char *slash = path + strlen(root); (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(path, 0700);
        *slash = '/';
    }
    FILE *file = fopen(path, "w");
    ck_assert(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

static void put_mib(const char *name, long long mib)
{
    char text[32];

    snprintf(text, sizeof text, "%lld\n", mib * MIB);
    put(name, text);
}

/* 4096 MiB, of which 3072 are free. */
static void make_machine(const char *cgroups, bool has_swap)
{
    char text[256];

    strcpy(root, "/tmp/hpfrt-room-XXXXXX");
    ck_assert(mkdtemp(root));
    snprintf(text, sizeof text,
             "MemTotal:  4194304 kB\nMemFree:  1024 kB\nMemAvailable:  3145728 kB\n"
             "SwapTotal:  %d kB\nSwapFree:  %d kB\n",
             has_swap ? 1048576 : 0, has_swap ? 524288 : 0);
    put("proc/meminfo", text);
    put("proc/self/cgroup", cgroups);
}

static int remove_entry(const char *path, const struct stat *file, int kind, struct FTW *walk)
{
    (void)file, (void)kind, (void)walk;
    return remove(path);
}

static void expect(int total_mib, int free_mib, bool by_cgroup)
{
    const hpfi_room room = hpfi_room_read(root);

    nftw(root, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    ck_assert_int_eq(room.total, (int64_t)total_mib * MIB);
    ck_assert_int_eq(room.free, (int64_t)free_mib * MIB);
    ck_assert(room.set_by_cgroup == by_cgroup);
}

START_TEST(without_a_limit_the_machine_counts)
{
    make_machine("4:memory:/a\n0::/b\n", true);
    put("sys/fs/cgroup/memory/a/memory.limit_in_bytes", "9223372036854771712\n");
    put("sys/fs/cgroup/b/memory.max", "max\n");
    expect(4096 + 1024, 3072 + 512, false);
}
END_TEST

START_TEST(the_limit_of_a_job_holds_for_its_tasks)
{
    make_machine("0::/job/step/task\n", false);
    put("sys/fs/cgroup/job/step/task/memory.max", "max\n");
    put_mib("sys/fs/cgroup/job/step/memory.max", 2000);
    put_mib("sys/fs/cgroup/job/memory.max", 1000);
    put_mib("sys/fs/cgroup/job/memory.current", 900);
    put("sys/fs/cgroup/job/memory.stat",
        "anon 5\nfile 99999999\ninactive_file 20971520\nactive_file 10485760\n");
    expect(1000, 100 + 20 + 10, true);
}
END_TEST

START_TEST(swap_counts_as_far_as_the_cgroup_allows)
{
    make_machine("0::/\n", true);
    put_mib("sys/fs/cgroup/memory.max", 1000);
    put_mib("sys/fs/cgroup/memory.current", 400);
    put_mib("sys/fs/cgroup/memory.swap.max", 50);
    put_mib("sys/fs/cgroup/memory.swap.current", 20);
    expect(1050, 630, true);
}
END_TEST

START_TEST(a_container_of_version_1_finds_its_limit_at_the_top)
{
    make_machine("5:cpu,cpuacct:/x\n4:memory:/docker/abc\n0::/\n", true);
    put_mib("sys/fs/cgroup/memory/memory.limit_in_bytes", 1000);
    put_mib("sys/fs/cgroup/memory/memory.usage_in_bytes", 400);
    put_mib("sys/fs/cgroup/memory/memory.memsw.limit_in_bytes", 1000);
    put_mib("sys/fs/cgroup/memory/memory.memsw.usage_in_bytes", 450);
    put("sys/fs/cgroup/memory/memory.stat", "inactive_file 1\ntotal_inactive_file 1048576\n");
    expect(1000, 551, true);
}
END_TEST

TEST_SUITE("room", without_a_limit_the_machine_counts, the_limit_of_a_job_holds_for_its_tasks,
           swap_counts_as_far_as_the_cgroup_allows,
           a_container_of_version_1_finds_its_limit_at_the_top)
