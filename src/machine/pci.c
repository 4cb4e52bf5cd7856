#include "machine/components.h"

#define PCI_FOLDER "/sys/bus/pci/devices"

char *devices_summary(const Texts *names) {
    g_autoptr(Map) counts = map_new(NULL);
    FOR_EACH (const char, name, names)
        map_add_to_count(counts, name, 1);
    GString *summary = g_string_new("");
    FOR_EACH_ENTRY (name, counts)
        if (map_count(counts, name->key) > 1)
            text_append_item(summary, " + ", "%d x %s", map_count(counts, name->key), name->key);
        else
            text_append_item(summary, " + ", "%s", name->key);
    return text_finish(summary);
}

static char *name_after(const char *from, const char *until, const char *key) {
    const char *found = memmem(from, (size_t)(until - from), key, strlen(key));
    return found ? g_strndup(found + strlen(key), strcspn(found + strlen(key), "\n")) : NULL;
}

// `excerpt` gathers the entries used, so that a capture need not hold the whole database.
static char *device_name(const char *database, long vendor, long device, GString *excerpt) {
    g_autofree char *vendor_key = g_strdup_printf("\n%04lx  ", vendor);
    g_autofree char *device_key = g_strdup_printf("\n\t%04lx  ", device);
    g_autofree char *vendor_name = NULL;
    g_autofree char *name = NULL;
    for (const char *at = database; !name && (at = strstr(at, vendor_key)); at++) {
        const char *end = at + 1;
        while (*(end = strchrnul(end, '\n')) && (end[1] == '\t' || end[1] == '#'))
            end++;
        g_free(vendor_name);
        vendor_name = name_after(at, end, vendor_key);
        name = name_after(at, end, device_key);
    }
    if (!vendor_name)
        return g_strdup_printf("PCI device %04lx:%04lx", vendor, device);
    if (!name)
        name = g_strdup_printf("device %04lx", device);
    g_string_append_printf(excerpt, "%s%s%s%s", vendor_key, vendor_name, device_key, name);
    return g_strdup_printf("%s %s", vendor_name, name);
}

void pci_describe(Sysroot *sysroot, TextMap *hardware) {
    static const char *const databases[] = {"/usr/share/misc/pci.ids", "/usr/share/hwdata/pci.ids"};
    static const struct {
        const char *key;
        long first_class, last_class;
        size_t most;
    } kinds[] = {{"Chipset", 0x0600, 0x0600, 1},
                 {"Graphics", 0x0300, 0x03ff, 64},
                 {"Audio", 0x0401, 0x0403, 64},
                 {"Network", 0x0200, 0x02ff, 1024}};

    g_auto(GStrv) devices = sysroot_list(sysroot, PCI_FOLDER);
    g_autoptr(GBytes) database = NULL;
    for (size_t i = 0; *devices && !database && i < G_N_ELEMENTS(databases); i++)
        database = sysroot_read_private(sysroot, databases[i]);
    g_autoptr(GString) excerpt = g_string_new("");
    g_autofree long *classes = g_new0(long, g_strv_length(devices) + 1);
    for (size_t i = 0; devices[i]; i++)
        classes[i] = sysroot_number(sysroot, PCI_FOLDER "/%s/class", devices[i]) >> 8;

    for (size_t kind = 0; kind < G_N_ELEMENTS(kinds); kind++) {
        g_autoptr(Texts) names = texts_new();
        for (size_t i = 0; devices[i] && names->len < kinds[kind].most; i++) {
            if (classes[i] < kinds[kind].first_class || classes[i] > kinds[kind].last_class)
                continue;
            g_autofree char *name =
                device_name(database ? g_bytes_get_data(database, NULL) : "",
                            sysroot_number(sysroot, PCI_FOLDER "/%s/vendor", devices[i]),
                            sysroot_number(sysroot, PCI_FOLDER "/%s/device", devices[i]), excerpt);
            texts_add(names, name);
        }
        text_map_take(hardware, kinds[kind].key, devices_summary(names));
    }
    sysroot_keep(sysroot, databases[0], excerpt->str, excerpt->len);
}
