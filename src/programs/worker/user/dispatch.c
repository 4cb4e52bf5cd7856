// Method calls through a table, over objects of mixed classes, as C++ and Java make them.
#include "programs/worker/benchmark.h"

enum { OBJECTS = 64 };

typedef struct Shape Shape;

typedef struct {
    uint64_t (*area)(const Shape *shape);
} ShapeClass;

struct Shape {
    const ShapeClass *class;
    uint64_t width, height;
};

static uint64_t rectangle_area(const Shape *shape) {
    return shape->width * shape->height;
}

static uint64_t triangle_area(const Shape *shape) {
    return shape->width * shape->height / 2;
}

static uint64_t square_area(const Shape *shape) {
    return shape->width * shape->width;
}

static const ShapeClass classes[] = {{rectangle_area}, {triangle_area}, {square_area}};
static Shape shapes[OBJECTS];

static void set_up(long unused) {
    (void)unused;
    for (size_t i = 0; i < OBJECTS; i++)
        shapes[i] = (Shape){&classes[next_random() % (sizeof classes / sizeof *classes)], i, i + 1};
}

static void loop(uint64_t iterations) {
    uint64_t total = 0;
    while (iterations--) {
        for (size_t i = 0; i < OBJECTS; i++)
            total += shapes[i].class->area(&shapes[i]);
        OPAQUE(total);
    }
}

BENCHMARK(dispatch) = {.name = "user/dispatch",
                       .title = "64 virtual calls",
                       .version = 1,
                       .set_up = set_up,
                       .loop = loop};
