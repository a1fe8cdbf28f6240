/* Seeded properties of one variant, for the sanitizers to watch. Every buffer has exactly its size and an
 * odd address. The program prints a digest of all outputs, on which the variants of an algorithm must agree.
 *
 * An AVR has no sanitizers, so there a guard lies on either side of each buffer.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/join.h"

#include CB_HEADER

#define CB(name) CB_JOIN(CB_PREFIX, _##name)
#define REQUIRE(property, holds)                                                                             \
    if (!(holds)) {                                                                                          \
        printf("not so, in round %d: %s\n", round_number, property);                                         \
        exit(1);                                                                                             \
    }

#ifndef CB_KEY_BYTES
#define CB_KEY_BYTES 0
#endif
#ifdef CB_HAS_DECRYPT_KEY_SETUP
#define DECRYPT_KEY_SETUP CB(decrypt_key_setup)
#else
#define DECRYPT_KEY_SETUP CB(key_setup)
#endif

#ifdef __AVR__
#define GUARD_BYTES 2
#else
#define GUARD_BYTES 0
#endif

enum { MAX_BUFFERS = 16, GUARD = 0xa7 };

static uint32_t state = 1, digest = 2166136261u;
static int round_number;
static struct {
    uint8_t *memory;
    size_t size;
} buffers[MAX_BUFFERS];
static size_t buffer_count;

static uint16_t draw(uint16_t below)
{
    state = state * 1664525 + 1013904223;
    return (uint16_t)((state >> 16) * below >> 16);
}

static void *allocate(size_t size)
{
    uint8_t *memory = buffer_count < MAX_BUFFERS ? malloc(size + 2 * GUARD_BYTES) : NULL;
    REQUIRE("there is memory", memory);
    buffers[buffer_count].memory = memset(memory, GUARD, size + 2 * GUARD_BYTES);
    buffers[buffer_count++].size = size;
    return memory + GUARD_BYTES;
}

static void release_all(void)
{
    while (buffer_count) {
        uint8_t *memory = buffers[--buffer_count].memory;
        for (int i = 0; i < GUARD_BYTES; i++) {
            REQUIRE("nothing is written before a buffer", memory[i] == GUARD);
            REQUIRE("nothing is written after a buffer",
                    memory[GUARD_BYTES + buffers[buffer_count].size + i] == GUARD);
        }
        free(memory);
    }
}

static uint8_t *random_bytes(size_t length)
{
    size_t offset = 1 + draw(7);
    uint8_t *bytes = (uint8_t *)allocate(offset + length) + offset;
    for (size_t i = 0; i < length; i++)
        bytes[i] = (uint8_t)draw(256);
    return bytes;
}

/* Full of rubbish, which a setup must not rely on. */
static CB(ctx) * soiled(CB(ctx) * ctx)
{
    return memset(ctx, (int)draw(256), sizeof *ctx);
}

static CB(ctx) * new_context(void)
{
    return soiled(allocate(sizeof(CB(ctx))));
}

static void record(const uint8_t *bytes, size_t length)
{
    while (length--)
        digest = (digest ^ *bytes++) * 16777619;
}

#ifdef KIND_BLOCK

static void one_round(void)
{
    CB(ctx) *forward = new_context(), *backward = new_context();
    const uint8_t *key = random_bytes(CB_KEY_BYTES), *plain = random_bytes(CB_BLOCK_BYTES);
    uint8_t *cipher = random_bytes(CB_BLOCK_BYTES), *other = random_bytes(CB_BLOCK_BYTES);

    CB(key_setup)(forward, key);
    DECRYPT_KEY_SETUP(backward, key);
    CB(encrypt)(forward, cipher, plain);
    record(cipher, CB_BLOCK_BYTES);
    CB(decrypt)(backward, other, cipher);
    REQUIRE("decrypt inverts encrypt", !memcmp(other, plain, CB_BLOCK_BYTES));
    CB(encrypt)(forward, other, other);
    REQUIRE("encrypting in place gives the same", !memcmp(other, cipher, CB_BLOCK_BYTES));
    CB(decrypt)(backward, other, other);
    REQUIRE("decrypting in place gives the same", !memcmp(other, plain, CB_BLOCK_BYTES));
}

#else

/* Mostly short, since that is where the edges are; now and then past any cipher's inner block. */
static size_t random_length(void)
{
    size_t length = round_number < 3 ? (size_t)round_number : draw(200);
    if (round_number % 10 == 9)
        length = LONGEST - draw(LONGEST / 3);
    return length - length % UNIT;
}

/* The next piece of a split. It may be empty. */
static size_t piece(size_t left)
{
    size_t size = UNIT * draw(draw(2) ? 6 : 150 / UNIT);
    return size < left ? size : left;
}

#define IN_PIECES(length, call)                                                                              \
    for (size_t at = 0, size; at < (length); at += size) {                                                   \
        size = piece((length)-at);                                                                           \
        call;                                                                                                \
    }

#if defined(KIND_XOF)

static void one_round(void)
{
    CB(ctx) *ctx = new_context();
    size_t length = random_length(), output_length = draw(400);
    const uint8_t *message = random_bytes(length);
    uint8_t *whole = random_bytes(output_length), *split = random_bytes(output_length);

    CB(init)(ctx);
    CB(update)(ctx, message, length);
    CB(squeeze)(ctx, whole, output_length);
    record(whole, output_length);
    CB(init)(ctx);
    IN_PIECES(length, CB(update)(ctx, message + at, size));
    IN_PIECES(output_length, CB(squeeze)(ctx, split + at, size));
    REQUIRE("any split gives the same output", !memcmp(split, whole, output_length));
}

#elif defined(KIND_HASH) || defined(KIND_MAC)

static void one_round(void)
{
    CB(ctx) *ctx = new_context();
    size_t length = random_length();
    const uint8_t *message = random_bytes(length);
    uint8_t *whole = random_bytes(CB_TAG_BYTES), *split = random_bytes(CB_TAG_BYTES);
#ifdef KIND_MAC
    size_t key_length = ANY_KEY_LENGTH ? draw(200) : CB_KEY_BYTES;
    const uint8_t *key = random_bytes(key_length);
#define INIT() CB(init)(ctx, key, key_length)
#else
#define INIT() CB(init)(ctx)
#endif

    INIT();
    CB(update)(ctx, message, length);
    CB(final)(ctx, whole);
    record(whole, CB_TAG_BYTES);
    INIT();
    IN_PIECES(length, CB(update)(ctx, message + at, size));
    CB(final)(ctx, split);
    REQUIRE("any split gives the same digest", !memcmp(split, whole, CB_TAG_BYTES));
}

#else

static const uint8_t *key, *iv;
static size_t iv_length, length, aad_length;

static CB(ctx) * start(CB(ctx) * ctx, int backward, int keyed)
{
#ifdef KIND_AEAD
    (void)backward, (void)keyed;
#ifdef CB_TAKES_SIZES
    CB(init_sized)(ctx, key, iv, iv_length, CB_TAG_BYTES);
#else
    CB(init)(ctx, key, iv);
#endif
#ifdef CB_HAS_LENGTHS
    CB(lengths)(ctx, aad_length, length);
#endif
#else
    if (!keyed)
        (backward ? DECRYPT_KEY_SETUP : CB(key_setup))(ctx, key, iv_length);
#ifdef CB_IV_BYTES
    CB(iv_setup)(ctx, iv);
#endif
#endif
    return ctx;
}

#ifdef CB_TAG_BYTES
#define WITH_TAG(statement) statement
#else
#define WITH_TAG(statement)
#endif

static void one_round(void)
{
    static const size_t iv_lengths[] = {IV_LENGTHS};
    length = random_length();
    aad_length = 0;
    const uint8_t *plain = random_bytes(length);
    uint8_t *cipher = random_bytes(length), *other = random_bytes(length);
    WITH_TAG(aad_length = draw(2) ? draw(40) : 0);
    WITH_TAG(const uint8_t *aad = random_bytes(aad_length));
    WITH_TAG(uint8_t *tag = random_bytes(CB_TAG_BYTES));

    iv_length = iv_lengths[round_number % (sizeof iv_lengths / sizeof *iv_lengths)];
    key = random_bytes(CB_KEY_BYTES);
    iv = random_bytes(iv_length);

    CB(ctx) *ctx = start(new_context(), 0, 0);
    WITH_TAG(CB(aad)(ctx, aad, aad_length));
    CB(encrypt)(ctx, cipher, plain, length);
    record(cipher, length);
    WITH_TAG(CB(tag)(ctx, tag));
    WITH_TAG(record(tag, CB_TAG_BYTES));

    start(ctx, 0, !REKEYS);
    memcpy(other, plain, length);
    WITH_TAG(IN_PIECES(aad_length, CB(aad)(ctx, aad + at, size)));
    IN_PIECES(length, CB(encrypt)(ctx, other + at, other + at, size));
    REQUIRE("a second IV setup, in place and in any split, gives the same", !memcmp(other, cipher, length));
    WITH_TAG(REQUIRE("any split gives the same tag", CB(verify)(ctx, tag) == 0));

    ctx = start(new_context(), 1, 0);
    WITH_TAG(CB(aad)(ctx, aad, aad_length));
    IN_PIECES(length, CB(decrypt)(ctx, other + at, other + at, size));
    REQUIRE("decrypt, in place and in any split, inverts encrypt", !memcmp(other, plain, length));
    WITH_TAG(REQUIRE("the right tag is accepted", CB(verify)(ctx, tag) == 0));

    ctx = start(soiled(ctx), 1, 0);
    memset(other, 0, length);
    WITH_TAG(CB(aad)(ctx, aad, aad_length));
    CB(decrypt)(ctx, other, cipher, length);
    REQUIRE("decrypt inverts encrypt", !memcmp(other, plain, length));
    WITH_TAG(tag[round_number % CB_TAG_BYTES] ^= (uint8_t)(1 << draw(8)));
    WITH_TAG(REQUIRE("a forged tag is rejected", CB(verify)(ctx, tag) != 0));
}

#endif
#endif

int main(void)
{
#ifdef CB_HAS_TABLE_SETUP
    CB(table_setup)();
#endif
    for (round_number = 0; round_number < TEST_ROUNDS; round_number++) {
        one_round();
        release_all();
    }
    printf("%08lx\n", (unsigned long)digest);
    return 0;
}
