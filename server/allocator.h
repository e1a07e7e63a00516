/* The daemon's malloc and free, which keep it and its libraries to the budget. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Half of the machine's memory, or three quarters of the cgroup's if that is less. */
size_t allocator_default_budget(void);

/* Before any thread starts. */
void allocator_start(size_t budget);

/* Gives freed memory back to the system, if enough has piled up. For one thread, now and then. */
void allocator_trim(bool is_idle);
