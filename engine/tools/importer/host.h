/* What main.c needs of the host, beyond importer.h. */
#pragma once

#include "engine/input/protocol.h"

/* The socket is the standard input. If the host has gone, the importer exits. */
void host_send(MessageType type, Bytes body);
MessageType host_receive(Buffer *body);

/* Sends the warning that leave_out has been adding to, and then MESSAGE_DONE. */
void host_finish_job(const char *library);
