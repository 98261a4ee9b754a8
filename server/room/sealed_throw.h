/* A sealed throw as a worker does it: a little at a time, with nothing made until its first turn.
 */
#pragma once

#include "throw.h"

typedef struct {
    Notation *notation; /* owned */
    uint8_t seed[THROW_SEED_SIZE];
    bool record;
    Throw *thrown;
} SealedThrow;

/* The roll once it is finished, and until then NULL. */
static inline const Roll *sealed_throw_advance(SealedThrow *self, const DiceBag *bag) {
    if (!self->thrown)
        self->thrown = throw_create(&(ThrowDef){
            .bag = bag, .notation = self->notation, .seed = self->seed, .record = self->record});
    return throw_advance(self->thrown) ? throw_finish(self->thrown) : NULL;
}

/* Forgets the throw so far. */
static inline void sealed_throw_rewind(SealedThrow *self) {
    if (self->thrown)
        throw_destroy(self->thrown);
    self->thrown = NULL;
}

static inline void sealed_throw_finish(SealedThrow *self) {
    sealed_throw_rewind(self);
    if (self->notation)
        notation_destroy(self->notation);
    self->notation = NULL;
}
