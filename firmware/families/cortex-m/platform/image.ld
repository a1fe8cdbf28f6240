/* Variables and the harness's own stack lie at the top of RAM, and calls get the rest as their stack. One that
 * overflows runs off the start of RAM, and leaves the harness whole. No region has a length, so that any image
 * links, and we can say by how much it does not fit.
 */
cb_ram_start = 0x20000000;

SECTIONS
{
    /DISCARD/ : { *(.ARM.exidx* .ARM.extab* .eh_frame* .fini_array*) }

    . = cb_image_start;
    .vectors : { KEEP(*(.vectors)) }
    .text : ALIGN(4) { INPUT_SECTION_FLAGS(SHF_ALLOC & SHF_EXECINSTR & !SHF_WRITE) *(*) }
    .rodata : { INPUT_SECTION_FLAGS(SHF_ALLOC & !SHF_WRITE) *(*) }
    __data_load = ALIGN(4);

    __bss_end = cb_ram_start + cb_ram_bytes - SIZEOF(.stack);
    __bss_start = (__bss_end - SIZEOF(.bss)) & ~(MAX(ALIGNOF(.bss), 8) - 1);
    __data_start = (__bss_start - SIZEOF(.data)) & ~(MAX(ALIGNOF(.data), 8) - 1);

    .stack __bss_end (NOLOAD) : { *(.stack) }
    .bss __bss_start (NOLOAD) : { *(.bss .bss.* COMMON) }
    .data __data_start : AT(__data_load)
    {
        PROVIDE(__init_array_start = .);
        KEEP(*(SORT_BY_INIT_PRIORITY(.init_array.*) .init_array))
        PROVIDE(__init_array_end = .);
        INPUT_SECTION_FLAGS(SHF_ALLOC) *(*)
    }
    __data_end = __data_start + SIZEOF(.data);
}
