/* Starting and ending background threads. */
#include "util/thread.h"

#include <signal.h>
#include <time.h>

enum { IDLE_NS = 200000000, SECOND_NS = 1000000000 };

bool
thread_start(struct thread *thread, void *(*function)(void *), void *argument)
{
    sigset_t all, old;

    thread_join(thread);
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &old);
    thread->running = thread->joinable = pthread_create(&thread->handle, NULL, function, argument) == 0;
    pthread_sigmask(SIG_SETMASK, &old, NULL);
    return thread->running;
}

bool
thread_wait_for_work(pthread_cond_t *condition, pthread_mutex_t *lock)
{
    struct timespec deadline;

    clock_gettime(CLOCK_MONOTONIC, &deadline);
    deadline.tv_sec += (deadline.tv_nsec + IDLE_NS) / SECOND_NS;
    deadline.tv_nsec = (deadline.tv_nsec + IDLE_NS) % SECOND_NS;
    return !pthread_cond_clockwait(condition, lock, CLOCK_MONOTONIC, &deadline);
}

/* The last thread of a process runs its destructors, and may so come to join itself, which fails harmlessly. */
void
thread_join(struct thread *thread)
{
    if (thread->joinable)
        pthread_join(thread->handle, NULL);
    thread->joinable = false;
}
