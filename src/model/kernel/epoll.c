/* Sync files in an epoll set, as compositors wait for them. The model's are plain files, which epoll refuses, and are
 * always signalled. So an eventfd that is always readable stands in, until EPOLL_CTL_DEL. */
#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "model/kernel/kernel.h"

struct stand_in {
    struct stand_in *next;
    int epoll, sync_file, event;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct stand_in *stand_ins;

static int
control(epoll_control *host, int epoll, int operation, int fd, struct epoll_event *event)
{
    struct stand_in **link = &stand_ins;

    while (*link && ((*link)->epoll != epoll || (*link)->sync_file != fd))
        link = &(*link)->next;
    if (!*link) {
        if (!(*link = malloc(sizeof **link)))
            return -1;
        **link = (struct stand_in){ NULL, epoll, fd, eventfd(1, EFD_CLOEXEC) };
    }

    struct stand_in *found = *link;
    int result = host(epoll, operation, found->event, event), error = errno;
    if (result ? error != EEXIST : operation == EPOLL_CTL_DEL) {
        *link = found->next;
        close(found->event);
        free(found);
    }
    errno = error;
    return result;
}

int
sync_file_epoll(epoll_control *host, int epoll, int operation, int fd, struct epoll_event *event)
{
    pthread_mutex_lock(&lock);
    int result = control(host, epoll, operation, fd, event);
    pthread_mutex_unlock(&lock);
    return result;
}
