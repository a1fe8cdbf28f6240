/* libgcc calls raise(SIGFPE) on a division by zero, and names abort. Neither returns here. */
#include "../assembly.inc"

function abort
    mov r0, #6 /* SIGABRT */
    b raise

function raise
    mov r1, r0
    system_call 20 /* getpid */
    system_call 37 /* kill */
    add r0, r1, #128
    system_call 1 /* exit */
