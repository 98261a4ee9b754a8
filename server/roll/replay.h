/* Throws a receipt's roll again, to see that its dice really fell as it says. */
#pragma once

#include "receipt.h"
#include "throw.h"

/* `receipt` is from receipt_open, which has checked its signature, version and commitment. Gives
 * the roll's text, to free(); or NULL and the first thing that differs. */
char *replay_receipt(const DiceBag *bag, const Receipt *receipt, Problem *problem);
