/*
 * Preloaded into a process, delays each of its syncs, as a plant PC's disk would. The file that SLOW_SYNC_FILE names
 * holds the microseconds as one native int. It is mapped, so the delay can change while the process stays warm.
 */
#define _GNU_SOURCE
#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

static const volatile int *micros;

__attribute__((constructor)) static void map_delay(void) {
    const char *path = getenv("SLOW_SYNC_FILE");
    int file = path == NULL ? -1 : open(path, O_RDONLY);
    micros = mmap(NULL, sizeof *micros, PROT_READ, MAP_SHARED, file, 0);
    if (micros == MAP_FAILED) {
        abort();
    }
    close(file);
}

static void delay(void) {
    if (*micros > 0) {
        usleep(*micros);
    }
}

int fsync(int file) {
    delay();
    return syscall(SYS_fsync, file);
}

int fdatasync(int file) {
    delay();
    return syscall(SYS_fdatasync, file);
}

int msync(void *start, size_t length, int flags) {
    if (flags & MS_SYNC) {
        delay();
    }
    return syscall(SYS_msync, start, length, flags);
}
