#include "json_in.h"

#include <ctype.h>
#include <math.h>
#include <string.h>
#include <utf8proc.h>

static bool check_encoding(const char *text, size_t size, Problem *problem) {
    for (size_t at = 0; at < size;) {
        utf8proc_int32_t character = (unsigned char)text[at];
        utf8proc_ssize_t length = 1;
        if (character >= 0x80)
            length = utf8proc_iterate((const utf8proc_uint8_t *)text + at,
                                      (utf8proc_ssize_t)(size - at), &character);
        if (length < 0 || character == 0)
            return REFUSE(problem, PROBLEM_BAD_REQUEST,
                          "the JSON is not UTF-8 at byte %zu: save or send it as UTF-8", at);
        at += (size_t)length;
    }
    return true;
}

/* cJSON would recurse 1,000 levels deep, and end a string at \u0000. */
static bool check_depth_and_escapes(const char *text, size_t size, Problem *problem) {
    static const char nul[] = "\\u0000";
    int depth = 0;
    bool in_string = false;
    for (size_t at = 0; at < size; at++) {
        char c = text[at];
        if (c == '"') {
            in_string = !in_string;
        } else if (in_string && c == '\\') {
            if (size - at >= strlen(nul) && memcmp(text + at, nul, strlen(nul)) == 0)
                return REFUSE(problem, PROBLEM_BAD_REQUEST,
                              "the JSON holds the control character \\u0000: remove it");
            at++;
        } else if (!in_string) {
            depth += (c == '[' || c == '{') - (c == ']' || c == '}');
            if (depth > JSON_MAX_DEPTH)
                return REFUSE(problem, PROBLEM_BAD_REQUEST,
                              "the JSON is nested deeper than the limit of %d", JSON_MAX_DEPTH);
        }
    }
    return true;
}

static bool numbers_are_finite(const cJSON *value) {
    for (const cJSON *child = value->child; child; child = child->next)
        if (!numbers_are_finite(child))
            return false;
    return !cJSON_IsNumber(value) || isfinite(value->valuedouble);
}

static void refuse_at(const char *text, const char *fault, Problem *problem) {
    int line = 1;
    int column = 1;
    for (; text < fault; text++) {
        line += *text == '\n';
        column = *text == '\n' ? 1 : column + (((unsigned char)*text & 0xC0) != 0x80);
    }
    problem_set(problem, PROBLEM_BAD_REQUEST, "this is not valid JSON: see line %d, column %d",
                line, column);
}

cJSON *json_parse(const char *text, size_t size, Problem *problem) {
    if (size == 0) {
        problem_set(problem, PROBLEM_BAD_REQUEST, "expected JSON, but found nothing");
        return NULL;
    }
    if (!check_encoding(text, size, problem) || !check_depth_and_escapes(text, size, problem))
        return NULL;
    const char *end = text;
    cJSON *tree = cJSON_ParseWithLengthOpts(text, size, &end, false);
    while (tree && end < text + size && isspace((unsigned char)*end))
        end++;
    if (!tree || end < text + size)
        refuse_at(text, end, problem);
    else if (!numbers_are_finite(tree))
        problem_set(problem, PROBLEM_BAD_REQUEST, "the JSON holds a number that is too large");
    else
        return tree;
    cJSON_Delete(tree);
    return NULL;
}
