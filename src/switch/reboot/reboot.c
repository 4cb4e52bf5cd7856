#include "switch/reboot/reboot.h"

#include "base/error.h"
#include "switch/cmdline.h"
#include "switch/expectation.h"
#include "switch/reboot/changes.h"
#include "switch/reboot/journey.h"

#include <linux/magic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/vfs.h>

enum { SHUTDOWN_SECONDS = 20 };

typedef struct {
    Site site;
    const Loader *loader;
    char *cmdline; // as the machine was booted when the run began
    char *kernel;
    char *folder;
} RebootSite;

bool reboot_check_lasting(const char *path, const char *what, GError **error) {
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    g_autofree char *parent = g_path_get_dirname(absolute);
    g_autofree char *real =
        realpath(g_file_test(absolute, G_FILE_TEST_EXISTS) ? absolute : parent, NULL);
    struct statfs system;
    bool in_memory = real && statfs(real, &system) == 0 &&
                     (system.f_type == TMPFS_MAGIC || system.f_type == RAMFS_MAGIC);
    return !(in_memory || text_is(real, "/tmp") || (real && g_str_has_prefix(real, "/tmp/"))) ||
           refuse(error, "%s (%s) would not outlast a reboot. Move it to a disk, outside /tmp.",
                  what, absolute);
}

double reboot_seconds(void) {
    g_autofree char *printed = NULL;
    program_run(ARGUMENTS("systemctl", "show", "--value", "-p", "FirmwareTimestampMonotonic", "-p",
                          "FinishTimestampMonotonic"),
                &printed, NULL);
    g_auto(GStrv) microseconds = text_words(printed);
    double seconds = SHUTDOWN_SECONDS;
    for (GStrv each = microseconds; *each; each++)
        seconds += g_ascii_strtod(*each, NULL) / 1e6;
    return seconds;
}

static Kernel *kernel_for(const RebootSite *self, const Config *config, GError **error) {
    return kernel_find(text_or(config->settings->kernel, self->kernel), self->folder, error);
}

// A panic must reset the machine, which then takes its default entry.
static char *line_for(const RebootSite *self, const Config *config, const char *token) {
    g_autofree char *wanted = cmdline_for(self->cmdline, config);
    g_autofree char *bare = cmdline_without(wanted, "panic " JOURNEY_TOKEN);
    g_autofree char *ours = g_strconcat("panic=10 ", token, NULL);
    return cmdline_add(bare, ours);
}

static char *new_token(void) {
    return g_strdup_printf(JOURNEY_TOKEN "=%08x", g_random_int());
}

static bool describe(Site *site, const Config *config, GString *lines, GError **error) {
    const RebootSite *self = (RebootSite *)site;
    g_autofree char *token = new_token();
    g_autofree char *line = line_for(self, config, token);
    if (strlen(line) > MAX_CMDLINE)
        return refuse(error, "config '%s': the kernel command line would be longer than %d bytes",
                      config->name, MAX_CMDLINE);
    g_autoptr(Kernel) kernel = kernel_for(self, config, error);
    g_autoptr(json_t) changes = json_array();
    if (!kernel || !self->loader->plan(kernel, line, changes, error))
        return false;
    changes_describe(changes, lines);
    g_string_append_printf(lines, "run systemctl %s\n", self->loader->verb);
    return true;
}

// Never true: the run goes on after the boot, or it cannot go on at all.
static bool ask_for_boot(const RebootSite *self, json_t *journey, const Config *config,
                         GError **error) {
    g_autofree char *token = new_token();
    g_autofree char *line = line_for(self, config, token);
    json_put_text(journey, "token", token);
    json_put_text(journey, "config", config->name);
    json_object_del(journey, "entered");
    g_autoptr(GError) cause = NULL;
    g_autoptr(Kernel) kernel = interrupt_check(error) ? kernel_for(self, config, &cause) : NULL;
    if (kernel && journey_arm(journey, kernel, line, &cause))
        return interrupt_check(error) &&
               fail_with(error, ERROR_REBOOTING, "rebooting into %s", config->name);
    return cause && refuse(error, "%s", cause->message);
}

static void forget_token(json_t *journey) {
    json_object_del(journey, "token");
    journey_save(journey, NULL);
}

static bool enter_boot(const RebootSite *self, json_t *journey, const Config *config,
                       GError **error) {
    g_autofree char *boot = journey_boot_id();
    const char *token = json_text_at(journey, "token");
    if (!token || !text_is(json_text_at(journey, "config"), config->name) ||
        text_is(json_text_at(journey, "left"), boot))
        return ask_for_boot(self, journey, config, error);
    g_autofree char *cmdline = cmdline_current();
    bool is_ours = text_has(cmdline, token);
    bool was_entered =
        json_text_at(journey, "entered") && !text_is(json_text_at(journey, "entered"), boot);
    if (is_ours && !was_entered) {
        json_put_text(journey, "entered", boot);
        return journey_save(journey, error);
    }
    forget_token(journey);
    if (is_ours)
        return refuse(error, "the one-shot entry was booted twice, so it sticks on this machine. "
                             "Use another --boot-method.");
    return fail(error, "%s",
                was_entered ? "the machine went down during the trials"
                            : "the machine came back on its default entry: the kernel panicked, or "
                              "the one-shot entry was ignored");
}

static Link *connect_after_boot(Site *site, const Config *config, double time_left,
                                GError **error) {
    (void)time_left;
    g_autoptr(json_t) journey = journey_load();
    if (!journey)
        return refuse_null(error, "the run by reboots was ended");
    return enter_boot((RebootSite *)site, journey, config, error) ? link_to_local_agent(error)
                                                                  : NULL;
}

static void disconnect(Site *site, Link *link) {
    (void)site;
    link_close(link);
    g_autoptr(json_t) journey = journey_load();
    if (journey)
        forget_token(journey);
}

static char *verify(Site *site, const Config *config, const State *state, Warnings *warnings) {
    (void)site, (void)warnings;
    return expectation_unmet(config, state);
}

static void free_site(Site *site) {
    RebootSite *self = (RebootSite *)site;
    g_free(self->cmdline);
    g_free(self->kernel);
    g_free(self->folder);
    g_free(self);
}

static MachineIdentity *identify(void) {
    MachineIdentity *identity = machine_identify(false);
    // It also stands for boots that failed, and those never told their id.
    g_clear_pointer(&identity->boot, g_free);
    return identity;
}

Site *reboot_site_new(const SiteRequest *request, GError **error) {
    if (!journey_is_possible(error))
        return NULL;
    g_autoptr(json_t) journey = journey_load();
    RebootSite *self = g_new(RebootSite, 1);
    *self = (RebootSite){
        .site = {.traits = {METHOD_REBOOT, .boots = true, .reboots_host = true},
                 .patience = site_patience(request->options),
                 .identity = identify(),
                 .connect = connect_after_boot,
                 .disconnect = disconnect,
                 .verify = verify,
                 .describe = describe,
                 .free = free_site},
        .loader = loader_choose(request->options->boot_method),
        .cmdline = journey ? g_strdup(json_text_at(journey, "cmdline")) : cmdline_current(),
        .kernel = g_strdup(request->options->kernel),
        .folder = g_strdup(request->folder),
    };
    g_autoptr(Site) site = &self->site;
    // By now the running kernel may be another config's.
    if (!self->kernel)
        self->kernel = g_strdup(json_text_at(journey, "release"));
    g_autoptr(GString) unused = g_string_new("");
    FOR_EACH (const Config, config, request->configs)
        if (!journey && !describe(site, config, unused, error))
            return NULL;
    return g_steal_pointer(&site);
}
