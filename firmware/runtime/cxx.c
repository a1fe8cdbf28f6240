/* What a C++ compiler expects of its library, for code that throws nothing. */

__attribute__((weak)) void __cxa_pure_virtual(void)
{
    for (;;) {
    }
}

/* operator delete, which every virtual destructor names. Code that allocates has the heap's. */
__attribute__((weak)) void _ZdlPv(void *object)
{
    (void)object;
}

#ifdef __arm__
/* An image never exits. */
__attribute__((weak)) int atexit(void (*destructor)(void))
{
    (void)destructor;
    return 0;
}
#endif
