#include "image.h"

#include <elf.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "fault.h"

enum { MAX_SEGMENTS = 16, MAX_MEMORY = 64 << 20 };

static void read_at(FILE *file, uint64_t offset, void *data, size_t length)
{
    if (fseeko(file, (off_t)offset, SEEK_SET) != 0 || fread(data, 1, length, file) != length)
        give_up("the image is cut short");
}

static void check_header(const Elf32_Ehdr *header)
{
    if (memcmp(header->e_ident, ELFMAG, SELFMAG) != 0 || header->e_ident[EI_CLASS] != ELFCLASS32 ||
        header->e_ident[EI_DATA] != ELFDATA2LSB || header->e_machine != EM_ARM || header->e_type != ET_EXEC ||
        header->e_phentsize != sizeof(Elf32_Phdr))
        give_up("the image is not a little-endian ARM executable");
    if (header->e_phnum > MAX_SEGMENTS)
        give_up("the image has more than %d segments", MAX_SEGMENTS);
    if (header->e_entry % 4 != 0)
        give_up("the image starts in Thumb state, which is not supported");
}

static void load_segment(uc_engine *uc, FILE *file, const Elf32_Phdr *segment, image *loaded)
{
    uint64_t end = (uint64_t)segment->p_vaddr + segment->p_memsz;
    if (segment->p_filesz > segment->p_memsz || segment->p_vaddr < PAGE_BYTES || end > IMAGE_END)
        give_up("the image has a segment out of bounds");

    uint32_t lead = segment->p_vaddr % PAGE_BYTES;
    uint32_t start = segment->p_vaddr - lead;
    uint32_t size = (lead + segment->p_memsz + PAGE_BYTES - 1) / PAGE_BYTES * PAGE_BYTES;
    uint32_t *memory = allocate(size / 4, 4);
    read_at(file, segment->p_offset, (uint8_t *)memory + lead, segment->p_filesz);

    uint32_t protection = UC_PROT_READ | (segment->p_flags & PF_W ? UC_PROT_WRITE : 0);
    if (segment->p_flags & PF_X) {
        /* The cycle model remembers the cost of code, so code may not change. */
        if (loaded->code || (segment->p_flags & PF_W))
            give_up("the image must have one code segment, and that not writable");
        protection |= UC_PROT_EXEC;
        loaded->code = memory;
        loaded->code_start = start;
        loaded->code_words = size / 4;
    }
    if (uc_mem_map_ptr(uc, start, size, protection, memory) != UC_ERR_OK)
        give_up("the image has segments that share a page");
}

image image_load(uc_engine *uc, const char *path)
{
    FILE *file = fopen(path, "rb");
    if (!file)
        give_up("the image can't be opened: %m");

    Elf32_Ehdr header;
    read_at(file, 0, &header, sizeof header);
    check_header(&header);

    image loaded = {.entry = header.e_entry};
    uint64_t total = 0;
    for (unsigned i = 0; i < header.e_phnum; i++) {
        Elf32_Phdr segment;
        read_at(file, (uint64_t)header.e_phoff + i * sizeof segment, &segment, sizeof segment);
        if (segment.p_type != PT_LOAD || segment.p_memsz == 0)
            continue;
        total += segment.p_memsz;
        if (total > MAX_MEMORY)
            give_up("the image needs more than %d MB of memory", MAX_MEMORY >> 20);
        load_segment(uc, file, &segment, &loaded);
    }
    fclose(file);
    if (!loaded.code)
        give_up("the image has no code");
    return loaded;
}
