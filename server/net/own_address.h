/* The address by which other machines reach this one. */
#pragma once

#include <netinet/in.h>

/* The IPv4 address of the interface that has the default route, and so not that of a container's
 * bridge. With no such route it is the first that is not loopback, and with no network, loopback.
 */
struct in_addr own_address(void);
