/* Changing bytes at random seldom leaves JSON well formed, so this changes its values instead. */
#include <cJSON.h>
#include <stdlib.h>
#include <string.h>

#include "alloc.h"
#include "fuzz.h"

/* One change in this many is libFuzzer's own, to the bytes. */
#define BYTE_CHANGE_ODDS 8
#define MOST_TEXT_GROWTH 64

/* The edges of the API's limits and of C's types. */
static const double edges[] = {
    0,    1e-46, 1e-20, 1e-7,       0.002,       0.5,         1,           2,
    3,    5,     8,     20,         64,          128,         255,         1000,
    4096, 65536, 1e6,   2147483647, 2147483648., 4294967295., 4294967296., 9007199254740991.,
    1e19, 3e38,  1e39,  1e308};

typedef struct {
    cJSON *parent, *value;
} Place;

typedef struct {
    Place *items;
    size_t count, capacity;
} Places;

static void list_places(cJSON *parent, Places *places) {
    for (cJSON *value = parent->child; value; value = value->next) {
        APPEND(places->items, places->count, places->capacity, (Place){parent, value});
        list_places(value, places);
    }
}

static double other_number(double number, uint64_t *state) {
    double sign = draw_below(state, 4) ? 1 : -1;
    switch (draw_below(state, 4)) {
    case 0:
        return number + sign;
    case 1:
        return number * sign * (1 + draw_below(state, 64)) / 16;
    case 2:
        return number + sign * draw_below(state, 100) / 1000;
    default:
        return sign * edges[draw_below(state, COUNT_OF(edges))];
    }
}

static cJSON *other_text(const char *text) {
    size_t size = strlen(text), most = size + MOST_TEXT_GROWTH;
    char *changed = ALLOC(char, most + 1);
    memcpy(changed, text, size + 1);
    changed[LLVMFuzzerMutate((uint8_t *)changed, size, most)] = '\0';
    cJSON *value = cJSON_CreateString(changed);
    free(changed);
    return value;
}

static cJSON *other_value(const cJSON *value, uint64_t *state) {
    static const char *const plain[] = {"null", "true", "false", "0", "\"\"", "[]", "{}"};
    if (cJSON_IsNumber(value) && draw_below(state, 8))
        return cJSON_CreateNumber(other_number(value->valuedouble, state));
    if (cJSON_IsString(value) && draw_below(state, 8))
        return other_text(value->valuestring);
    return cJSON_Parse(plain[draw_below(state, COUNT_OF(plain))]);
}

static void replace(Place place, cJSON *fresh) {
    free(fresh->string);
    fresh->string = alloc_string_or_null(place.value->string);
    cJSON_ReplaceItemViaPointer(place.parent, place.value, fresh);
}

/* Adds a copy of `donor` beside the place's value. */
static void graft(Place place, const cJSON *donor, uint64_t *state) {
    cJSON *copy = cJSON_Duplicate(donor, true);
    if (cJSON_IsObject(place.parent)) {
        cJSON_AddItemToObject(place.parent, donor->string ? donor->string : "", copy);
        return;
    }
    cJSON_AddItemToArray(place.parent, copy);
    for (uint32_t moves = draw_below(state, 2); moves; moves--)
        cJSON_AddItemToArray(place.parent, cJSON_DetachItemViaPointer(place.parent, place.value));
}

static void change(cJSON *lines, uint64_t *state) {
    Places places = {0};
    list_places(lines, &places);
    Place place = places.items[draw_below(state, (uint32_t)places.count)];
    const cJSON *donor = places.items[draw_below(state, (uint32_t)places.count)].value;
    cJSON *line =
        cJSON_GetArrayItem(lines, (int)draw_below(state, (uint32_t)cJSON_GetArraySize(lines)));
    free(places.items);
    switch (draw_below(state, 12)) {
    case 0:
        cJSON_Delete(cJSON_DetachItemViaPointer(place.parent, place.value));
        break;
    case 1:
        replace(place, cJSON_Duplicate(donor, true));
        break;
    case 2:
        graft(place, donor, state);
        break;
    case 3:
        graft((Place){lines, line}, line, state);
        break;
    case 4:
        cJSON_Delete(cJSON_DetachItemViaPointer(lines, line));
        break;
    default:
        replace(place, other_value(place.value, state));
    }
}

size_t mutate_json_lines(uint8_t *data, size_t size, size_t most, unsigned seed) {
    uint64_t state = seed;
    cJSON *lines = cJSON_CreateArray();
    Buffer text = {0};
    for (Input input = {data, size}; input_line(&input, &text);)
        cJSON_AddItemToArray(lines, cJSON_Parse(buffer_text(&text)));
    if (lines->child && draw_below(&state, BYTE_CHANGE_ODDS)) {
        change(lines, &state);
        for (const cJSON *line = lines->child; line; line = line->next) {
            char *printed = cJSON_PrintUnformatted(line);
            buffer_format(&text, "%s\n", printed);
            free(printed);
        }
    }
    if (text.size && text.size <= most)
        memcpy(data, text.data, size = text.size);
    else
        size = LLVMFuzzerMutate(data, size, most);
    cJSON_Delete(lines);
    buffer_finish(&text);
    return size;
}
