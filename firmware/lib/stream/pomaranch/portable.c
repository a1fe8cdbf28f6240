/* Pomaranch, version 1, with no branch on the jump bits. A register's 14 cells lie in a 16-bit word that
 * is never masked, because the IV setup's zero test sees all 16 bits.
 */
#include "pomaranch.h"

#include "common/masks.h"
#include "common/word32.h"
#include "tables.h"

#define SECTIONS 9
#define BOX_CELLS 0x7de
#define STAY 0x15c5 /* the cells that feed back to themselves, unless the register jumps */

/* 0xff or 0: the bit that a section passes on. */
CB_INLINE uint8_t key_map(const cb_pomaranch_section *section, uint16_t cells)
{
    uint8_t boxed = cb_rom8(&box[(cells ^ section->box_key) & BOX_CELLS]);

    boxed ^= section->bool_key;
    CB_KEEP_APART(boxed);
    return cb_rom8(&bool_masks[boxed]);
}

/* The lowest bit of `input` joins the feedback. */
CB_INLINE uint16_t move(uint16_t cells, uint16_t looping, uint8_t input)
{
    uint8_t feedback = (uint8_t)(cells >> 8) ^ (uint8_t)cells;

    CB_KEEP_APART(feedback);
    feedback = (feedback >> 5 ^ input) & 1;
    CB_KEEP_APART(feedback);
    looping &= cells;
    CB_KEEP_APART(looping);
    return (uint16_t)(cells << 1 | feedback) ^ looping;
}

static void mixing_step(cb_pomaranch_section *section)
{
    uint8_t input = (uint8_t)section[SECTIONS - 1].cells;

    for (uint8_t count = SECTIONS - 1; count; count--, section++) {
        const uint16_t cells = section->cells;
        section->cells = move(cells, STAY, input);
        input = key_map(section, cells);
    }
    section->cells = move(section->cells, STAY, input);
}

#if CB_WORD32

/* Eight running steps. The first gives the highest bit. A jump flips all of `looping`. That spoils bits 14
 * and 15, which no longer matter.
 */
CB_NOINLINE uint8_t next_byte(cb_pomaranch_section *sections)
{
    uint32_t byte = 0;

    for (unsigned count = 8; count; count--) {
        uint32_t looping = STAY, output = 0;

        CB_OPAQUE(sections); /* There are too few registers to carry the sections from step to step. */
        CB_UNROLLED
        for (unsigned i = 0; i < SECTIONS; i++) {
            const uint32_t cells = sections[i].cells;

            output ^= cells;
            sections[i].cells = (uint16_t)((cells & looping) ^ cells << 1 ^ ((cells ^ cells << 8) >> 13 & 1));
            if (i < SECTIONS - 1)
                looping ^= (uint32_t)(int8_t)key_map(&sections[i], (uint16_t)cells);
        }
        byte = byte << 1 | (output >> 12 & 1);
    }
    return (uint8_t)byte;
}

#else

/* Both bytes of `*looping` are flipped by a jump. That spoils bits 14 and 15, which no longer matter. */
CB_INLINE void run_section(cb_pomaranch_section *section, uint16_t *looping, uint8_t *output, int last)
{
    const uint16_t cells = section->cells;

    *output ^= (uint8_t)(cells >> 8);
    CB_KEEP_APART(*output);
    section->cells = move(cells, *looping, 0);
    if (!last) {
        const uint8_t jump = key_map(section, cells);
        const union {
            uint8_t byte[2];
            uint16_t word;
        } both = {{jump, jump}};
        *looping ^= both.word;
    }
}

/* Eight running steps. The first gives the highest bit. */
CB_NOINLINE uint8_t next_byte(cb_pomaranch_section *sections)
{
    uint8_t byte = 0;

    for (uint8_t count = 8; count; count--) {
        uint16_t looping = STAY;
        uint8_t output = 0;

        CB_KEEP_APART(sections);
        run_section(sections + 0, &looping, &output, 0);
        run_section(sections + 1, &looping, &output, 0);
        run_section(sections + 2, &looping, &output, 0);
        run_section(sections + 3, &looping, &output, 0);
        run_section(sections + 4, &looping, &output, 0);
        run_section(sections + 5, &looping, &output, 0);
        run_section(sections + 6, &looping, &output, 0);
        run_section(sections + 7, &looping, &output, 0);
        run_section(sections + 8, &looping, &output, 1);
        byte = (uint8_t)(byte << 1 | (output >> (12 - 8) & 1));
    }
    return byte;
}

#endif

/* The mixing steps depend on the key alone, so they are done here and not for every IV. */
void cb_pomaranch_key_setup(cb_pomaranch_ctx *ctx, const uint8_t key[16], size_t iv_length)
{
    for (uint8_t i = 0; i < SECTIONS; i++)
        ctx->sections[i].cells = cb_rom16(&start[i]);
    for (uint8_t i = 0; i < SECTIONS - 1; i++, key += 2) {
        const unsigned word = cb_load16_le(key);
        ctx->sections[i].box_key = (uint16_t)((word & 0x00f) << 1 | (word & 0x1f0) << 2);
        ctx->sections[i].bool_key = key[1] >> 1;
    }
    for (uint8_t i = 0; i < 128; i++)
        mixing_step(ctx->sections);
    for (uint8_t i = 0; i < SECTIONS; i++)
        ctx->keyed[i] = ctx->sections[i].cells;
    ctx->iv_length = (uint8_t)iv_length;
}

void cb_pomaranch_iv_setup(cb_pomaranch_ctx *ctx, const uint8_t *iv)
{
    uint8_t next = 0, byte = 0, unread = 0;

    for (uint8_t i = 0; i < SECTIONS; i++) {
        uint16_t cells = 0;

        for (uint8_t count = 14; count; count--, unread--) {
            if (!unread) {
                byte = iv[next];
                unread = 8;
                if (++next == ctx->iv_length)
                    next = 0;
            }
            cells = (uint16_t)(cells << 1 | byte >> 7);
            byte = (uint8_t)(byte << 1);
        }
        cells ^= ctx->keyed[i];
        ctx->sections[i].cells = cells | !cells;
    }
    for (uint8_t i = 0; i < 128 / 8; i++)
        next_byte(ctx->sections);
}

void cb_pomaranch_encrypt(cb_pomaranch_ctx *ctx, uint8_t *out, const uint8_t *in, size_t length)
{
    while (length--)
        *out++ = *in++ ^ next_byte(ctx->sections);
}
