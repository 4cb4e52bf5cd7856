// The outpost: the scheduler, for a machine that has nothing of ours installed.
//   mitibench-outpost                      takes one order on its input, and answers in JSON lines
//   mitibench-outpost --journal PATH       takes PATH.job, and goes on with the journal PATH.jsonl
//   mitibench-outpost resume --after-boot  is run by the unit of a run by reboots
#include "programs/outpost/orders.h"
#include "programs/outpost/reboots.h"

#include <gsl/gsl_errno.h>

int main(int argc, char **argv) {
    gsl_set_error_handler_off();
    interrupts_catch();
    g_autoptr(GError) error = NULL;
    if (argc == 3 && text_is(argv[1], "--journal"))
        orders_serve_journal(argv[2], &error);
    else if (argc == 3 && text_is(argv[2], "--after-boot"))
        reboots_watch_controller(&error);
    else
        orders_serve_controller(&error);
    if (error)
        g_printerr("%s\n", error->message);
    return error ? EXIT_FAILURE : EXIT_SUCCESS;
}
