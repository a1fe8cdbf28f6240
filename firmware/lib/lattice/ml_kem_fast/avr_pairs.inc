/* An operation on pairs of registers, given by their numbers, with its instruction for each byte. */
.macro on_pair low, high, first, second
    \low \first, \second
    \high \first + 1, \second + 1
.endm
