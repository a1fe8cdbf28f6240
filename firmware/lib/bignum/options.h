/* The bignum library's compile-time options and their defaults. Assembly includes this file too.
 *
 * Back end; define one as 1:
 *   CB_BN_BACKEND_PLAIN     C with no type wider than a limb
 *   CB_BN_BACKEND_WIDE      C with a double-width type (the default)
 *   CB_BN_BACKEND_ASSEMBLY  inner loops for AVR, ARMv5, Cortex-M or x86-64
 *   CB_BN_BACKEND_UNROLLED  AVR only: the same, with unrolled Karatsuba and Montgomery reduction
 * CB_BN_LIMB_BITS           8, 16, 32 or 64, for the C back ends. The default suits the target.
 * CB_BN_KARATSUBA           levels of Karatsuba in a product, 0 to 6
 * CB_BN_KARATSUBA_SQUARE    the same in a square
 * Reduction; define one as 1:
 *   CB_BN_REDUCTION_CLASSICAL, CB_BN_REDUCTION_MONTGOMERY (the default), CB_BN_REDUCTION_L1,
 *   CB_BN_REDUCTION_L2
 * CB_BN_FOLDS               L2's folds before it goes on as L1, 1 to 3
 */
#ifndef CB_BIGNUM_OPTIONS_H
#define CB_BIGNUM_OPTIONS_H

#if !defined(CB_BN_BACKEND_PLAIN) && !defined(CB_BN_BACKEND_WIDE) && !defined(CB_BN_BACKEND_ASSEMBLY) &&     \
    !defined(CB_BN_BACKEND_UNROLLED)
#define CB_BN_BACKEND_WIDE 1
#endif

#if defined(CB_BN_BACKEND_ASSEMBLY) || defined(CB_BN_BACKEND_UNROLLED)
#if defined(__AVR_HAVE_MUL__) && defined(__AVR_HAVE_JMP_CALL__)
#define CB_BN_AVR 1
#define CB_BN_NATIVE_BITS 8
#elif defined(CB_BN_BACKEND_UNROLLED)
#error "The unrolled back end is for an AVR with MUL"
#elif defined(__ARM_ARCH_PROFILE) && __ARM_ARCH_PROFILE == 'M' && defined(__ELF__)
#define CB_BN_THUMB 1
#define CB_BN_NATIVE_BITS 32
#elif defined(__ARM_ARCH_ISA_ARM) && !defined(__thumb__) && __ARM_ARCH >= 5 && defined(__ELF__)
#define CB_BN_ARM 1
#define CB_BN_NATIVE_BITS 32
#elif defined(__x86_64__) && defined(__LP64__) && defined(__ELF__)
#define CB_BN_X86_64 1
#define CB_BN_NATIVE_BITS 64
#endif /* Any other processor gets the double-width C. */
#endif

#if defined(CB_BN_NATIVE_BITS)
#if defined(CB_BN_LIMB_BITS) && CB_BN_LIMB_BITS != CB_BN_NATIVE_BITS
#error "An assembly back end has its processor's limb width"
#endif
#undef CB_BN_LIMB_BITS
#define CB_BN_LIMB_BITS CB_BN_NATIVE_BITS
#elif defined(CB_BN_LIMB_BITS)
#elif defined(__AVR__)
#define CB_BN_LIMB_BITS 16
#elif defined(__SIZEOF_INT128__)
#define CB_BN_LIMB_BITS 64
#else
#define CB_BN_LIMB_BITS 32
#endif

/* How many rows of a product the assembly's inner loop adds at once. */
#if defined(CB_BN_AVR)
#define CB_BN_STRIP 8
#elif defined(CB_BN_NATIVE_BITS) && (!defined(CB_BN_THUMB) || defined(__ARM_FEATURE_DSP))
#define CB_BN_STRIP 4
#else
#define CB_BN_STRIP 1
#endif

#ifndef CB_BN_KARATSUBA
#define CB_BN_KARATSUBA 0
#endif
#ifndef CB_BN_KARATSUBA_SQUARE
#define CB_BN_KARATSUBA_SQUARE 0
#endif

#if !defined(CB_BN_REDUCTION_CLASSICAL) && !defined(CB_BN_REDUCTION_MONTGOMERY) &&                           \
    !defined(CB_BN_REDUCTION_L1) && !defined(CB_BN_REDUCTION_L2)
#define CB_BN_REDUCTION_MONTGOMERY 1
#endif

#ifndef CB_BN_FOLDS
#define CB_BN_FOLDS 1
#endif
#if CB_BN_FOLDS < 1 || CB_BN_FOLDS > 3
#error "CB_BN_FOLDS is 1, 2 or 3"
#endif

#endif
