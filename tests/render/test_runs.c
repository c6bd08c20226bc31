#include "testing.h"

#include "render/gl/march/runs.h"

#include <stdlib.h>

// As shaders/march/draw_list.glsl reads them.
static uint64_t items_drawn(const U32List *words, uint32_t first, int bits)
{
    uint64_t items = 0;
    for (const uint32_t *run = words->items; run < words->items + words->count; run += RUN_WORDS) {
        for (uint32_t place = 0; place < 1U << bits; place++) {
            if (!(run[2 + place / 32] >> place % 32 & 1))
                continue;
            uint32_t item = run[0] + place * (run[1] & 255) - first;
            assert_true(item < RUN_ITEMS && !(items >> item & 1));
            items |= UINT64_C(1) << item;
        }
    }
    return items;
}

static void short_runs_draw_each_item_once_in_few_places(void **state)
{
    Random random = {7};
    Batch batch = {0};
    for (int turn = 0; turn < 2000; turn++) {
        uint32_t stride = 1U << random_below(&random, 7), sparseness = 1 + random_below(&random, 4);
        int bits = 2 + 2 * (int)random_below(&random, 3);
        uint64_t drawn = 0;
        for (uint32_t item = random_below(&random, stride); item < RUN_ITEMS; item += stride)
            drawn |= (uint64_t)(random_below(&random, sparseness) == 0) << item;
        batch_clear(&batch);
        runs_add_short(&batch, (Run){.first = 640, .spacing = 1, .drawn = drawn}, stride, bits);
        const U32List *words = &batch.lists[LIST_QUADS];
        assert_true(drawn ? items_drawn(words, 640, bits) == drawn : words->count == 0);
        size_t runs = words->count / RUN_WORDS, full_runs = (size_t)(RUN_ITEMS / stride) >> bits;
        assert_true(runs <= 1 || runs <= full_runs);
    }
    free(batch.lists[LIST_QUADS].items);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(short_runs_draw_each_item_once_in_few_places)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
