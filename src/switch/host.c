#include "switch/site.h"

static Link *connect_locally(Site *site, const Config *boot, GError **error) {
    (void)site, (void)boot;
    return link_to_local_agent(error);
}

static void disconnect(Site *site, Link *link) {
    (void)site;
    link_close(link);
}

static void free_site(Site *site) {
    g_free(site);
}

Site *host_site_new(void) {
    Site *site = g_new(Site, 1);
    *site = (Site){
        .method = "host", .connect = connect_locally, .disconnect = disconnect, .free = free_site};
    return site;
}
