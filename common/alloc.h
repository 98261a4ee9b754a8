/* Memory that cannot fail: running out aborts here, so that no caller checks for NULL.
 * Everything from here is released with free(). */
#pragma once

#include <stddef.h>
#include <string.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* A zeroed array of `count` values of a type. */
#define ALLOC(Type, count) ((Type *)alloc_zeroed((count), sizeof(Type)))

/* Makes the array `items` hold at least `needed` values, keeping `capacity` (a size_t) true.
 * The new part is not zeroed. */
#define RESERVE(items, capacity, needed)                                                           \
    ((items) = alloc_reserve((items), &(capacity), (needed), sizeof(__typeof__(*(items)))))

/* Appends a value to a growing array. */
#define APPEND(items, count, capacity, ...)                                                        \
    do {                                                                                           \
        RESERVE(items, capacity, (size_t)(count) + 1);                                             \
        (items)[(count)] = (__VA_ARGS__);                                                          \
        (count)++;                                                                                 \
    } while (0)

/* Takes out the value that `item` points at, and keeps the others in order. */
#define REMOVE_ITEM(items, count, item)                                                            \
    memmove((item), (item) + 1, (size_t)((items) + --(count) - (item)) * sizeof *(item))

__attribute__((returns_nonnull)) void *alloc_zeroed(size_t count, size_t size);
__attribute__((returns_nonnull)) void *alloc_resize(void *items, size_t count, size_t size);
__attribute__((returns_nonnull)) void *alloc_copy(const void *items, size_t count, size_t size);
__attribute__((returns_nonnull)) char *alloc_string(const char *text);
char *alloc_string_or_null(const char *text);
__attribute__((returns_nonnull, format(printf, 1, 2))) char *alloc_format(const char *format, ...);

/* Aborts if another library's allocator gave NULL; else returns its argument. */
__attribute__((returns_nonnull)) void *alloc_checked(void *memory);

static inline void *alloc_reserve(void *items, size_t *capacity, size_t needed, size_t size) {
    if (items && needed <= *capacity)
        return items;
    *capacity = needed > 2 * *capacity + 8 ? needed : 2 * *capacity + 8;
    return alloc_resize(items, *capacity, size);
}
