/* Rolls whose dice show what a test tells them to. */
#pragma once

#include <string.h>

#include "alloc.h"
#include "buffer.h"
#include "check.h"
#include "stand_in.h"
#include "tally.h"

/* The values of each term in the order asked for, terms parted by ";": "6 4 3 1; 2". Fails the
 * test unless the roll asks for exactly those. */
Tally *tally_scripted(const Notation *notation, const char *script);

/* A finished tally of seeded dice. */
Tally *tally_seeded(const Notation *notation, uint64_t seed);

/* Fails the test if `typed` is refused. */
Notation *parse_or_fail(const char *typed, const Macros *macros);

/* Fails the test unless `typed` is refused, at a place inside it, with `hint` in the message. */
Problem refuse_or_fail(const char *typed, const Macros *macros, const char *hint);

/* Macros from {name, notation, ..., NULL}. */
Macros macros_from(const char *const *pairs);

char *read_file_or_fail(const char *path);

void assert_reads(const char *typed, const Macros *macros, const char *canonical,
                  const char *comment);
void assert_total(const char *typed, const char *script, int64_t total);
void assert_text(const char *typed, const char *script, const char *text);
