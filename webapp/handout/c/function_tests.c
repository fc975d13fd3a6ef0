/* `mark` links this with every advisor. If BLACKJACK_FUNCTIONS is set, it runs the tests of those
   functions in place of `main`, and prints a line for each call: its number, verdict and sentence. */
#define _GNU_SOURCE
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>
#include "compat_libc.h"

/* The lines that `mark` appends to the student's files define these pointers for real. */
#define SELFTEST_LINKAGE __attribute__((weak))
{% include "calls.c" %}

int main(int count, char **arguments);
static int input_file;

/* The program is waiting for input once the timer has woken it several times in a row. */
static void on_tick(int unused)
{
    static long switches, ticks_asleep;
    struct itimerval off = { {0, 0}, {0, 0} };
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    ticks_asleep = usage.ru_nvcsw > switches ? ticks_asleep + 1 : 0;
    switches = usage.ru_nvcsw;
    if (ticks_asleep < 4) return;
    setitimer(ITIMER_REAL, &off, NULL);
    dup2(input_file, 0);
    selftest_make_call();
}

/* main gets an empty pipe as its input, so its first read waits until `on_tick` takes over. */
static void selftest_start_main(void)
{
    static char *arguments[] = {"advisor", NULL};
    struct itimerval ticks = { {0, 3000}, {0, 3000} };
    int ends[2];
    input_file = dup(0);
    if (pipe(ends)) return;
    dup2(ends[0], 0);
    signal(SIGALRM, on_tick);
    setitimer(ITIMER_REAL, &ticks, NULL);
    main(1, arguments);
}

static enum selftest_ending selftest_run_alone(int number, int setting)
{
    struct itimerval processor_time = { {0, 0}, {0, 600000} };
    struct rlimit file_size = {65536, 65536};
    int status = 0, child;
    fflush(stdout);
    if ((child = fork()) == 0) {
        setitimer(ITIMER_PROF, &processor_time, NULL);
        setrlimit(RLIMIT_FSIZE, &file_size);
        selftest_child_for_call(number, setting);
    }
    if (child < 0 || waitpid(child, &status, 0) < 0) _exit(1);
    if (!WIFSIGNALED(status)) return SELFTEST_EXITED;
    return WTERMSIG(status) == SIGPROF || WTERMSIG(status) == SIGXFSZ ? SELFTEST_ENDLESS : SELFTEST_CRASHED;
}

static void print_line(int number, enum selftest_verdict verdict, const char *sentence)
{
    printf("\n@ %d %d %s\n", number, verdict, sentence);
}

/* This object is linked last, so a C++ program's global objects have been built by now. */
__attribute__((constructor)) static void test_if_asked(void)
{
    const char *wanted = getenv("BLACKJACK_FUNCTIONS");
    if (!wanted) return;
    for (; *wanted; wanted++) {
{% for key, function in functions %}
        if (*wanted - '0' == selftest_is_{{ key }} && selftest_{{ key }}) selftest_test_function(selftest_is_{{ key }}, print_line);
{% endfor %}
    }
    fflush(stdout);
    _exit(0);
}
