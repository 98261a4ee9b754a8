#include "tally.h"

#include <assert.h>
#include <stdlib.h>

#include "alloc.h"
#include "dice_pool.h"
#include "tally_text.h"

_Static_assert(NOTATION_MAX_DICE_READ == 5000, "TOO_MANY_DICE names the limit");
#define TOO_MANY_DICE "more dice than the limit of 5000 read in one roll"

struct Tally {
    DicePool pool;
    TallyResult result; /* worked out once it has a text */
    int64_t *totals;
    TallyDie *dice;
    Buffer text;
};

Tally *tally_create(const Notation *notation) {
    Tally *tally = ALLOC(Tally, 1);
    dice_pool_init(&tally->pool, notation);
    return tally;
}

void tally_destroy(Tally *tally) {
    if (!tally)
        return;
    dice_pool_finish(&tally->pool);
    free(tally->totals);
    free(tally->dice);
    buffer_finish(&tally->text);
    free(tally);
}

size_t tally_wanted(Tally *tally, const int32_t **sides) {
    const DicePool *pool = &tally->pool;
    *sides = pool->waiting_count ? pool->sides + pool->read_count : NULL;
    return pool->waiting_count ? (size_t)(pool->die_count - pool->read_count) : 0;
}

void tally_supply(Tally *tally, const int32_t *values) {
    dice_pool_supply(&tally->pool, values);
}

/* Works out one run of the expression, whose terms start at `term`, as far as its first fault. */
static FractionFault evaluate_run(const DicePool *pool, const PoolTerm *term, Outcome *outcomes) {
    const Notation *notation = pool->notation;
    FractionFault fault = FRACTION_OK;
    for (int i = 0; i < notation->node_count; i++) {
        outcomes[i] = (Outcome){fraction_whole(0), false};
        if (fault || pool->overflowed)
            continue;
        fault = notation->nodes[i].kind == NODE_DICE
                    ? fraction_make(dice_pool_worth(pool, term++), 1, &outcomes[i].value)
                    : expression_evaluate(notation, i, outcomes);
    }
    return fault;
}

/* Drops everything inside a group's dropped entries. The run's terms end before `term`. */
static void spread_drops(DicePool *pool, const PoolTerm *term, Outcome *outcomes) {
    const Node *nodes = pool->notation->nodes;
    for (int i = pool->notation->node_count - 1; i >= 0; i--) {
        term -= nodes[i].kind == NODE_DICE;
        if (!outcomes[i].dropped)
            continue;
        for (int child = nodes[i].child; child != NONE; child = nodes[child].sibling)
            outcomes[child].dropped = true;
        if (nodes[i].kind == NODE_DICE)
            FOR_EACH_DIE (die, pool, term)
                pool->dice[die].kept = false;
    }
}

/* Fills in the totals and all but the end of the text. */
static FractionFault add_up(Tally *tally) {
    DicePool *pool = &tally->pool;
    const Notation *notation = pool->notation;
    int terms_in_run = pool->term_count / expression_runs(notation);
    FractionFault first_fault = FRACTION_OK;
    WideInt sum = 0;
    Outcome *outcomes = ALLOC(Outcome, notation->node_count);
    for (int run = 0; run < expression_runs(notation); run++) {
        const PoolTerm *terms = pool->terms + run * terms_in_run;
        FractionFault fault = evaluate_run(pool, terms, outcomes);
        int64_t total = fraction_floor(outcomes[notation->node_count - 1].value);
        spread_drops(pool, terms + terms_in_run, outcomes);
        bool listed = tally->totals && !fault && !pool->overflowed;
        tally_text_add_run(&tally->text, pool, terms, outcomes, listed ? &total : NULL);
        if (listed)
            tally->totals[run] = total;
        sum += total;
        first_fault = first_fault ? first_fault : fault;
    }
    free(outcomes);
    if (first_fault)
        return first_fault;
    if (sum > FRACTION_LIMIT || sum < -FRACTION_LIMIT)
        return FRACTION_TOO_LARGE;
    tally->result.total = (int64_t)sum;
    return FRACTION_OK;
}

static void list_dice(Tally *tally) {
    const DicePool *pool = &tally->pool;
    tally->result.dice = tally->dice = ALLOC(TallyDie, pool->read_count);
    for (int term = 0; term < pool->term_count; term++)
        FOR_EACH_DIE (i, pool, &pool->terms[term]) {
            const PoolDie *die = &pool->dice[i];
            bool kept = die->parent == NONE ? die->kept : pool->dice[die->parent].kept;
            tally->dice[tally->result.die_count++] =
                (TallyDie){term, pool->sides[i], die->natural, kept, (size_t)i};
        }
}

const TallyResult *tally_result(Tally *tally) {
    assert(tally->pool.waiting_count == 0);
    const Notation *notation = tally->pool.notation;
    TallyResult *result = &tally->result;
    if (result->text)
        return result;
    if (notation->repeats)
        tally->totals = ALLOC(int64_t, notation->repeats);
    FractionFault fault = add_up(tally);
    if (tally->pool.overflowed || fault) {
        result->void_reason = fault ? fraction_fault_text(fault) : TOO_MANY_DICE;
    } else {
        result->totals = tally->totals;
        result->total_count = notation->repeats;
    }
    list_dice(tally);
    tally_text_end(&tally->text, notation, result);
    result->text = buffer_text(&tally->text);
    return result;
}
