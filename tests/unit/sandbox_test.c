/* What a faulty parser could try, from inside the importer's sandbox. */
#include "engine/input/importer.h"
#include "engine/tools/importer/sandbox.h"
#include "tests/support/check.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static char kept[64], fresh[64];

/* Whether the deed succeeds, in a process of its own. It must outside the sandbox, or it shows
 * nothing. */
static bool succeeds(bool (*deed)(void), bool is_sandboxed) {
    const pid_t child = fork();
    if (child == 0)
        _exit(is_sandboxed && !sandbox_enter() ? 2 : deed() ? 0 : 1);
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_true(WIFEXITED(status) && WEXITSTATUS(status) < 2);
    return WEXITSTATUS(status) == 0;
}

static void assert_refused(bool (*deed)(void)) {
    if (!kernel_has_seccomp())
        skip();
    char folder[] = "/tmp/refshot-sandbox-XXXXXX";
    assert_non_null(mkdtemp(folder));
    snprintf(kept, sizeof kept, "%s/kept", folder);
    snprintf(fresh, sizeof fresh, "%s/fresh", folder);
    FILE *file = fopen(kept, "w");
    fputs("level", file);
    fclose(file);

    assert_false(succeeds(deed, true));
    struct stat status;
    assert_int_equal(stat(kept, &status), 0);
    assert_int_equal(status.st_size, 5);
    assert_int_not_equal(access(fresh, F_OK), 0);
    assert_true(succeeds(deed, false));
    remove(kept);
    remove(fresh);
    assert_int_equal(rmdir(folder), 0);
}

#define REFUSED(name, succeeded)                                                                   \
    static bool deed_##name(void) {                                                                \
        return succeeded;                                                                          \
    }                                                                                              \
    TEST(it_cannot_##name) {                                                                       \
        assert_refused(deed_##name);                                                               \
    }

REFUSED(read_a_file, open(kept, O_RDONLY) >= 0)
REFUSED(create_a_file, mknod(fresh, S_IFREG | 0600, 0) == 0)
REFUSED(create_a_folder, mkdir(fresh, 0700) == 0)
REFUSED(link_to_a_file, symlink(kept, fresh) == 0)
REFUSED(truncate_a_file, truncate(kept, 0) == 0)
REFUSED(change_a_mode, chmod(kept, 0) == 0)
REFUSED(rename_a_file, rename(kept, fresh) == 0)
REFUSED(delete_a_file, unlink(kept) == 0)
REFUSED(open_a_socket, socket(AF_UNIX, SOCK_STREAM, 0) >= 0)
REFUSED(start_a_program, execl("/bin/true", "true", (char *)NULL) == 0)
REFUSED(signal_its_parent, kill(getppid(), 0) == 0)

static Buffer about_process(pid_t process, const char *name) {
    char path[64], text[4096];
    snprintf(path, sizeof path, "/proc/%d/%s", process, name);
    FILE *file = fopen(path, "r");
    assert_non_null(file);
    Buffer content = {0};
    buffer_append(&content, text, fread(text, 1, sizeof text, file));
    fclose(file);
    return content;
}

/* After one picture it stays, for more. */
TEST(the_real_importer_has_no_variables_and_is_filtered) {
    static const uint8_t tga[] = {0, 0, 2, [12] = 1, 0, 1, 0, 24, 0, 9, 9, 9};
    setenv("REFSHOT_WRITE_TOKEN", "secret", 1);
    Importer importer = {0};
    ImportJob job = {.type = MESSAGE_READ_PICTURE, .content = {tga, sizeof tga}};
    assert_true(importer_run(&importer, &job, &(Error){0}));
    Buffer variables = about_process(importer.process, "environ");
    Buffer status = about_process(importer.process, "status");
    assert_int_equal(variables.size, 0);
    assert_true(!kernel_has_seccomp() || memmem(status.data, status.size, "Seccomp:\t2", 10));
    buffer_free(&variables);
    buffer_free(&status);
    importer_stop(&importer);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_cannot_read_a_file),
        cmocka_unit_test(it_cannot_create_a_file),
        cmocka_unit_test(it_cannot_create_a_folder),
        cmocka_unit_test(it_cannot_link_to_a_file),
        cmocka_unit_test(it_cannot_truncate_a_file),
        cmocka_unit_test(it_cannot_change_a_mode),
        cmocka_unit_test(it_cannot_rename_a_file),
        cmocka_unit_test(it_cannot_delete_a_file),
        cmocka_unit_test(it_cannot_open_a_socket),
        cmocka_unit_test(it_cannot_start_a_program),
        cmocka_unit_test(it_cannot_signal_its_parent),
        cmocka_unit_test(the_real_importer_has_no_variables_and_is_filtered),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
