/* simavr 1.6 has a reader too, but it loses parts of a file that has several. */
#include "hex.h"

#include <err.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "probe.h"

enum { DATA = 0, END = 1, SEGMENT = 2, UPPER_ADDRESS = 4 };
enum { HEAD_BYTES = 4, MAX_BYTES = HEAD_BYTES + 255 + 1 };

static void refuse(const char *reason)
{
    probe_fault("%s", reason);
    exit(1);
}

static bool decode(const char *line, uint8_t record[MAX_BYTES])
{
    size_t length = strspn(line + 1, "0123456789abcdefABCDEF") / 2;
    if (line[0] != ':' || length <= HEAD_BYTES || length > MAX_BYTES)
        return false;
    uint8_t sum = 0;
    for (size_t i = 0; i < length; i++) {
        sscanf(line + 1 + 2 * i, "%2hhx", &record[i]);
        sum += record[i];
    }
    return sum == 0 && length == HEAD_BYTES + record[0] + 1u;
}

void hex_load(const char *path, uint8_t *memory, uint32_t start, uint32_t size)
{
    FILE *file = fopen(path, "r");
    if (!file)
        err(1, "%s", path);

    char line[2 * MAX_BYTES + 8];
    uint8_t record[MAX_BYTES] = {0};
    const uint8_t *data = record + HEAD_BYTES;
    uint64_t base = 0;
    do {
        if (!fgets(line, sizeof line, file) || !decode(line, record))
            refuse("the image is not a valid Intel HEX file");
        uint64_t address = (uint32_t)(base + (uint64_t)(record[1] << 8 | record[2]) - start);
        if (record[3] == DATA && address + record[0] > size)
            refuse("the image is larger than the chip's flash");
        if (record[3] == DATA)
            memcpy(memory + address, data, record[0]);
        else if (record[3] == SEGMENT || record[3] == UPPER_ADDRESS)
            base = (uint64_t)(data[0] << 8 | data[1]) << (record[3] == SEGMENT ? 4 : 16);
    } while (record[3] != END);
    fclose(file);
}
