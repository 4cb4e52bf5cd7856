// Encrypts a file into another with RC4 and a CRC-32. The small buffer is the point: its system
// calls are what mitigations slow.
#include "programs/stand_in/stand_in.h"

#include <fcntl.h>
#include <zlib.h>

typedef struct {
    uint8_t order[256];
    uint8_t i, j;
} Cipher;

static void swap(Cipher *cipher) {
    uint8_t held = cipher->order[cipher->i];
    cipher->order[cipher->i] = cipher->order[cipher->j];
    cipher->order[cipher->j] = held;
}

static Cipher cipher_from(const char *key, int length) {
    Cipher cipher = {0};
    for (int i = 0; i < 256; i++)
        cipher.order[i] = (uint8_t)i;
    for (int i = 0; i < 256; i++) {
        cipher.i = (uint8_t)i;
        cipher.j = (uint8_t)(cipher.j + cipher.order[i] + key[i % length]);
        swap(&cipher);
    }
    cipher.i = cipher.j = 0;
    return cipher;
}

static uint8_t next_byte(Cipher *cipher) {
    cipher->j = (uint8_t)(cipher->j + cipher->order[++cipher->i]);
    swap(cipher);
    return cipher->order[(uint8_t)(cipher->order[cipher->i] + cipher->order[cipher->j])];
}

void bork(char **arguments) {
    int from = (int)check(open(arguments[0], O_RDONLY), arguments[0]);
    int to = (int)check(open(arguments[1], O_WRONLY | O_CREAT | O_TRUNC, 0600), arguments[1]);
    Cipher cipher = cipher_from("Key", 3);
    uLong sum = 0;
    uint8_t block[4096];
    for (long count; (count = check(read(from, block, sizeof block), "read")) > 0;) {
        sum = crc32(sum, block, (uInt)count);
        for (long i = 0; i < count; i++)
            block[i] ^= next_byte(&cipher);
        write_all(to, block, (size_t)count);
    }
    check(close(to), "close");
    printf("crc: %08lx\n", sum);
}
