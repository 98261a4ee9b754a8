/* The canonical form of the commonest rolls. The notation goes into a throw's seed, so a server
 * that could roll 1d20+5 as 5+1d20 would get another draw for each spelling. */
#pragma once

/* What the server must throw for `typed`, to free(), if that only adds and subtracts numbers and
 * dice such as d20 and 4d6kh3, with or without a # comment. Otherwise NULL. */
char *plain_sum_canonical(const char *typed);
