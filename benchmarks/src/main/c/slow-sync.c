/* Preloaded into a process, adds SLOW_SYNC_MICROS to each of its syncs, as a plant PC's disk would. */
#define _GNU_SOURCE
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

static int slowly(long call, int file) {
    const char *micros = getenv("SLOW_SYNC_MICROS");
    if (micros != NULL) {
        usleep(atoi(micros));
    }
    return syscall(call, file);
}

int fsync(int file) { return slowly(SYS_fsync, file); }

int fdatasync(int file) { return slowly(SYS_fdatasync, file); }
