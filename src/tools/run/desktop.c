/* Opting a user's desktop in and out. The choice is one file, which systemd reads for its sessions (GNOME, Plasma) and
 * a line in ~/.xsessionrc for other X sessions. Mesa stays in every list, so nothing breaks if ivy is removed. */
#include <errno.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tools/run/run.h"

#define CHOICE "environment.d/90-ivy.conf"

static const char session_line[] = "f=\"${XDG_CONFIG_HOME:-$HOME/.config}/" CHOICE "\"; "
                                   "if [ -r \"$f\" ]; then set -a; . \"$f\"; set +a; fi # ivy-run --opt-in\n";

static const char *
in_home(const char *name)
{
    const char *home = getenv("HOME");

    if (!home || !*home)
        fail(EXIT_REFUSED, "HOME is not set");
    return join(home, "/", name);
}

static const char *
choice_path(void)
{
    const char *folder = getenv("XDG_CONFIG_HOME");

    return join(folder && *folder ? folder : in_home(".config"), "/", CHOICE);
}

static void
make_parents(const char *path)
{
    const char *parent = dirname((char *)join(path, "", ""));

    if (access(parent, F_OK) && errno == ENOENT) {
        make_parents(parent);
        mkdir(parent, 0700);
    }
}

static void
write_text(const char *path, const char *mode, const char *text)
{
    FILE *file = fopen(path, mode);

    if (!file || fputs(text, file) < 0 || fclose(file))
        fail(EXIT_REFUSED, "cannot write %s: %s", path, strerror(errno));
}

static bool
has_line(const char *path, const char *wanted)
{
    FILE *file = fopen(path, "r");
    char *line = NULL;
    bool found = false;

    for (size_t room = 0; file && !found && getline(&line, &room, file) > 0;)
        found = is(line, wanted);
    if (file)
        fclose(file);
    free(line);
    return found;
}

static const char *
assign(const char *text, const char *variable, const char *value)
{
    return join(join(text, variable, "=\""), value, "\"\n");
}

void
opt_in(const char *folder)
{
    const char *path = choice_path(), *session = in_home(".xsessionrc"), *folders = in_both_widths(folder, "");
    const char *text = "# Written by ivy-run --opt-in, and removed by ivy-run --opt-out.\n";

    /* systemd and the shell would read these differently. */
    if (strpbrk(folders, "\"$\\`\n"))
        fail(EXIT_REFUSED, "%s has a quote, a backslash or a dollar sign in its name; move ivy first", folder);
    text = assign(text, "__EGL_VENDOR_LIBRARY_DIRS",
                  join(folder, ":", "/etc/glvnd/egl_vendor.d:/usr/share/glvnd/egl_vendor.d"));
    text = assign(text, "__GLX_VENDOR_LIBRARY_NAME", "ivy");
    text = assign(text, "GBM_BACKEND", "ivy");
    text = assign(text, "GBM_BACKENDS_PATH", gbm_backends_path(folder));
    if (strncmp(folder, "/usr/lib", strlen("/usr/lib")) != 0)
        text = assign(text, "LD_LIBRARY_PATH", join(folders, "", "${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"));

    make_parents(path);
    write_text(path, "w", text);
    if (!has_line(session, session_line))
        write_text(session, "a", join("\n", "", session_line));
    printf("From the next login on, your desktop draws with ivy. To go back, run ivy-run --opt-out or remove\n%s\n",
           path);
}

/* The line in ~/.xsessionrc does nothing without the file, so the user's own file is not rewritten. */
void
opt_out(void)
{
    if (unlink(choice_path()) && errno != ENOENT)
        fail(EXIT_REFUSED, "cannot remove %s: %s", choice_path(), strerror(errno));
    puts("From the next login on, your desktop draws with the system's own driver.");
}
