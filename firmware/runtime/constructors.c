/* ARM images have no C library to run the constructors of global objects. The linker puts this in between. */
#include <stdbool.h>

extern void (*const __init_array_start[])(void);
extern void (*const __init_array_end[])(void);

void __real_cb_serve(bool guard_broken);

void __wrap_cb_serve(bool guard_broken)
{
    // cppcheck-suppress comparePointers
    for (void (*const *constructor)(void) = __init_array_start; constructor < __init_array_end; constructor++)
        (*constructor)();
    __real_cb_serve(guard_broken);
}
