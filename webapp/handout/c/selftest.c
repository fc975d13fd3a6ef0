/* The self-test for the {{ level }} blackjack advisor. Keep it beside your advisor.c, and type:

       cc selftest.c -o selftest && ./selftest

   It tests each of your functions, and then plays whole games. You need not read or change it.
   It includes advisor.c near its end. If it does not compile, the mistake is in advisor.c, and this
   shows it most clearly:  cc -Wall advisor.c */

#define _CRT_SECURE_NO_WARNINGS
#define _CRT_OBSOLETE_NO_WARNINGS /* For _sleep. */
#ifdef _MSC_VER
#pragma warning(disable : 4996)
#endif
#include <stdarg.h>
#include <stdio.h>
/* Where it can, this declares the system's functions itself. Their headers would also declare names
   such as `div` and `pause`, which advisor.c may use. */
#if defined _WIN32 && defined __GNUC__ && !defined __cplusplus
#include <conio.h>
enum { SELFTEST_SIGILL = 4, SELFTEST_SIGFPE = 8, SELFTEST_SIGSEGV = 11, SELFTEST_SIGABRT = 22 };
void _exit(int), _sleep(unsigned long), (*signal(int, void (*)(int)))(int);
intptr_t _spawnl(int, const char *, const char *, ...);
uintptr_t _beginthread(void (*)(void *), unsigned, void *);
#elif defined _WIN32
#include <conio.h>
#include <process.h>
#include <signal.h>
#include <stdlib.h>
enum { SELFTEST_SIGILL = SIGILL, SELFTEST_SIGFPE = SIGFPE, SELFTEST_SIGSEGV = SIGSEGV, SELFTEST_SIGABRT = SIGABRT };
#elif !defined __cplusplus
void _exit(int);
int fork(void), waitpid(int, int *, int);
unsigned alarm(unsigned), ualarm(unsigned, unsigned);
long ulimit(int, ...);
#else
#include <stdlib.h>
#include <sys/wait.h>
#include <ulimit.h>
#include <unistd.h>
#endif

static int selftest_tenths = 30; /* The time limit, in tenths of a second. Each endless loop halves it. */

#define SELFTEST_LINKAGE static
{% include "calls.c" %}

{% include "games.c" %}

/* ---- A new process for each test, so that a crash or an endless loop costs only that test. ---- */

static void selftest_child(int number, int setting)
{
    if (number < SELFTEST_CALLS) selftest_child_for_call(number, setting);
    else selftest_child_for_game(number - SELFTEST_CALLS, setting);
}

#ifdef _WIN32
enum { SELFTEST_WAIT = 0, SELFTEST_CRASH_STATUS = 201, SELFTEST_ENDLESS_STATUS = 202 };
static const char *selftest_own_path;

static void selftest_on_crash(int which) { (void)which; _exit(SELFTEST_CRASH_STATUS); }

static void selftest_watch(void *unused)
{
    int tick;
    long size = 0;
    for (tick = 0; tick < 2 * selftest_tenths && size < 1000000; tick++) {
        FILE *file = fopen(SELFTEST_OUTPUT, "rb");
        if (file) fseek(file, 0, SEEK_END), size = ftell(file), fclose(file);
        _sleep(50);
    }
    (void)unused;
    _exit(SELFTEST_ENDLESS_STATUS);
}

/* Windows cannot fork, so the self-test starts itself again with three numbers. */
static void selftest_become_child_if_asked(int count, char **arguments)
{
    int number, setting;
    selftest_own_path = arguments[0];
    if (count != 2 || sscanf(arguments[1], "%d,%d,%d", &number, &setting, &selftest_tenths) != 3) return;
    signal(SELFTEST_SIGSEGV, selftest_on_crash), signal(SELFTEST_SIGFPE, selftest_on_crash);
    signal(SELFTEST_SIGILL, selftest_on_crash), signal(SELFTEST_SIGABRT, selftest_on_crash);
    _beginthread(selftest_watch, 0, NULL);
    selftest_child(number, setting);
}

static enum selftest_ending selftest_start(int number, int setting)
{
    char numbers[60];
    unsigned status;
    sprintf(numbers, "%d,%d,%d", number, setting, selftest_tenths);
    status = (unsigned)_spawnl(SELFTEST_WAIT, selftest_own_path, "selftest", numbers, NULL);
    if (status == SELFTEST_ENDLESS_STATUS) return SELFTEST_ENDLESS;
    return status == SELFTEST_CRASH_STATUS || status >> 28 == 0xC ? SELFTEST_CRASHED : SELFTEST_EXITED;
}
#else
enum { SELFTEST_SET_FILE_LIMIT = 2, SELFTEST_ALARM = 14, SELFTEST_FILE_TOO_LARGE = 25 };

static void selftest_become_child_if_asked(int count, char **arguments) { (void)count, (void)arguments; }

static enum selftest_ending selftest_start(int number, int setting)
{
    int status = 0, child = fork();
    if (child == 0) {
        if (selftest_tenths < 10) ualarm(100000 * selftest_tenths, 0);
        else alarm(selftest_tenths / 10);
        ulimit(SELFTEST_SET_FILE_LIMIT, 256L);
        selftest_child(number, setting);
    }
    waitpid(child, &status, 0);
    status &= 127; /* The signal that ended it, if one did. */
    if (status == SELFTEST_ALARM || status == SELFTEST_FILE_TOO_LARGE) return SELFTEST_ENDLESS;
    return status ? SELFTEST_CRASHED : SELFTEST_EXITED;
}
#endif

static enum selftest_ending selftest_run_alone(int number, int setting)
{
    enum selftest_ending ending;
    fflush(stdout);
    ending = selftest_start(number, setting);
    if (ending == SELFTEST_ENDLESS && selftest_tenths > 3) selftest_tenths /= 2;
    return ending;
}

/* ---- The report. ---- */

static int selftest_passed, selftest_failed, selftest_sentences;
static char selftest_details[2000], *selftest_details_end;
static int selftest_is_mistyped[SELFTEST_FUNCTIONS];

static void selftest_note(int number, enum selftest_verdict verdict, const char *sentence)
{
    if (verdict == SELFTEST_NOT_TESTED && selftest_sentences == 0) sprintf(selftest_details, "        %s\n", sentence);
    if (verdict == SELFTEST_FAILED && selftest_sentences++ < 2)
        selftest_details_end += sprintf(selftest_details_end, "        %s\n", sentence);
    (void)number;
}

static int selftest_is_in_name(char c) { return selftest_letter(c) || c == '_' || (c >= '0' && c <= '9'); }

static int selftest_is_name_at(const char *at, const char *name)
{
    for (; *name && *at == *name; name++) at++;
    return !*name && !selftest_is_in_name(*at);
}

/* Says whether the text of advisor.c surely has no use of a function within any braces. With
   `outside_main`, a use in main does not count. */
static int selftest_is_never_called(const char *name, int outside_main)
{
    const char *at, *after;
    char before = ';';
    int depth = 0, is_in_main = 0, is_parameter = 0, n;
    selftest_append_file("advisor.c", selftest_output);
    if (!*selftest_output || selftest_find("#include \"")) return 0;
    for (at = selftest_output; *at; at++) {
        if (at[0] == '/' && at[1] == '/') while (at[1] && at[1] != '\n') at++;
        else if (at[0] == '/' && at[1] == '*') for (at += 2; at[1] && !(at[-1] == '*' && at[0] == '/');) at++;
        else if (*at == '"' || *at == '\'') for (n = *at++; *at != n && at[0] && at[1]; at++) at += *at == '\\' && at[2];
        else if (*at == '#' && at[1] == 'd') before = '#';
        else if (*at == '{' || *at == '}') depth += *at == '{' ? 1 : -1, is_in_main &= depth > 0, is_parameter &= depth > 0, before = ';';
        else if (*at == ';' && depth == 0) is_in_main = is_parameter = 0, before = ';';
        else if (*at == ';' || *at == '=' || (*at == '\n' && before == '#')) before = *at == '=' ? '=' : ';';
        else if (at == selftest_output || !selftest_is_in_name(at[-1])) {
            is_in_main |= depth == 0 && selftest_is_name_at(at, "main");
            if (!selftest_is_name_at(at, name) || (is_in_main && outside_main)) continue;
            for (after = at; selftest_is_in_name(*after);) after++;
            for (; *after == ' ' || *after == '\t' || *after == '\n';) after++;
            /* anotherCardOrGame has a parameter named `value`, which hides that function. */
            is_parameter |= depth == 0 && before == ';' && *after == ')';
            if (is_parameter && *after != '(') continue;
            if (before != ';' || (depth > 0 && (*after == '(' || *after == ',' || *after == ')'))) return 0;
        }
        if (!*at) break;
    }
    return 1;
}

/* Says whether `totals` fails to put `lost` back to 0. The task asks for that, but it costs no mark. */
static int selftest_leaves_lost_alone(void)
{
    enum selftest_ending ending;
    int number;
    for (number = 0; number < SELFTEST_CALLS; number++) {
        const struct selftest_call *call = &selftest_calls[number];
        if (call->function != selftest_is_totals4 || call->pointers[0] != 0) continue;
        selftest_try(number, SELFTEST_AFTER_A_LOSS, &ending);
        if (ending != SELFTEST_RETURNED || selftest_seen.pointers[0] == 0) continue;
        sprintf(selftest_details,
            "        `%s`, called with `lost` at 1, left it at %d.\n"
            "        Set `*pLost` to 0 when the hand is not over 21. This costs no mark by itself, but\n"
            "        one lost game can then make later games look lost too.\n",
            call->call, selftest_seen.pointers[0]);
        return 1;
    }
    return 0;
}

static void selftest_report_function(int function, int exists, const char *name, const char *prototype, int is_for_get_card)
{
    enum selftest_verdict verdict = SELFTEST_FAILED;
    const char *label;
    *(selftest_details_end = selftest_details) = 0;
    selftest_sentences = 0;
    if (!exists) sprintf(selftest_details, "        It is missing. Define `%s`, with just these capitals.\n", prototype);
    else if (selftest_is_mistyped[function]) sprintf(selftest_details, "        Its types must be those of `%s`.\n", prototype);
    else verdict = selftest_test_function(function, selftest_note);
    if (verdict != SELFTEST_FAILED && selftest_is_never_called(name, is_for_get_card)) {
        verdict = SELFTEST_FAILED;
        sprintf(selftest_details, "        It does its job, but %s never calls it.\n", is_for_get_card ? "getCard" : "your program");
    }
    label = verdict == SELFTEST_PASSED ? "ok   " : verdict == SELFTEST_FAILED ? "FAIL " : "not tested:";
    if (verdict == SELFTEST_PASSED && function == selftest_is_totals4 && selftest_leaves_lost_alone()) label = "NOTE ";
    printf("  %s %s\n%s", label, name, selftest_details);
    selftest_passed += verdict == SELFTEST_PASSED;
    selftest_failed += verdict == SELFTEST_FAILED;
}

static int selftest_report(void)
{
    FILE *trial = fopen(SELFTEST_OUTPUT, "wb");
    int number, count, explained = 0;
    if (!trial) return printf("The self-test needs to write in this folder, but cannot.\n"), 2;
    fclose(trial);
    printf("The functions of the {{ level }} level, each called alone:\n");
{% for function in level.functions %}
    selftest_report_function(selftest_is_{{ function|key_of }}, selftest_{{ function|key_of }} != 0, "{{ function.name }}",
        "{{ function.prototype }}", {{ (level == 'unlimited' and function.name in ('validateCard', 'value'))|int }});
{% endfor %}
    printf("\nThe whole program:\n");
    for (number = 0; number < SELFTEST_GAMES; number += count) {
        int has_passed;
        for (count = 1; number + count < SELFTEST_GAMES && !selftest_games[number + count].name;) count++;
        has_passed = selftest_test_case(number, count);
        printf("  %s %s: %s\n", has_passed ? "ok   " : "FAIL ", selftest_games[number].name, selftest_games[number].about);
        if (!has_passed && explained++ < 3) selftest_explain_difference();
        selftest_passed += has_passed;
        selftest_failed += !has_passed;
    }
    selftest_remove_files();
    if (explained > 3) printf("\nOnly the first 3 games that failed are explained. Put those right, and test again.\n");
    printf("\n%d passed, %d failed\n", selftest_passed, selftest_failed);
    return selftest_failed > 0;
}

/* ---- Your program. Its input comes from the self-test, and its pauses take no time. ---- */

{% for name, ours in [('scanf', 'scanf'), ('fscanf', 'fscanf'), ('getchar', 'getchar'), ('getc', 'fgetc'), ('fgetc', 'fgetc'), ('fgets', 'fgets'), ('fflush', 'fflush'), ('rewind', 'rewind')] %}
#undef {{ name }}
#define {{ name }} selftest_{{ ours }}
{% endfor %}
#define system(...) selftest_system(__VA_ARGS__)
#ifdef __APPLE__
#define fpurge selftest_fflush
#endif
#ifdef _WIN32
{% for name, ours in [('scanf_s', 'scanf_s'), ('getch', 'getch'), ('_getch', 'getch'), ('getche', 'getch'), ('_getche', 'getch'), ('kbhit', 'kbhit'), ('_kbhit', 'kbhit')] %}
#define {{ name }} selftest_{{ ours }}
{% endfor %}
#define _KERNEL32_ /* Lets <windows.h> agree with this Sleep. */
#ifdef __GNUC__
static void __attribute__((stdcall, unused)) Sleep(unsigned long selftest_time) { (void)selftest_time; }
#endif
#endif

/* This file needs the system's functions of these names, and advisor.c may have its own. */
#if defined _WIN32 && defined __GNUC__ && !defined __cplusplus
#define signal selftest_your_signal
#elif !defined _WIN32
{% for name in ['alarm', 'fork', 'ualarm', 'ulimit', 'waitpid'] %}
#define {{ name }} selftest_your_{{ name }}
{% endfor %}
#endif

/* Only a function named main may leave out its return. So where it can, the self-test leaves your
   main its name and runs before it, and you get the same warnings as for advisor.c alone. */
#if defined __GNUC__ && !defined _WIN32 && !defined __cplusplus
#define SELFTEST_RUNS_BEFORE_MAIN
#else
#define main selftest_your_main
#endif

/* C cannot ask whether a function exists. So any mention of one brings back a macro that says so. */
#ifdef __GNUC__
{% for function in level.functions %}
#define SELFTEST_HAS_{{ function.name }}
#pragma push_macro("SELFTEST_HAS_{{ function.name }}")
#undef SELFTEST_HAS_{{ function.name }}
#define {{ function.name }}(...) _Pragma("pop_macro(\"SELFTEST_HAS_{{ function.name }}\")") {{ function.name }}(__VA_ARGS__)
{% endfor %}
#ifdef __clang__
#pragma clang diagnostic ignored "-Wignored-pragmas"
#endif
#endif

#include "advisor.c"

#line 1 "after the end of advisor.c"
static void selftest_if_this_is_an_error_then_advisor_c_lacks_a_closing_brace(void) {}
#if defined _UNISTD_H || defined _UNISTD_H_
unsigned sleep(unsigned selftest_time) { return 0 * selftest_time; }
int usleep(unsigned selftest_time) { return 0 * selftest_time; }
#endif
#if (defined _TIME_H || defined _TIME_H_) && !defined __cplusplus
clock_t clock(void) { static clock_t selftest_now; return selftest_now += CLOCKS_PER_SEC / 10; }
#endif

#if defined __GNUC__ && !defined __cplusplus
#define SELFTEST_HAS_TYPE(name, type) __builtin_types_compatible_p(__typeof__(&name), type)
#else
#define SELFTEST_HAS_TYPE(name, type) 1
#endif
{% for function in level.functions %}
#if defined SELFTEST_HAS_{{ function.name }} && defined __ELF__ && !defined __cplusplus
static __typeof__({{ function.name }}) selftest_your_{{ function.name }} __attribute__((weakref("{{ function.name }}"))); /* It may have only a prototype. */
#else
#define selftest_your_{{ function.name }} {{ function.name }}
#endif
{% endfor %}

static int selftest_run(void (*selftest_program)(void), int selftest_count, char **selftest_words)
{
    selftest_if_this_is_an_error_then_advisor_c_lacks_a_closing_brace();
    selftest_main = selftest_program;
{% for function in level.functions %}
#if defined SELFTEST_HAS_{{ function.name }} || !defined __GNUC__
    selftest_{{ function|key_of }} = ({{ pointer_to(function) }})(void (*)(void))selftest_your_{{ function.name }};
    selftest_is_mistyped[selftest_is_{{ function|key_of }}] = !SELFTEST_HAS_TYPE({{ function.name }}, {{ pointer_to(function) }});
#endif
{% endfor %}
    selftest_become_child_if_asked(selftest_count, selftest_words);
    return selftest_report();
}

#ifdef SELFTEST_RUNS_BEFORE_MAIN
__attribute__((constructor)) static void selftest_before_main(void)
{
    int selftest_status = selftest_run((void (*)(void))main, 0, NULL);
    fflush(NULL);
    _exit(selftest_status);
}
#else
#undef main
int main(int selftest_count, char **selftest_words)
{
    return selftest_run((void (*)(void))selftest_your_main, selftest_count, selftest_words);
}
#endif
