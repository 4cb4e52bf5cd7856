// Input for compressors, in place of a disk image: text, records, runs of zeros and noise.
#include "programs/stand_in/stand_in.h"

enum { BLOCK_BYTES = 64 * 1024, WORDS = 4096, LONGEST_WORD = 12 };

static char words[WORDS][LONGEST_WORD + 2];

static void invent_words(void) {
    for (int word = 0; word < WORDS; word++) {
        uint32_t length = 2 + next_random() % (LONGEST_WORD - 1);
        for (uint32_t i = 0; i < length; i++)
            words[word][i] = (char)('a' + next_random() % 26);
        words[word][length] = word % 9 == 0 ? '\n' : ' ';
    }
}

static void fill_with_text(unsigned char *block) {
    for (size_t at = 0; at + LONGEST_WORD + 1 < BLOCK_BYTES;) {
        // Some words are far commoner than others.
        uint32_t among = 2U << next_random() % 12;
        for (const char *letter = words[next_random() % among]; *letter; letter++)
            block[at++] = (unsigned char)*letter;
    }
}

void generate_data(char **arguments) {
    static unsigned char block[BLOCK_BYTES];
    invent_words();
    for (long blocks = (long)(positive(arguments[0]) * (1 << 20) / BLOCK_BYTES); blocks > 0;
         blocks--) {
        uint32_t kind = next_random() % 8;
        memset(block, 0, sizeof block);
        if (kind < 4)
            fill_with_text(block);
        for (size_t at = 0; kind >= 4 && kind < 7 && at < BLOCK_BYTES; at++)
            block[at] = (unsigned char)(kind == 6 || at % 16 < 2 ? next_random() : at >> at % 8);
        fwrite(block, 1, sizeof block, stdout);
    }
}
