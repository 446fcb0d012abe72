/* Arenas, arrays, bit sets and text. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "util/array.h"
#include "util/bitset.h"
#include "util/text.h"

static void
allocations_are_aligned_and_never_overlap(void **state)
{
    enum { COUNT = 300 };
    struct arena arena = { 0 };
    uint8_t *blocks[COUNT];

    for (size_t i = 0; i < COUNT; i++) {
        blocks[i] = memset(arena_alloc(&arena, i * i), (uint8_t)i, i * i);
        assert_int_equal((uintptr_t)blocks[i] % ARENA_ALIGNMENT, 0);
    }
    for (size_t i = 1; i < COUNT; i++)
        assert_true(blocks[i][0] == (uint8_t)i && blocks[i][i * i - 1] == (uint8_t)i);
    arena_free(&arena);
}

static void
the_spare_chunk_serves_one_arena_at_a_time(void **state)
{
    struct arena first = { 0 }, second = { 0 };

    arena_borrow(&first);
    arena_borrow(&second);

    void *spare = arena_alloc(&first, 8);
    assert_ptr_not_equal(arena_alloc(&second, 8), spare);
    assert_non_null(arena_zalloc(&first, 1 << 20));
    arena_free(&first);
    arena_free(&second);

    arena_borrow(&second);
    assert_ptr_equal(arena_alloc(&second, 8), spare);
    arena_free(&second);
}

static void
rewinding_frees_only_what_came_after_the_mark(void **state)
{
    struct arena arena = { 0 };
    char *kept = arena_strndup(&arena, "kept", 4), *mark = arena.next;
    void *small = arena_alloc(&arena, 100);

    arena_rewind(&arena, mark);
    assert_ptr_equal(arena_zalloc(&arena, 100), small);

    void *large = arena_alloc(&arena, 1 << 20);
    arena_rewind(&arena, mark);
    assert_ptr_equal(arena_zalloc(&arena, 1 << 19), large);
    assert_string_equal(kept, "kept");
    arena_free(&arena);
}

static void
an_impossible_size_gives_null_or_jumps(void **state)
{
    static struct arena arena;
    jmp_buf failed;

    assert_null(arena_alloc(&arena, SIZE_MAX - 3));
    arena.on_failure = &failed;
    if (!setjmp(failed)) {
        arena_alloc(&arena, SIZE_MAX - 3);
        fail();
    }
    arena_free(&arena);
}

static void
arrays_keep_their_items_while_they_grow_side_by_side(void **state)
{
    struct arena arena = { 0 };
    ARRAY(uint32_t) counting = { 0 }, sums = { 0 };

    array_push(&arena, &sums, 0);
    for (uint32_t i = 1; i <= 5000; i++) {
        array_push(&arena, &counting, i);
        array_push(&arena, &sums, array_last(&sums) + i);
    }
    array_foreach (item, &counting)
        assert_int_equal(sums.items[*item], *item * (*item + 1) / 2);
    arena_free(&arena);
}

static void
a_bit_set_visits_members_across_words_and_stops_at_its_size(void **state)
{
    uint64_t set[3] = { BIT64(0) | BIT64(63), 0, BIT64(1) | BIT64(40) };
    size_t seen[4] = { 0 }, count = 0;

    bitset_foreach (bit, set, 150)
        seen[count++] = bit;
    assert_memory_equal(seen, ((size_t[]){ 0, 63, 129, 0 }), sizeof seen);
}

static void
text_grows_to_fit_a_long_format(void **state)
{
    struct text text = { 0 };

    assert_string_equal(text_string(&text), "");
    text_puts(&text, "<");
    text_printf(&text, "%5000d>", 7);
    assert_int_equal(text.length, 5002);
    assert_string_equal(text.data + 4999, " 7>");
    text_free(&text);
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(allocations_are_aligned_and_never_overlap),
        cmocka_unit_test(the_spare_chunk_serves_one_arena_at_a_time),
        cmocka_unit_test(rewinding_frees_only_what_came_after_the_mark),
        cmocka_unit_test(an_impossible_size_gives_null_or_jumps),
        cmocka_unit_test(arrays_keep_their_items_while_they_grow_side_by_side),
        cmocka_unit_test(a_bit_set_visits_members_across_words_and_stops_at_its_size),
        cmocka_unit_test(text_grows_to_fit_a_long_format),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
