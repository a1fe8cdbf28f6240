/* A fault, which the platform reports. */
#include "../assembly.inc"

function abort
    udf #0
