#include "engine/importer/importer.h"
#include "engine/limits.h"
#include "engine/model/protocol.h"

#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

__attribute__((format(printf, 2, 0))) static void say(MessageType type, const char *format,
                                                      va_list arguments) {
    char text[1024];
    vsnprintf(text, sizeof text, format, arguments);
    message_send(STDIN_FILENO, type, text_bytes(text));
}

void fail(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    say(MESSAGE_FAILURE, format, arguments);
    va_end(arguments);
    _exit(1);
}

void warn(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    say(MESSAGE_WARNING, format, arguments);
    va_end(arguments);
}

void *allocate(size_t count, size_t item_size) {
    void *memory = calloc(count ? count : 1, item_size);
    need_memory(memory != NULL);
    return memory;
}

bool request_file(const char *name, Buffer *content) {
    message_send(STDIN_FILENO, MESSAGE_WANT, text_bytes(name));
    MessageType type = message_receive(STDIN_FILENO, content);
    need_memory(type != MESSAGE_BROKEN);
    return type == MESSAGE_FILE;
}

static void limit(int resource, rlim_t most) {
    struct rlimit now;
    getrlimit(resource, &now);
    most = most < now.rlim_cur ? most : now.rlim_cur;
    if (setrlimit(resource, &(struct rlimit){most, most}) != 0)
        fail("the importer cannot set its own limits");
}

/* With no descriptors to be had, not even a subverted parser can open a file or a socket. */
static void confine(void) {
    limit(RLIMIT_NOFILE, 0);
    limit(RLIMIT_CORE, 0);
    limit(RLIMIT_CPU, LIMIT_IMPORT_SECONDS);
#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__) /* which reserve terabytes */
    limit(RLIMIT_AS, LIMIT_IMPORT_MEMORY);
#endif
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    alarm(LIMIT_IMPORT_SECONDS);
}

int main(void) {
    Buffer file = {0}, tables = {0};
    confine();
    if (message_receive(STDIN_FILENO, &file) != MESSAGE_FILE) {
        fputs("refshot-import is started by refshotd, not by hand\n", stderr);
        _exit(2);
    }
    Model model = {0};
    add_text(&model, "");
    if (model_format_of(buffer_bytes(&file)) == MODEL_OBJ)
        import_obj(&model, buffer_bytes(&file));
    else
        import_gltf(&model, buffer_bytes(&file));
    model_write(&model, &tables);
    need_memory(!tables.failed);
    _exit(!message_send(STDIN_FILENO, MESSAGE_MODEL, buffer_bytes(&tables)));
}
