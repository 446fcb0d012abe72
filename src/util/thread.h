/* Threads that serve in the background. One ends when it finds no work for a moment, because a process whose own
 * threads have all ended lives on as long as any other does. The owner's lock is held for all but thread_join(). */
#pragma once

#include <pthread.h>
#include <stdbool.h>

struct thread {
    pthread_t handle;
    bool running; /* its function clears this, just before it lets go of the lock and returns */
    bool joinable;
};

/* Starts one that is not running. It takes none of the application's signals. */
bool thread_start(struct thread *, void *(*function)(void *), void *argument);

/* Waits on the condition. False when it is time to end. */
bool thread_wait_for_work(pthread_cond_t *, pthread_mutex_t *);

void thread_join(struct thread *);
