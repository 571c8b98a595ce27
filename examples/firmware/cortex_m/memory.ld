/* Fits both of QEMU's boards: microbit (Cortex-M0) and mps2-an385 (Cortex-M3). */
MEMORY {
    FLASH (rx) : ORIGIN = 0x00000000, LENGTH = 256K
    RAM (rw) : ORIGIN = 0x20000000, LENGTH = 16K
}
ENTRY(OnReset)

SECTIONS {
    .text : {
        KEEP(*(.vectors))
        *(.text* .rodata*)
        . = ALIGN(4);
        init_array_start = .;
        KEEP(*(SORT(.init_array.*) .init_array))
        init_array_end = .;
    } > FLASH

    .data : ALIGN(4) {
        data_start = .;
        *(.data*)
        . = ALIGN(4);
        data_end = .;
    } > RAM AT > FLASH
    data_in_flash = LOADADDR(.data);

    .bss (NOLOAD) : {
        *(.bss* COMMON)
        . = ALIGN(4);
        bss_end = .;
    } > RAM
    stack_top = ORIGIN(RAM) + LENGTH(RAM);

    /* Firmware neither exits nor unwinds. */
    /DISCARD/ : { *(.fini_array* .ARM.exidx*) }
}
