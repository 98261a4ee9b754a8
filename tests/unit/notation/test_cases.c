/* The worked cases of cases.json, whose "about" explains its fields. */
#include "json_in.h"
#include "scripted.h"

static const cJSON *field(const cJSON *object, const char *name) {
    return cJSON_GetObjectItemCaseSensitive(object, name);
}

static const char *text_or(const cJSON *object, const char *name, const char *otherwise) {
    return field(object, name) ? field(object, name)->valuestring : otherwise;
}

static const char *find_macro(const void *context, const char *name) {
    return text_or(context, name, NULL);
}

static void for_each_case(const char *list, void (*check)(const cJSON *, const Macros *)) {
    char *text = read_file_or_fail("unit/notation/cases.json");
    Problem problem;
    cJSON *file = json_parse(text, strlen(text), &problem);
    assert_true(cJSON_GetArraySize(field(file, list)) > 0);
    for (const cJSON *each = field(file, list)->child; each; each = each->next)
        check(each, &(Macros){find_macro, field(each, "macros")});
    cJSON_Delete(file);
    free(text);
}

static Tally *tally_case(const Notation *notation, const cJSON *row) {
    Buffer script = {0};
    for (const cJSON *term = field(row, "values")->child; term; term = term->next) {
        for (const cJSON *value = term->child; value; value = value->next)
            buffer_format(&script, "%d ", value->valueint);
        buffer_append_text(&script, term->next ? ";" : "");
    }
    Tally *tally = tally_scripted(notation, buffer_text(&script));
    buffer_finish(&script);
    return tally;
}

#define EXPECT(row, condition)                                                                     \
    do {                                                                                           \
        if (!(condition))                                                                          \
            fail_msg("%s: not so that %s", text_or(row, "typed", ""), #condition);                 \
    } while (0)

static void check_result(const Notation *notation, const cJSON *row) {
    Tally *tally = tally_case(notation, row);
    const TallyResult *result = tally_result(tally);
    const cJSON *totals = field(row, "totals"), *kept = field(row, "kept");
    EXPECT(row, !result->void_reason && result->total == field(row, "total")->valueint);
    EXPECT(row, strstr(result->text, text_or(row, "text", "")));
    EXPECT(row, (int)result->total_count == cJSON_GetArraySize(totals));
    for (int i = 0; i < cJSON_GetArraySize(totals); i++)
        EXPECT(row, result->totals[i] == cJSON_GetArrayItem(totals, i)->valueint);
    for (int i = 0; i < cJSON_GetArraySize(kept); i++)
        EXPECT(row, result->dice[i].kept == cJSON_IsTrue(cJSON_GetArrayItem(kept, i)));

    size_t die = 0;
    int index = 0;
    for (const cJSON *term = field(row, "values")->child; term; term = term->next, index++)
        for (const cJSON *value = term->child; value; value = value->next, die++)
            EXPECT(row,
                   result->dice[die].term == index && result->dice[die].value == value->valueint);
    EXPECT(row, die == result->die_count);
    tally_destroy(tally);
}

static void check_roll(const cJSON *row, const Macros *macros) {
    Notation *notation = parse_or_fail(text_or(row, "typed", ""), macros);
    const char *canonical = notation_canonical(notation);
    assert_string_equal(canonical, text_or(row, "canonical", canonical));
    assert_string_equal(notation_comment(notation), text_or(row, "comment", ""));
    EXPECT(row, notation_is_secret(notation) == cJSON_IsTrue(field(row, "secret")));
    EXPECT(row, (notation_warning_count(notation) > 0) == cJSON_IsTrue(field(row, "warns")));
    check_result(notation, row);

    Notation *again = parse_or_fail(canonical, NULL);
    check_result(again, row);
    notation_destroy(again);
    notation_destroy(notation);
}

static void check_refused(const cJSON *row, const Macros *macros) {
    refuse_or_fail(text_or(row, "typed", ""), macros, text_or(row, "hint", ""));
}

static void check_void(const cJSON *row, const Macros *macros) {
    Notation *notation = parse_or_fail(text_or(row, "typed", ""), macros);
    Tally *tally = tally_case(notation, row);
    EXPECT(row, tally_result(tally)->void_reason);
    tally_destroy(tally);
    notation_destroy(notation);
}

TEST(each_roll_and_its_canonical_form_give_the_worked_result) {
    for_each_case("rolls", check_roll);
}

TEST(each_refused_line_gets_its_hint) {
    for_each_case("refused", check_refused);
}

TEST(faults_that_only_the_dice_reveal_make_a_roll_void) {
    for_each_case("over_limit", check_void);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_roll_and_its_canonical_form_give_the_worked_result),
        cmocka_unit_test(each_refused_line_gets_its_hint),
        cmocka_unit_test(faults_that_only_the_dice_reveal_make_a_roll_void),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
