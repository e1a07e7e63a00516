#include "clients/cli/git/git.h"

#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST_WORDS = 64 };

/* Returns 0, or why it could not start. */
static int start(const char *folder, const char *const *words, int output, int complaints,
                 pid_t *id) {
    const char *all[MOST_WORDS] = {"git", "--no-pager", "--no-optional-locks", "-C", folder};
    for (size_t count = 5; *words && count < MOST_WORDS - 1;)
        all[count++] = *words++;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, complaints, STDERR_FILENO);
    const int fault = posix_spawnp(id, "git", &actions, NULL, (char *const *)all, environ);
    posix_spawn_file_actions_destroy(&actions);
    return fault;
}

bool git_run(const char *folder, const char *const *words, size_t most, Buffer *out, Error *error) {
    int ends[2], status = -1;
    pid_t id;
    if (pipe2(ends, O_CLOEXEC) != 0)
        return error_no_memory(error);
    const int complaints = memfd_create("git", MFD_CLOEXEC),
              fault = start(folder, words, ends[1], complaints, &id);
    close(ends[1]);
    char block[1 << 16] = "";
    for (ssize_t size; out->size < most && (size = read(ends[0], block, sizeof block)) > 0;)
        buffer_append(out, block, (size_t)size);
    close(ends[0]);
    if (!fault)
        waitpid(id, &status, 0);
    const ssize_t said = pread(complaints, block, 300, 0);
    block[said > 0 ? said : 0] = 0;
    close(complaints);
    return ((status == 0 || out->size >= most) && buffer_extend(out, 0)) ||
           FAIL(error, ERROR_INVALID, "git: %.*s", fault ? 300 : (int)strcspn(block, "\n"),
                fault ? strerror(fault) : block);
}

json_t *git_lines(const char *folder, const char *const *words) {
    Buffer text = {0};
    json_t *lines = git_run(folder, words, SIZE_MAX, &text, &(Error){0}) ? json_array() : NULL;
    for (char *rest = (char *)text.data, *line; lines && (line = strsep(&rest, "\n"));)
        if (*line)
            json_array_append_new(lines, json_lossy_string(line));
    buffer_free(&text);
    return lines;
}
