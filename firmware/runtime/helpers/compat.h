/* What PQClean's code expects of a compiler. */
#ifndef CB_COMPAT_H
#define CB_COMPAT_H

#define PQCLEAN_VLA(type, name, length) type name[length]

/* It hides a value from the optimiser, which might else turn a mask into a branch. */
#define PQCLEAN_PREVENT_BRANCH_HACK(value) __asm__("" : "+r"(value));

#endif
