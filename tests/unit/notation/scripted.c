#include "scripted.h"

#include <stdio.h>

#include "dice_pool.h"

#define MAX_SCRIPTED_TERMS 64

/* A Tally does not say which term wants a die, so a pool is run beside it to find out. */
Tally *tally_scripted(const Notation *notation, const char *script) {
    const char *next[MAX_SCRIPTED_TERMS] = {script};
    int terms = 1;
    for (const char *bar = script; (bar = strchr(bar, ';'));)
        next[terms++] = ++bar;

    DicePool pool;
    dice_pool_init(&pool, notation);
    assert_true(pool.term_count <= terms);
    Tally *tally = tally_create(notation);
    const int32_t *sides;
    for (size_t wanted; (wanted = tally_wanted(tally, &sides)) > 0;) {
        int32_t values[NOTATION_MAX_DICE_READ], *value = values;
        for (int i = 0; i < pool.waiting_count; i++)
            for (int term = pool.waiting[i], k = 0; k < pool.terms[term].newest_count; k++) {
                char *end;
                *value++ = (int32_t)strtol(next[term], &end, 10);
                if (end == next[term])
                    fail_msg("%s wants more dice than %s", notation_canonical(notation), script);
                next[term] = end;
            }
        assert_int_equal(value - values, wanted);
        tally_supply(tally, values);
        dice_pool_supply(&pool, values);
    }
    dice_pool_finish(&pool);
    for (int term = 0; term < terms; term++)
        if (strspn(next[term], " ") != strcspn(next[term], ";"))
            fail_msg("%s wants fewer dice than %s", notation_canonical(notation), script);
    return tally;
}

Tally *tally_seeded(const Notation *notation, uint64_t seed) {
    Tally *tally = tally_create(notation);
    const int32_t *sides;
    for (size_t wanted; (wanted = tally_wanted(tally, &sides)) > 0;) {
        int32_t values[NOTATION_MAX_DICE_READ];
        for (size_t i = 0; i < wanted; i++)
            values[i] = sides[i] == SIDES_FATE ? seeded_below(&seed, 3) - 1
                                               : seeded_below(&seed, sides[i]) + 1;
        tally_supply(tally, values);
    }
    return tally;
}

Notation *parse_or_fail(const char *typed, const Macros *macros) {
    Problem problem;
    Notation *notation = notation_parse(typed, macros, &problem);
    if (!notation)
        fail_msg("%s is refused: %s", typed, problem.message);
    return notation;
}

Problem refuse_or_fail(const char *typed, const Macros *macros, const char *hint) {
    Problem problem;
    Notation *notation = notation_parse(typed, macros, &problem);
    if (notation)
        fail_msg("%s is taken as %s", typed, notation_canonical(notation));
    if (!strstr(problem.message, hint))
        fail_msg("%s: \"%s\" does not say \"%s\"", typed, problem.message, hint);
    assert_int_equal(problem.code, PROBLEM_BAD_NOTATION);
    assert_in_range(problem.at, 0, strlen(typed));
    return problem;
}

static const char *find_in_pairs(const void *context, const char *name) {
    for (const char *const *pair = context; *pair; pair += 2)
        if (strcmp(pair[0], name) == 0)
            return pair[1];
    return NULL;
}

Macros macros_from(const char *const *pairs) {
    return (Macros){find_in_pairs, pairs};
}

char *read_file_or_fail(const char *path) {
    FILE *file = fopen(path, "r");
    if (!file)
        fail_msg("cannot read %s: run this from tests/", path);
    char *text = NULL;
    size_t capacity = 0;
    assert_true(getdelim(&text, &capacity, '\0', file) > 0);
    fclose(file);
    return text;
}

void assert_reads(const char *typed, const Macros *macros, const char *canonical,
                  const char *comment) {
    Notation *notation = parse_or_fail(typed, macros);
    assert_string_equal(notation_canonical(notation), canonical);
    assert_string_equal(notation_comment(notation), comment);
    notation_destroy(notation);
}

void assert_total(const char *typed, const char *script, int64_t total) {
    Notation *notation = parse_or_fail(typed, NULL);
    Tally *tally = tally_scripted(notation, script);
    const TallyResult *result = tally_result(tally);
    if (result->void_reason || result->total != total)
        fail_msg("%s is not %lld", result->text, (long long)total);
    tally_destroy(tally);
    notation_destroy(notation);
}

void assert_text(const char *typed, const char *script, const char *text) {
    Notation *notation = parse_or_fail(typed, NULL);
    Tally *tally = tally_scripted(notation, script);
    assert_string_equal(tally_result(tally)->text, text);
    tally_destroy(tally);
    notation_destroy(notation);
}
