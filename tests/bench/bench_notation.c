/* The cost of reading a roll and tallying it, apart from its physics. Arguments replace the rolls.
 */
#include <stdio.h>
#include <time.h>

#include "alloc.h"
#include "stand_in.h"
#include "tally.h"

#define SECONDS_EACH 0.2
#define ROLLS_IN_BATCH 20

static double processor_seconds(void) {
    return (double)clock() / CLOCKS_PER_SEC;
}

/* Dice step through their faces. Gives how many were read, or -1 if the roll is refused. */
static long roll_once(const char *typed) {
    Problem problem;
    Notation *notation = notation_parse(typed, NULL, &problem);
    if (!notation)
        return -1;
    Tally *tally = tally_create(notation);
    const int32_t *sides;
    int32_t values[NOTATION_MAX_DICE_READ], step = 0;
    for (size_t wanted; (wanted = tally_wanted(tally, &sides)) > 0;) {
        for (size_t i = 0; i < wanted; i++)
            values[i] = sides[i] == SIDES_FATE ? 0 : 1 + ++step % sides[i];
        tally_supply(tally, values);
    }
    long read = (long)tally_result(tally)->die_count;
    tally_destroy(tally);
    notation_destroy(notation);
    return read;
}

static void measure(const char *typed) {
    long rolls = 0, read = 0;
    double start = processor_seconds();
    for (int batch = ROLLS_IN_BATCH; rolls == 0 || processor_seconds() - start < SECONDS_EACH;
         batch *= 2)
        for (int i = 0; i < batch; i++, rolls++)
            read = roll_once(typed);
    printf("%-28.28s %5ld dice %10.2f us\n", typed, read,
           (processor_seconds() - start) * 1e6 / rolls);
}

int main(int argc, char **argv) {
    static const char *const rolls[] = {"1d20",       "4d6kh3+2",    "/r 1d20+5 adv to hit",
                                        "6#4d6kh3",   "1000d6",      "1000d6kh500",
                                        "1000d5!>=2", "1d1000000r>1"};
    for (size_t i = 0; argc == 1 && i < COUNT_OF(rolls); i++)
        measure(rolls[i]);
    for (int i = 1; i < argc; i++)
        measure(argv[i]);
    return 0;
}
