/* The rules of the advice, on made-up figures: a run of 1000 on four ranks, and one other row. */
#include "report/advice.h"

#include "report/tables.h"
#include "support/harness.h"

#include <string.h>

static hpfi_summary summary;
static hpfi_summary_row rows[6];

static void set(hpfi_summary_row *row, hpfi_figure figure, int64_t min, int64_t mean, int64_t max)
{
    row->figure[figure] = (hpfi_rank_statistics){min, max, 4.0 * (double)mean, 3};
}

static void set_evenly(hpfi_summary_row *row, hpfi_figure figure, int64_t value)
{
    set(row, figure, value, value, value);
}

static hpfi_summary_row *add_row(hpfi_row_kind kind, const char *name, int64_t calls, int64_t time)
{
    hpfi_summary_row *row = &rows[summary.rows++];

    *row = (hpfi_summary_row){.kind = kind, .ranks = 4, .name = name, .note = ""};
    set_evenly(row, HPFI_COUNT_CALLS, calls);
    set_evenly(row, HPFI_TIME_ELAPSED, time);
    return row;
}

static hpfi_summary_row *run_with(hpfi_row_kind kind, const char *name, int64_t calls)
{
    memset(&summary, 0, sizeof summary);
    summary.row = rows;
    add_row(HPFI_ROW_TOTAL, "whole run", 1, 1000);
    return add_row(kind, name, calls, 500);
}

/* The number of the only advice, or 0 if there is none. */
static int advice(void)
{
    summary.pieces_of_advice = 0;
    hpfi_advise(&summary);
    ck_assert_int_le(summary.pieces_of_advice, 1);
    return summary.pieces_of_advice > 0 ? (int)summary.advice->topic : 0;
}

START_TEST(rebuilding_must_be_frequent_and_costly)
{
    hpfi_summary_row *row = run_with(HPFI_ROW_CALL, "hpf_gather", 20);

    set_evenly(row, HPFI_COUNT_SCHEDULES_BUILT, 10);
    set_evenly(row, HPFI_TIME_BUILDING, 9);
    ck_assert_int_eq(advice(), 0);
    set_evenly(row, HPFI_TIME_BUILDING, 11);
    ck_assert_int_eq(advice(), 1);
    ck_assert_ptr_nonnull(strstr(summary.advice->text, "\"hpf_gather\" built 10 times in 20"));
    set_evenly(row, HPFI_COUNT_CALLS, 21);
    ck_assert_int_eq(advice(), 0);
}
END_TEST

START_TEST(a_region_does_not_repeat_its_calls)
{
    hpfi_summary_row *row = run_with(HPFI_ROW_PLAN, "halo", 20);

    set_evenly(row, HPFI_COUNT_BACK_TO_BACK, 9);
    ck_assert_int_eq(advice(), 0);
    set_evenly(row, HPFI_COUNT_BACK_TO_BACK, 10);
    ck_assert_int_eq(advice(), 2);
    row->kind = HPFI_ROW_REGION;
    ck_assert_int_eq(advice(), 0);
}
END_TEST

START_TEST(imbalance_names_the_slowest_rank)
{
    hpfi_summary_row *row = run_with(HPFI_ROW_LOOP, "sweep", 1);

    set(row, HPFI_TIME_COMPUTING, 380, 400, 470);
    ck_assert_int_eq(advice(), 0);
    set(row, HPFI_TIME_COMPUTING, 0, 10, 40);
    ck_assert_int_eq(advice(), 0);
    set(row, HPFI_TIME_COMPUTING, 380, 400, 500);
    ck_assert_int_eq(advice(), 3);
    ck_assert_ptr_nonnull(strstr(summary.advice->text, "rank 3 500 ns to compute"));
    ck_assert_ptr_nonnull(strstr(summary.advice->text, "10% of the run"));
}
END_TEST

START_TEST(a_sequence_gives_its_reason)
{
    hpfi_summary_row *row = run_with(HPFI_ROW_SEQUENCE, "a to b, 2 loops", 1);

    ck_assert_int_eq(advice(), 0);
    row->note = "'u' is too shallow";
    ck_assert_int_eq(advice(), 4);
    ck_assert_ptr_nonnull(strstr(summary.advice->text, "because 'u' is too shallow."));
}
END_TEST

START_TEST(waiting_for_one_rank_is_not_the_network)
{
    hpfi_summary_row *row = run_with(HPFI_ROW_CALL, "hpf_reduce", 10);

    set(row, HPFI_TIME_WAITING, 0, 375, 500);
    ck_assert_int_eq(advice(), 0);
    set(row, HPFI_TIME_WAITING, 210, 375, 500);
    ck_assert_int_eq(advice(), 5);
}
END_TEST

START_TEST(threads_may_fill_the_processors)
{
    run_with(HPFI_ROW_LOOP, "sweep", 1);
    summary.crowded.threads = summary.crowded.processors = 8;
    ck_assert_int_eq(advice(), 0);
    summary.crowded.threads = 9;
    ck_assert_int_eq(advice(), 7);
}
END_TEST

START_TEST(a_few_arrays_are_set_up)
{
    hpfi_summary_row *row = run_with(HPFI_ROW_CALL, "hpf_array_create", 99);

    ck_assert_int_eq(advice(), 0);
    set_evenly(row, HPFI_COUNT_CALLS, 100);
    ck_assert_int_eq(advice(), 8);
    row->kind = HPFI_ROW_REGION;
    ck_assert_int_eq(advice(), 0);
}
END_TEST

START_TEST(denormals_matter_in_a_costly_loop)
{
    hpfi_summary_row *row = run_with(HPFI_ROW_LOOP, "wave", 10);

    set_evenly(row, HPFI_COUNT_DENORMAL_BOXES, 10);
    set_evenly(row, HPFI_TIME_COMPUTING, 40);
    ck_assert_int_eq(advice(), 0);
    set_evenly(row, HPFI_TIME_COMPUTING, 400);
    ck_assert_int_eq(advice(), 9);
    set_evenly(row, HPFI_COUNT_DENORMAL_BOXES, 9);
    ck_assert_int_eq(advice(), 0);
}
END_TEST

START_TEST(the_three_costliest_rows_come_first)
{
    static const int times[] = {100, 300, 50, 300};

    run_with(HPFI_ROW_LOOP, "sweep", 1);
    for (int r = 0; r < COUNT_OF(times); r++)
        set_evenly(add_row(HPFI_ROW_CALL, "hpf_sort", 10, times[r]), HPFI_COUNT_ARRAYS_STAGED, 10);
    hpfi_advise(&summary);
    ck_assert_int_eq(summary.pieces_of_advice, 3);
    for (int a = 0; a < 3; a++) {
        ck_assert_int_eq(summary.advice[a].topic, 6);
        ck_assert_int_eq(summary.advice[a].row->figure[HPFI_TIME_ELAPSED].max, a < 2 ? 300 : 100);
    }
    ck_assert(summary.advice[0].row != summary.advice[1].row);
}
END_TEST

START_TEST(amounts_have_three_digits)
{
    ck_assert_str_eq(hpfi_as_time(0).text, "0");
    ck_assert_str_eq(hpfi_as_time(999.6).text, "1.00 us");
    ck_assert_str_eq(hpfi_as_time(9996000).text, "10.0 ms");
    ck_assert_str_eq(hpfi_as_time(864e11).text, "86400 s");
    ck_assert_str_eq(hpfi_as_bytes(16).text, "16 B");
}
END_TEST

TEST_SUITE("advice", rebuilding_must_be_frequent_and_costly, a_region_does_not_repeat_its_calls,
           imbalance_names_the_slowest_rank, a_sequence_gives_its_reason,
           waiting_for_one_rank_is_not_the_network, threads_may_fill_the_processors,
           a_few_arrays_are_set_up, denormals_matter_in_a_costly_loop,
           the_three_costliest_rows_come_first, amounts_have_three_digits)
