// Counts the process's allocations, by standing in for glibc's allocator, to show that requests
// make none. Its argument is a model file.

#include <errno.h>
#include <pthread.h>

#include "check.h"

void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *block, size_t size);
void *__libc_memalign(size_t alignment, size_t size);

static __thread size_t allocations;

void *malloc(size_t size) {
    allocations++;
    return __libc_malloc(size);
}

void *calloc(size_t count, size_t size) {
    allocations++;
    return __libc_calloc(count, size);
}

void *realloc(void *block, size_t size) {
    allocations++;
    return __libc_realloc(block, size);
}

int posix_memalign(void **block, size_t alignment, size_t size) {
    allocations++;
    *block = __libc_memalign(alignment, size);
    return *block ? 0 : ENOMEM;
}

static reask_options *options;
static reask_faq *faq;

static void *make_requests(void *context) {
    OK(reask_context_warm_up(context));
    size_t before = allocations, outputs = 0;
    const reask_result *result;
    for (size_t nth = 0; nth < COUNT(QUESTIONS); nth++) {
        OK(reask_options_set_seed(options, nth));
        OK(reask_paraphrase(context, TEXT(QUESTIONS[nth]), NULL, &result));
        OK(reask_paraphrase(context, TEXT(QUESTIONS[nth]), options, &result));
        outputs += *reask_output_text(reask_result_output(result, 0), NULL) != 0;
    }
    FAILS(reask_paraphrase(context, "", 0, NULL, &result), EMPTY_INPUT, "empty");
    FAILS(reask_paraphrase(context, TEXT("\xFF"), NULL, &result), NOT_UTF8, "byte 0");
    FAILS(reask_paraphrase(context, "", SIZE_MAX, NULL, &result), INPUT_TOO_LONG, "limit");
    FAILS(reask_paraphrase(context, NULL, 1, NULL, &result), BAD_ARGUMENT, "NULL");
    reask_faq_match match;
    size_t count;
    OK(reask_look_up(context, faq, TEXT(QUESTIONS[0]), &match, 1, &count));
    CHECK(count == 1 && outputs > 0 && allocations == before);
    return NULL;
}

int main(int argc, char **argv) {
    CHECK(argc == 2);
    reask_model *model;
    reask_context *context;
    size_t before = allocations;
    OK(reask_model_open_path(argv[1], &model));
    OK(reask_context_new(model, &context));
    CHECK(allocations > before);
    OK(reask_options_new(&options));
    OK(reask_options_set_min_score(options, 0));
    OK(reask_options_protect(options, TEXT("rainy day pot")));
    reask_faq_builder *builder;
    OK(reask_faq_builder_new(model, &builder));
    OK(reask_faq_builder_add(builder, 0, TEXT(QUESTIONS[0])));
    OK(reask_faq_new(builder, &faq));
    reask_faq_builder_free(builder);

    pthread_t thread;
    CHECK(pthread_create(&thread, NULL, make_requests, context) == 0);
    CHECK(pthread_join(thread, NULL) == 0);

    reask_faq_free(faq);
    reask_options_free(options);
    reask_context_free(context);
    reask_model_free(model);
    return 0;
}
