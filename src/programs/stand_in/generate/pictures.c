// Pictures and video in place of photographs. All in integers, so that every machine makes the same
// bytes.
#include "programs/stand_in/stand_in.h"

enum { WHITE = 4095 };

// Rises from 0 to WHITE and falls again.
static int wave(long position, long period) {
    return (int)(labs(position % period * 2 - period) * WHITE / period);
}

static int shade(long x, long y, long channel, long seed) {
    return (2 * wave(x + 37 * seed, 701 + 90 * channel) + wave(y + x / 3, 433 + 11 * seed) +
            wave(x * y / 97 + 50 * channel, 257)) /
           4;
}

static int with_grain(int value) {
    return value * 15 / 16 + (int)(next_random() % (WHITE / 32));
}

void generate_ppm(char **arguments) {
    long width = (long)positive(arguments[0]);
    long height = (long)positive(arguments[1]);
    long seed = (long)positive(arguments[2]);
    printf("P6\n%ld %ld\n255\n", width, height);
    for (long at = 0; at < width * height; at++)
        for (long channel = 0; channel < 3; channel++)
            putchar_unlocked(with_grain(shade(at % width, at / width, channel, seed)) >> 4);
}

// Smooth and moving: noise would make the encoder many times slower than real video does.
void generate_y4m(char **arguments) {
    long width = (long)positive(arguments[0]) & ~1L;
    long height = (long)positive(arguments[1]) & ~1L;
    long frames = (long)positive(arguments[2]);
    printf("YUV4MPEG2 W%ld H%ld F120:1 Ip A1:1 C420jpeg\n", width, height);
    for (long frame = 0; frame < frames; frame++) {
        puts("FRAME");
        for (long plane = 0; plane < 3; plane++)
            for (long step = plane > 0 ? 2 : 1, y = 0; y < height; y += step)
                for (long x = 0; x < width; x += step)
                    putchar_unlocked(shade(x + 2 * frame, y + frame, plane, 1) >> 4);
    }
}

static void put_little_endian(long value, int bytes) {
    for (int i = 0; i < bytes; i++)
        putchar_unlocked((int)(value >> 8 * i & 0xff));
}

// A TIFF with a camera's raw Bayer pattern. Values longer than four bytes follow the tags.
void generate_dng(char **arguments) {
    enum { BYTE = 1, ASCII, SHORT, LONG, RATIONAL, SIGNED_RATIONAL = 10 };
    enum { TAGS = 19, NAME = 8 + 2 + TAGS * 12 + 4, MATRIX = NAME + 8, NEUTRAL = MATRIX + 72 };
    enum { PIXELS = NEUTRAL + 24 };
    long width = (long)positive(arguments[0]);
    long height = (long)positive(arguments[1]);
    long seed = (long)positive(arguments[2]);
    // clang-format off
    const long tags[TAGS][4] = {
        {254, LONG, 1, 0},              // the main image
        {256, LONG, 1, width},
        {257, LONG, 1, height},
        {258, SHORT, 1, 16},            // bits a sample
        {259, SHORT, 1, 1},             // uncompressed
        {262, SHORT, 1, 32803},         // behind a colour filter array
        {271, ASCII, 8, NAME},          // the camera's make
        {272, ASCII, 8, NAME},          // and model
        {273, LONG, 1, PIXELS},
        {277, SHORT, 1, 1},             // samples a pixel
        {278, LONG, 1, height},         // rows a strip
        {279, LONG, 1, width * height * 2},
        {33421, SHORT, 2, 0x00020002},  // the filter repeats every 2 by 2
        {33422, BYTE, 4, 0x02010100},   // as red, green, green, blue
        {50706, BYTE, 4, 0x00000401},   // DNG 1.4
        {50708, ASCII, 8, NAME},
        {50717, LONG, 1, WHITE},
        {50721, SIGNED_RATIONAL, 9, MATRIX},
        {50728, RATIONAL, 3, NEUTRAL},
    };
    // clang-format on
    static const long thousandths[] = {700, -100, -50, -400, 1200, 200,
                                       -80, 200,  600, 900,  1000, 800};
    fwrite("II*\0\10\0\0\0", 1, 8, stdout);
    put_little_endian(TAGS, 2);
    for (int tag = 0; tag < TAGS; tag++)
        for (int field = 0; field < 4; field++)
            put_little_endian(tags[tag][field], field < 2 ? 2 : 4);
    put_little_endian(0, 4);
    fwrite("Standin", 1, 8, stdout);
    for (size_t i = 0; i < sizeof thousandths / sizeof *thousandths; i++) {
        put_little_endian(thousandths[i], 4);
        put_little_endian(1000, 4);
    }
    for (long at = 0; at < width * height; at++) {
        long x = at % width;
        long y = at / width;
        put_little_endian(with_grain(shade(x, y, x % 2 + y % 2, seed)), 2);
    }
}
