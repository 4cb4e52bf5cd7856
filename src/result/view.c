#include "result/view.h"

static void view_test_free(Test *test) {
    g_ptr_array_unref(test->series);
    g_free(test);
}

Result *result_view(const Result *result, bool (*keeps)(const Run *run, const void *context),
                    const void *context) {
    g_autoptr(GPtrArray) kept = g_ptr_array_new();
    FOR_EACH (Run, run, result->runs)
        if (keeps(run, context))
            g_ptr_array_add(kept, run);
    if (kept->len == result->runs->len || (kept->len == 0 && result->estimates->len == 0))
        return NULL;
    Result *view = g_memdup2(result, sizeof *result);
    view->runs = list_owning(g_free);
    view->tests = list_owning(view_test_free);
    FOR_EACH (const Run, run, kept) {
        Run *copy = g_memdup2(run, sizeof *run);
        copy->index = view->runs->len;
        g_ptr_array_add(view->runs, copy);
    }
    FOR_EACH (const Test, test, result->tests) {
        Test *copy = g_memdup2(test, sizeof *test);
        copy->series = g_ptr_array_new();
        FOR_EACH (const Run, run, kept)
            g_ptr_array_add(copy->series, test_series(test, run));
        g_ptr_array_add(view->tests, copy);
    }
    return view;
}

void result_view_free(Result *view) {
    g_ptr_array_unref(view->runs);
    g_ptr_array_unref(view->tests);
    g_free(view);
}
