// A static program must load none of the host's modules: they belong to another C library, and can
// crash ours. Only static programs link this file.
#include <errno.h>
#include <iconv.h>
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
