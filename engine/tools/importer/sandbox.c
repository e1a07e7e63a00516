#include "engine/tools/importer/sandbox.h"

#include "engine/input/importer.h"
#include "engine/input/limits.h"

#include <errno.h>
#include <seccomp.h>
#include <signal.h>
#include <sys/resource.h>

static bool limit(int resource, rlim_t most) {
    struct rlimit now;
    getrlimit(resource, &now);
    most = most < now.rlim_cur ? most : now.rlim_cur;
    return setrlimit(resource, &(struct rlimit){most, most}) == 0;
}

static bool limit_resources(void) {
#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__) /* which reserve terabytes */
    if (!limit(RLIMIT_AS, LIMIT_IMPORT_MEMORY))
        return false;
#endif
    return limit(RLIMIT_NOFILE, 0) && limit(RLIMIT_CORE, 0) && limit(RLIMIT_FSIZE, 0) &&
           limit(RLIMIT_CPU, LIMIT_IMPORT_SECONDS);
}

/* The rest fail and do not kill, as libraries try things that they can do without. */
static bool filter_system_calls(void) {
    static const int allowed[] = {
        SCMP_SYS(recvfrom),     SCMP_SYS(sendto),         SCMP_SYS(write),
        SCMP_SYS(brk),          SCMP_SYS(mmap),           SCMP_SYS(mremap),
        SCMP_SYS(munmap),       SCMP_SYS(mprotect),       SCMP_SYS(madvise),
        SCMP_SYS(futex),        SCMP_SYS(getrandom),      SCMP_SYS(clock_gettime),
        SCMP_SYS(rt_sigreturn), SCMP_SYS(rt_sigprocmask), SCMP_SYS(restart_syscall),
        SCMP_SYS(exit),         SCMP_SYS(exit_group),     SCMP_SYS(sigaltstack),
    };
    scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ERRNO(EPERM));
    bool ok = filter != NULL;
    for (size_t i = 0; ok && i < COUNT_OF(allowed); i++)
        ok = seccomp_rule_add(filter, SCMP_ACT_ALLOW, allowed[i], 0) == 0;
    ok = ok && seccomp_load(filter) == 0;
    seccomp_release(filter);
    return ok;
}

bool sandbox_enter(void) {
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL); /* the daemon blocks some */
    return limit_resources() && (!kernel_has_seccomp() || filter_system_calls());
}
