/* SHA-1's compression function for the XScale and the Cortex-M4, unrolled. No rotation is an instruction of
 * its own: c, d and e still lack their rotation by 30, and word t of the schedule is kept rotated right by
 * t / 16. The schedule is a ring of 16 words on the stack, and grows by pairs, one pair ahead of the rounds.
 *
 * Registers
 *   r0-r5  three pairs of schedule words     r6-r10  a to e     r11  the constant     r12, lr  scratch
 *
 * Cycles of a round on the XScale
 *   Parity 6, Ch 7 or Maj 8, and 5 for each of the 64 further schedule words. A block takes about 1,000.
 */
#include "common/arm_words.inc"

#if CB_SHIFTED_OPERANDS

#define K r11
#define F r12
#define STATE 64
#define SLOT(t) [sp, #4 * ((t) & 15)]

.macro one_round t, w, a, b, c, d, e
    .if \t == 0
        set_word K, 0x5a827999
    .elseif \t == 20
        set_word K, 0x6ed9eba1
    .elseif \t == 40
        set_word K, 0x8f1bbcdc
    .elseif \t == 60
        set_word K, 0xca62c1d6
    .endif
    eor F, \c, \d
    add \e, K, \e, ror #2
    rotated add, \e, \e, \w, (-(\t / 16))
    .if \t < 20
        and F, \b, F, ror #2
        eor F, F, \d, ror #2
    .elseif \t / 20 == 2 /* Maj is the sum of c & d and b & (c ^ d), which share no bit. */
        and lr, \c, \d
        and F, \b, F, ror #2
        add \e, \e, lr, ror #2
    .else
        eor F, \b, F, ror #2
    .endif
    add \e, \e, \a, ror #27
    add \e, \e, F
.endm

/* XORs word t - back into the sum that becomes word t (FIPS 180-4, 6.1.2). */
.macro add_tap sum, word, t, back
    rotated eor, \sum, \sum, \word, (\t / 16 - 1 - (\t - \back) / 16)
.endm

/* The rounds from .Lt on. The pair w has their words. With u = .Lt + 2, the pair n has words u - 16 and
 * u - 15, the first with its tap u - 3, and becomes words u and u + 1. The pair s is spare.
 */
.macro rounds a, b, c, d, e, w0, w1, n0, n1, s0, s1
    .set .Lu, .Lt + 2
    .set .Lexpands, .Lu >= 16 && .Lu < 80
    .if .Lexpands
        ldrd \s0, \s1, SLOT(.Lu - 8)
        add_tap \n1, \w0, (.Lu + 1), 3
    .elseif .Lu < 16
        ldrd \n0, \n1, SLOT(.Lu)
    .endif
    one_round .Lt, \w0, \a, \b, \c, \d, \e
    .if .Lexpands
        add_tap \n0, \s0, .Lu, 8
        add_tap \n1, \s1, (.Lu + 1), 8
    .endif
    .if .Lu >= 14 && .Lu < 80
        ldrd \s0, \s1, SLOT(.Lu - 14)
    .endif
    one_round (.Lt + 1), \w1, \e, \a, \b, \c, \d
    .if .Lexpands
        add_tap \n0, \s0, .Lu, 14
        add_tap \n1, \s1, (.Lu + 1), 14
        .if .Lu + 8 < 80
            strd \n0, \n1, SLOT(.Lu)
        .endif
    .endif
    .if .Lu >= 14 && .Lu + 2 < 80
        add_tap \s0, \w1, (.Lu + 2), 3
    .endif
    .set .Lt, .Lu
    .if .Lt < 80
        rounds \d, \e, \a, \b, \c, \n0, \n1, \s0, \s1, \w0, \w1
    .endif
.endm

function cb_sha_1_compress
    push {r0, r4-r11, lr}
    sub sp, sp, #STATE
    copy_big_endian 64, 4
    load_words r0, 0, r6, r7, r8, r9, r10
    ldrd r0, r1, SLOT(0)
    .irp word, r8, r9, r10
        ror \word, \word, #30
    .endr
    .set .Lt, 0
    rounds r6, r7, r8, r9, r10, r0, r1, r2, r3, r4, r5

    ldr r5, [sp, #STATE]
    add sp, sp, #STATE + 4
    load_words r5, 0, r0, r1, r2, r3, r4
    add r0, r0, r6
    add r1, r1, r7
    add r2, r2, r8, ror #2
    add r3, r3, r9, ror #2
    add r4, r4, r10, ror #2
    store_words r5, 0, r0, r1, r2, r3, r4
    pop {r4-r11, pc}

#endif
