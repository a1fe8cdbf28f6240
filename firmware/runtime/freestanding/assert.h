/* A failed assertion is a crash. */
#undef assert
#ifdef NDEBUG
#define assert(claim) ((void)0)
#else
#define assert(claim) ((claim) ? (void)0 : __builtin_trap())
#endif

#ifndef __cplusplus
#define static_assert _Static_assert
#endif
