/* Replacements for functions that students' own compilers have. All are weak symbols, so a
   program may define its own. Pauses take no time, and no command is ever run. */
#define _GNU_SOURCE
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>
#ifdef __GLIBC__
#include <stdio_ext.h>
#endif
#include "compat_libc.h"

#define WEAK __attribute__((weak))

WEAK int system(const char *command)
{
    if (command && (!strncasecmp(command, "cls", 3) || !strncasecmp(command, "clear", 5)))
        fputs("\033[H\033[2J", stdout);
    return 0;
}

/* ---- Input ---- */

/* Drops the rest of the line that is being read, from a terminal or from a file. */
int compat_drop_line(void)
{
    int c;
    if (!isatty(0) && ftell(stdin) >= 0) {
        if (ftell(stdin) > 0 && !fseek(stdin, -1, SEEK_CUR)) do c = getchar(); while (c != '\n' && c != EOF);
        return 0;
    }
#ifdef __GLIBC__
    __fpurge(stdin);
#endif
    return 0;
}

#ifdef __GLIBC__
/* On Windows and macOS, programs drop the rest of a line in these two ways. */
WEAK int fflush(FILE *stream) { return stream == stdin ? compat_drop_line() : fflush_unlocked(stream); }
WEAK void rewind(FILE *stream) { stream == stdin ? compat_drop_line() : fseek(stream, 0, SEEK_SET); clearerr(stream); }
#endif

/* Every answer is typed with an Enter, so one key is the first character of one line. */
WEAK int _getch(void)
{
    char line[256];
    fflush(stdout);
    if (isatty(0) ? read(0, line, sizeof line) < 1 : compat_drop_line() || !fgets(line, sizeof line, stdin))
        return '\r';
    return line[0] == '\n' ? '\r' : line[0];
}

WEAK int getch(void) { return _getch(); }
WEAK int getche(void) { return _getch(); }
WEAK int _getche(void) { return _getch(); }

/* No key is waiting, unless the program goes on and on asking whether one is. */
WEAK int _kbhit(void) { static int asked; return ++asked % 2000 == 0; }
WEAK int kbhit(void) { return _kbhit(); }

/* Microsoft's scanf_s and sscanf_s take a size after each text, which scanf must not get. */
int compat_scan(const char *text, const char *format, ...)
{
    void *p[8] = {0};
    const char *at = format;
    int count = 0;
    va_list arguments;
    va_start(arguments, format);
    while (*at && count < 8) {
        if (*at++ != '%') continue;
        if (*at == '%' || *at == '*') { at++; continue; }
        while ((*at >= '0' && *at <= '9') || *at == 'l' || *at == 'h') at++;
        p[count++] = va_arg(arguments, void *);
        if (*at == 's' || *at == 'c' || *at == '[') (void)va_arg(arguments, unsigned);
    }
    va_end(arguments);
    if (text) return sscanf(text, format, p[0], p[1], p[2], p[3], p[4], p[5], p[6], p[7]);
    return scanf(format, p[0], p[1], p[2], p[3], p[4], p[5], p[6], p[7]);
}

/* ---- Time. The clock starts at BLACKJACK_CLOCK seconds, so that a game that seeds its random
   numbers from it can be repeated. A pause moves it on at once, and so does watching it. ---- */

static long long elapsed; /* In milliseconds. */

static long long now(void)
{
    static int looks;
    const char *start = getenv("BLACKJACK_CLOCK");
    if (++looks > 1000) elapsed += 10;
    return 1000 * (start ? atoll(start) : 1700000000) + elapsed;
}

WEAK void Sleep(unsigned long milliseconds) { elapsed += milliseconds; }
WEAK unsigned sleep(unsigned seconds) { elapsed += 1000LL * seconds; return 0; }
WEAK int usleep(useconds_t microseconds) { elapsed += microseconds / 1000; return 0; }
WEAK clock_t clock(void) { return (elapsed += 10) * (CLOCKS_PER_SEC / 1000); }

WEAK int nanosleep(const struct timespec *length, struct timespec *left)
{
    elapsed += 1000LL * length->tv_sec + length->tv_nsec / 1000000 + 1;
    return 0;
}

WEAK time_t time(time_t *place)
{
    time_t seconds = now() / 1000;
    return place ? (*place = seconds) : seconds;
}

/* A process id is a seed too, but in the sandbox it never changes. No real one is this high. */
WEAK pid_t getpid(void) { static pid_t id; return id ? id : (id = 5000000 + now() / 1000 * 7919 % 1000003); }

/* Some programs seed from the fraction of a second alone, so that differs between starts too. */
WEAK int clock_gettime(clockid_t which, struct timespec *place)
{
    long long moment = now();
    place->tv_sec = moment / 1000;
    place->tv_nsec = moment % 1000 * 1000000 + (moment - elapsed) / 1000 * 7919 % 1000000;
    return 0;
}

WEAK int gettimeofday(struct timeval *place, void *zone)
{
    struct timespec moment;
    clock_gettime(CLOCK_REALTIME, &moment);
    place->tv_sec = moment.tv_sec;
    place->tv_usec = moment.tv_nsec / 1000;
    return 0;
}
