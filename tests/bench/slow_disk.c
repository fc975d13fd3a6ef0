/* Loaded with LD_PRELOAD, this makes every sync take 4 ms longer, as on a lab server's disk. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <unistd.h>

#define ADDED_MICROSECONDS 4000

static int slowly(const char *name, int file)
{
    int (*sync_file)(int) = (int (*)(int))dlsym(RTLD_NEXT, name);
    usleep(ADDED_MICROSECONDS);
    return sync_file(file);
}

int fsync(int file) { return slowly("fsync", file); }
int fdatasync(int file) { return slowly("fdatasync", file); }
