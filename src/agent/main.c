// The agent: reads the state and runs trials wherever it is started, for mitibench to record.
#include "agent/serve.h"
#include "base/lines.h"

#include <stdlib.h>
#include <unistd.h>

int main(void) {
    g_autoptr(GError) error = NULL;
    if (serve(&error))
        return EXIT_SUCCESS;
    g_autoptr(json_t) reply =
        json_pack("{so}", "error", json_from_text(error ? error->message : "failed"));
    line_write(STDOUT_FILENO, reply, NULL);
    return EXIT_FAILURE;
}
