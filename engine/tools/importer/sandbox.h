/* The importer runs other people's code on other people's files, and so is not trusted either. */
#pragma once

#include <stdbool.h>

/* Limits this process's time and memory. From then on it can compute, and use the descriptors that
 * it has: every other system call fails. Where the kernel has no seccomp, it still gets no new
 * descriptor, and so opens no file or socket. False on failure. */
bool sandbox_enter(void);
