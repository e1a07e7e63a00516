#include "render/gl/context.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { MAX_DEVICES = 32 };

/* Ways to a display: each EGL device, or if there are none the surfaceless platform. */
typedef struct {
    EGLenum platform;
    EGLDeviceEXT devices[MAX_DEVICES];
    EGLint count;
} Candidates;

/* libepoxy aborts the process over a missing library, so look first. They stay loaded for it. */
static bool load_libraries(Error *error) {
    if (!dlopen("libEGL.so.1", RTLD_LAZY))
        return FAIL(error, ERROR_NO_GL, "libEGL cannot be loaded: %s", dlerror());
    if (!dlopen("libOpenGL.so.0", RTLD_LAZY) && !dlopen("libGL.so.1", RTLD_LAZY))
        return FAIL(error, ERROR_NO_GL, "neither libOpenGL nor libGL can be loaded: %s", dlerror());
    return true;
}

static bool names(const char *extensions, const char *name) {
    return extensions && epoxy_extension_in_string(extensions, name);
}

static Candidates find_candidates(void) {
    const char *extensions = eglQueryString(EGL_NO_DISPLAY, EGL_EXTENSIONS);
    Candidates found = {.platform = EGL_PLATFORM_DEVICE_EXT};
    if (names(extensions, "EGL_EXT_platform_device") &&
        eglQueryDevicesEXT(MAX_DEVICES, found.devices, &found.count) && found.count > 0)
        return found;
    return (Candidates){.platform = EGL_PLATFORM_SURFACELESS_MESA,
                        .count = names(extensions, "EGL_MESA_platform_surfaceless")};
}

static EGLContext create_context(EGLDisplay display, EGLint on_reset) {
    const EGLint attributes[] = {EGL_CONTEXT_MAJOR_VERSION,
                                 4,
                                 EGL_CONTEXT_MINOR_VERSION,
                                 5,
                                 EGL_CONTEXT_OPENGL_PROFILE_MASK,
                                 EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
                                 EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY,
                                 on_reset,
                                 EGL_NONE};
    return eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, attributes);
}

static bool may_make_code(void) {
    void *page = mmap(NULL, 1, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    const bool may = mprotect(page, 1, PROT_READ | PROT_EXEC) == 0;
    munmap(page, 1);
    return may;
}

/* On failure the description says what went wrong. The display is never terminated: it is one
 * handle for the whole process, and others may be using it. */
static bool open_candidate(GlContext *context, const Candidates *candidates, int index) {
    EGLDisplay display =
        eglGetPlatformDisplayEXT(candidates->platform, candidates->devices[index], NULL);
    *context = (GlContext){.display = display};
    bool has_display = display && eglInitialize(display, NULL, NULL);
    if (has_display && eglBindAPI(EGL_OPENGL_API)) {
        context->handle = create_context(display, EGL_LOSE_CONTEXT_ON_RESET);
        if (!context->handle)
            context->handle = create_context(display, EGL_NO_RESET_NOTIFICATION);
    }
    if (!context->handle ||
        !eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context->handle)) {
        snprintf(context->description, sizeof context->description, "%s (EGL error 0x%x)",
                 has_display ? "no OpenGL 4.5" : "its driver did not start", eglGetError());
        gl_context_close(context);
        return false;
    }
    const char *renderer = (const char *)glGetString(GL_RENDERER);
    context->is_software = strstr(renderer, "llvmpipe") != NULL;
    snprintf(context->description, sizeof context->description, "%s, OpenGL %s", renderer,
             (const char *)glGetString(GL_VERSION));
    if (!context->is_software || may_make_code())
        return true;
    snprintf(context->description, sizeof context->description,
             "llvmpipe, which must compile code, and this process may not (as under systemd's "
             "MemoryDenyWriteExecute)");
    gl_context_close(context);
    return false;
}

/* -1 if the choice is not a number. */
static long index_in(const char *choice) {
    size_t digits = choice ? strspn(choice, "0123456789") : 0;
    /* A longer number is part of a name, as in "4090". */
    return digits > 0 && digits <= 2 && !choice[digits] ? strtol(choice, NULL, 10) : -1;
}

static bool is_chosen(const GlContext *context, int index, const char *choice) {
    if (!choice)
        return !context->is_software;
    long wanted = index_in(choice);
    return wanted >= 0 ? wanted == index : strcasestr(context->description, choice) != NULL;
}

bool gl_context_open(GlContext *context, const char *choice, Error *error) {
    if (!load_libraries(error))
        return false;
    Candidates candidates = find_candidates();
    if (candidates.count == 0)
        return FAIL(error, ERROR_NO_GL,
                    "no EGL driver is installed that works without a "
                    "window; Debian's is libegl-mesa0");
    char seen[sizeof error->text / 2] = "";
    int fallback = -1;
    for (int i = 0; i < candidates.count; i++) {
        if (open_candidate(context, &candidates, i)) {
            if (is_chosen(context, i, choice))
                return true;
            fallback = i;
            gl_context_close(context);
        }
        size_t used = strlen(seen);
        snprintf(seen + used, sizeof seen - used, "%s%d: %s", i ? "; " : "", i,
                 context->description);
    }
    if (choice)
        return FAIL(error, ERROR_NO_GL, "no usable GL device is \"%s\"; the devices are %s", choice,
                    seen);
    return (fallback >= 0 && open_candidate(context, &candidates, fallback)) ||
           FAIL(error, ERROR_NO_GL, "no GL device is usable; the devices are %s", seen);
}

void gl_context_close(GlContext *context) {
    if (!context->handle)
        return;
    if (eglGetCurrentContext() == context->handle)
        eglMakeCurrent(context->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglDestroyContext(context->display, context->handle);
    context->handle = EGL_NO_CONTEXT;
}
