/* Reading a shared buffer through its dma-buf, whose exporter makes the CPU's view coherent. */
#include <linux/dma-buf.h>
#include <poll.h>
#include <xf86drm.h>

#include "winsys/winsys.h"

/* A dma-buf is readable when the fences of all its writers have signalled. */
bool
dmabuf_begin_read(int fd)
{
    return poll(&(struct pollfd){ fd, POLLIN }, 1, 0) == 1 &&
           !drmIoctl(fd, DMA_BUF_IOCTL_SYNC, &(struct dma_buf_sync){ DMA_BUF_SYNC_START | DMA_BUF_SYNC_READ });
}

void
dmabuf_end_read(int fd)
{
    drmIoctl(fd, DMA_BUF_IOCTL_SYNC, &(struct dma_buf_sync){ DMA_BUF_SYNC_END | DMA_BUF_SYNC_READ });
}
