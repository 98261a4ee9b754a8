#include "journal.h"

#include <stdlib.h>
#include <string.h>

#include "alloc.h"
#include "buffer.h"
#include "json_get.h"

#define DROPPED_AT_ONCE (JOURNAL_MOST_ENTRIES / 8)

const char *visibility_name(Visibility visibility) {
    static const char *const names[] = {"all", "gm", "self"};
    return names[visibility];
}

const Result *entry_result(const Entry *entry) {
    return entry && entry->landed && !entry->hidden ? &entry->sealed : NULL;
}

void entry_drop_outcomes(Entry *entry) {
    free(entry->sealed.outcomes);
    entry->sealed.outcomes = NULL;
    entry->sealed.outcome_count = 0;
}

static void drop(Journal *journal, size_t first, size_t count) {
    for (Entry *entry = journal->entries + first; entry < journal->entries + first + count;
         entry++) {
        void *owned[] = {entry->player,          entry->name,           entry->text,
                         entry->comment,         entry->sealed.total,   entry->sealed.working,
                         entry->sealed.warnings, entry->sealed.receipt, entry->sealed.outcomes};
        for (size_t i = 0; i < COUNT_OF(owned); i++)
            free(owned[i]);
    }
    journal->count -= count;
    memmove(journal->entries + first, journal->entries + first + count,
            (journal->count - first) * sizeof(Entry));
}

void journal_clear(Journal *journal) {
    if (journal->entries)
        drop(journal, 0, journal->count);
    free(journal->entries);
    *journal = (Journal){.last_serial = journal->last_serial};
}

Entry *journal_add(Journal *journal, EntryKind kind, const char *player, const char *name,
                   const char *text) {
    if (journal->count == JOURNAL_MOST_ENTRIES)
        drop(journal, 0, DROPPED_AT_ONCE);
    Entry entry = {kind, ++journal->last_serial, alloc_string(player), alloc_string(name),
                   alloc_string(text)};
    APPEND(journal->entries, journal->count, journal->capacity, entry);
    return &journal->entries[journal->count - 1];
}

static char *total_of(const cJSON *roll) {
    Buffer text = {0};
    const cJSON *total;
    cJSON_ArrayForEach(total, json_get(roll, "totals")) {
        buffer_format(&text, "%s%.0f", text.size ? ", " : "", cJSON_GetNumberValue(total));
    }
    if (text.size)
        return buffer_take(&text);
    if (!cJSON_IsNumber(json_get(roll, "total")))
        return alloc_string(json_get_text(roll, "total", "void"));
    return alloc_format("%.0f", json_get_number(roll, "total", 0));
}

static char *warnings_of(const cJSON *roll) {
    Buffer text = {0};
    const cJSON *warning;
    cJSON_ArrayForEach(warning, json_get(roll, "warnings")) {
        if (cJSON_IsString(warning))
            buffer_format(&text, "%s%s", text.size ? " " : "", warning->valuestring);
    }
    return buffer_take(&text);
}

static Result result_of(const cJSON *roll) {
    Result result = {
        .total = total_of(roll),
        .working = alloc_string(json_get_text(roll, "void", json_get_text(roll, "text", ""))),
        .warnings = warnings_of(roll),
        .receipt = alloc_string(json_get_text(roll, "receipt", "")),
    };
    char *ending = strrchr(result.working, '=');
    if (ending && ending > result.working && ending[-1] == ' ' && ending[1] == ' ' &&
        strcmp(ending + 2, result.total) == 0)
        ending[-1] = '\0';
    size_t capacity = 0;
    const cJSON *die, *body;
    cJSON_ArrayForEach(die, json_get(roll, "dice")) {
        int64_t value = json_get_integer(die, "value", 0);
        int64_t highest = json_get_integer(die, "sides", 1); /* a Fate die's is +1 */
        cJSON_ArrayForEach(body, json_get(die, "bodies")) {
            Outcome outcome = {(uint32_t)json_get_integer(body, "id", 0), (int32_t)value,
                               json_get_flag(die, "kept"),
                               value == highest && !json_get(roll, "game")};
            APPEND(result.outcomes, result.outcome_count, capacity, outcome);
        }
    }
    return result;
}

Entry *journal_add_roll(Journal *journal, const cJSON *roll, const char *name) {
    int64_t n = json_get_integer(roll, "n", 0);
    const Entry *earlier = journal_find_roll(journal, n);
    if (earlier)
        drop(journal, (size_t)(earlier - journal->entries), 1);
    Entry *entry =
        journal_add(journal, ENTRY_ROLL, json_get_text(roll, "player", ""),
                    json_get_text(roll, "name", name), json_get_text(roll, "notation", ""));
    entry->n = n;
    entry->comment = alloc_string(json_get_text(roll, "comment", ""));
    entry->on_table = cJSON_IsFalse(json_get(roll, "sealed"));
    entry->disturbed = json_get_flag(roll, "disturbed");
    entry->in_game = json_get(roll, "game");
    entry->hidden = !json_get(roll, "notation");
    for (Visibility visibility = SHOWN_TO_GM; visibility <= SHOWN_TO_SELF; visibility++)
        if (json_text_is(roll, "visibility", visibility_name(visibility)))
            entry->visibility = visibility;
    entry->sealed = result_of(roll);
    return entry;
}

Entry *journal_find_roll(const Journal *journal, int64_t n) {
    for (size_t i = journal->count; i-- > 0;)
        if (journal->entries[i].kind == ENTRY_ROLL && journal->entries[i].n == n)
            return &journal->entries[i];
    return NULL;
}

size_t journal_index(const Journal *journal, uint64_t serial) {
    size_t index = journal->count;
    while (index > 0 && journal->entries[index - 1].serial >= serial)
        index--;
    return index;
}
