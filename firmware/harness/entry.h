/* For each kind's entries.c, which binds the kind's C interface to the harness.
 *
 * Every function cb_entry_NAME becomes an entry and every variable cb_buffer_NAME a buffer. The buffers
 * `context` and `counters` are the only ones that an entry may both read and change.
 *
 * The builder defines CB_PREFIX (cb_aes), CB_HEADER ("aes.h"), CB_MESSAGE_BYTES, the algorithm's
 * CB_KEY_BYTES, CB_IV_BYTES (its largest), CB_BLOCK_BYTES and CB_TAG_BYTES, and CB_HAS_TABLE_SETUP and
 * CB_HAS_DECRYPT_KEY_SETUP where the manifest says so.
 */
#ifndef CB_ENTRY_H
#define CB_ENTRY_H

#include "../lib/common/join.h"
#include "harness.h"

#include CB_HEADER

#define CB(name) CB_JOIN(CB_PREFIX, _##name)
#define CB_ARGUMENT(index) ((size_t)cb_current.argument[index])

/* Alignment would otherwise shift with the harness, and with it the path that a copy takes. */
#ifdef __AVR__
#define CB_ALIGNED
#else
#define CB_ALIGNED __attribute__((aligned(32)))
#endif
#define CB_BUFFER(name, size) uint8_t cb_buffer_##name[size] CB_ALIGNED

/* Code that calls randombytes is given neither. */
#ifndef CB_SEED_BYTES
#define CB_SEED_BYTES 0
#endif
#ifndef CB_COINS_BYTES
#define CB_COINS_BYTES 0
#endif

/* Here, so that it is compiled exactly as the entries are. */
void cb_empty_entry(void)
{
}

#ifdef CB_HAS_TABLE_SETUP
void cb_entry_table_setup(void)
{
    CB(table_setup)();
}
#endif

#endif
