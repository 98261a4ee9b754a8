#include "own_address.h"

#include <limits.h>
#include <net/if.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <uv.h>

/* Leaves `name` alone if there is none. Of several, the kernel takes the lowest metric. */
static void find_default_interface(char name[IF_NAMESIZE]) {
    FILE *routes = fopen("/proc/net/route", "re");
    if (!routes)
        return;
    unsigned long lowest = ULONG_MAX;
    char line[BUFSIZ], interface[IF_NAMESIZE], metric[sizeof "-2147483648"],
        mask[sizeof "FFFFFFFF"];
    while (fgets(line, sizeof line, routes)) {
        if (sscanf(line, "%15s %*s %*s %*s %*s %*s %11s %8s", interface, metric, mask) == 3 &&
            strcmp(mask, "00000000") == 0 && strtoul(metric, NULL, 10) < lowest) {
            lowest = strtoul(metric, NULL, 10);
            memcpy(name, interface, IF_NAMESIZE);
        }
    }
    fclose(routes);
}

struct in_addr own_address(void) {
    struct in_addr best = {htonl(INADDR_LOOPBACK)};
    uv_interface_address_t *interfaces;
    int count;
    if (uv_interface_addresses(&interfaces, &count) < 0)
        return best;
    char preferred[IF_NAMESIZE] = "";
    find_default_interface(preferred);
    bool found = false;
    for (const uv_interface_address_t *each = interfaces; each < interfaces + count; each++) {
        if (each->is_internal || each->address.address4.sin_family != AF_INET)
            continue;
        bool is_preferred = strcmp(each->name, preferred) == 0;
        if (is_preferred || !found)
            best = each->address.address4.sin_addr;
        found = true;
        if (is_preferred)
            break;
    }
    uv_free_interface_addresses(interfaces, count);
    return best;
}
