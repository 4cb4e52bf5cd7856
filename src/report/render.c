#include "report/render.h"

const Format formats[] = {
    {"terminal", NULL, false, render_terminal},
    {"json", ".json", true, render_json},
    {"csv", ".csv", false, render_csv},
    {NULL, NULL, false, NULL},
};
