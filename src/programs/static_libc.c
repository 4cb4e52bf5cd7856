// A static program must load none of the host's modules: they belong to another C library, and can
// crash ours. Only static programs link this file.
#include <errno.h>
#include <iconv.h>
#include <langinfo.h>
#include <nss.h>

// GLib looks the user up when HOME is unset.
__attribute__((constructor)) static void read_users_from_files_only(void) {
    __nss_configure_lookup("passwd", "files");
}

// With the linker's --wrap=iconv_open, libxml2 keeps to the encodings that it knows by itself.
iconv_t __wrap_iconv_open(const char *to, const char *from);
iconv_t __wrap_iconv_open(const char *to, const char *from) {
    (void)to, (void)from;
    errno = EINVAL;
    return (iconv_t)-1;
}

// The host may lack the files of the locale C.UTF-8. GLib would then try to convert all output.
char *__real_nl_langinfo(nl_item item);
char *__wrap_nl_langinfo(nl_item item);
char *__wrap_nl_langinfo(nl_item item) {
    static char utf8[] = "UTF-8";
    return item == CODESET ? utf8 : __real_nl_langinfo(item);
}
