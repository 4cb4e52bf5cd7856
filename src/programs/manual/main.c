// Writes the manual pages and completions into a folder, from the tables that also give --help.
#include "programs/cli/help.h"
#include "programs/manual/manual.h"

// Leaves the text empty for the next file.
static bool save(const char *folder, const char *name, GString *text, GError **error) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autofree char *parent = g_path_get_dirname(path);
    g_mkdir_with_parents(parent, 0777);
    bool saved = file_write_output(path, text->str, text->len, error);
    g_string_truncate(text, 0);
    return saved;
}

static bool save_all(const char *folder, GError **error) {
    static const struct {
        const char *name;
        void (*write)(GString *out);
    } files[] = {{"man1/mitibench.1", page_of_program},
                 {"mitibench.bash", completions_for_bash},
                 {"_mitibench", completions_for_zsh},
                 {"mitibench.fish", completions_for_fish}};
    g_autoptr(GString) text = g_string_new("");
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        files[i].write(text);
        if (!save(folder, files[i].name, text, error))
            return false;
    }
    for (const Command *const *command = commands; *command; command++) {
        g_autofree char *name = g_strdup_printf("man1/mitibench-%s.1", (*command)->name);
        page_of_command(*command, text);
        if (!save(folder, name, text, error))
            return false;
    }
    return true;
}

int main(int argc, char **argv) {
    g_autoptr(GError) error = NULL;
    if (argc == 2 && save_all(argv[1], &error))
        return EXIT_SUCCESS;
    g_printerr("%s\n", error ? error->message : "Usage: write-manual FOLDER");
    return EXIT_FAILURE;
}
