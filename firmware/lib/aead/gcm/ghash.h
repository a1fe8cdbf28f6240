/* The multiplication of GHASH (NIST SP 800-38D, 6.3). Blocks and keys are CB_WORD_ALIGNED. */
#ifndef CB_GHASH_H
#define CB_GHASH_H

#include <stdint.h>

#include "common/pairs.h"
#include "common/word32.h"

/* block = block * key, in GF(2^128). */
void cb_ghash_multiply(uint8_t block[16], const uint8_t key[16]);

/* The same in assembly, by a table of the key times each nibble. Its addresses depend on secrets, which a
 * cache shows. So a cipher's implementation chooses it: its header defines cb_NAME_has_ghash_table, and
 * its sources have ghash_avr.S or ghash_arm.S.
 */
typedef struct {
    uint32_t multiples[16][4] CB_PAIR_ALIGNED;
} cb_ghash_table;

void cb_ghash_table_setup(cb_ghash_table *table, const uint8_t key[16]);
void cb_ghash_table_multiply(uint8_t block[16], const cb_ghash_table *table);

#endif
