/* For round keys that XScale assembly loads two words at a time: its LDRD needs a multiple of 8. */
#ifndef CB_PAIRS_H
#define CB_PAIRS_H

#if defined(__GNUC__) && defined(__arm__) && defined(__ARM_ARCH_ISA_ARM)
#define CB_PAIR_ALIGNED __attribute__((aligned(8)))
#else
#define CB_PAIR_ALIGNED
#endif

#endif
