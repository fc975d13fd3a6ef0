{# The function tests, for both the self-test and `mark`. Whoever includes this has declared the C
   library's functions that it uses, and defines `selftest_run_alone` and `selftest_start_main`. #}
/* ---- The function tests. Each call is made in a process of its own. ---- */

#define SELFTEST_ANY (-999) /* In place of an expected number: any will do. */
#define SELFTEST_INPUT "selftest-input.tmp"
#define SELFTEST_OUTPUT "selftest-output.tmp"
#define SELFTEST_ERRORS "selftest-errors.tmp"
#define SELFTEST_RESULT "selftest-result.tmp"

enum selftest_ending { SELFTEST_RETURNED, SELFTEST_EXITED, SELFTEST_CRASHED, SELFTEST_ENDLESS };
enum selftest_verdict { SELFTEST_PASSED, SELFTEST_NOT_TESTED, SELFTEST_FAILED };

/* A right function may count on the line break that an earlier scanf left unread, or on something
   that main has set up. So a call that fails is tried again with each combination of these flags,
   which is called its `setting`. */
enum { SELFTEST_AFTER_NEWLINE = 1, SELFTEST_AFTER_SET_UP = 2, SELFTEST_COMBINATIONS = 4 };
/* One more setting, which only the self-test uses: `lost` is still 1 from an earlier game. */
enum { SELFTEST_AFTER_A_LOSS = 4 };

enum {
{% for key, function in functions %}
    selftest_is_{{ key }},
{% endfor %}
    SELFTEST_FUNCTIONS
};

/* The student's functions. One that is missing stays a null pointer. */
{% for key, function in functions %}
SELFTEST_LINKAGE {{ pointer_to(function, 'selftest_' ~ key) }};
{% endfor %}

static const struct selftest_call {
    int function;
    const char *call, *typed;
    int arguments[2], returns[2], pointers[2];
    const char *prints;
    int may_exit;
} selftest_calls[] = {
{% for test in tests if level is undefined or test.function in level.functions|map('key_of') %}
{% set returns = test.returns or ['SELFTEST_ANY'] %}
    {selftest_is_{{ test.function }}, {{ test.call|c_string }}, "{{ test.typed|join(' ') }}",
     { {{- test.arguments|join(', ') -}} }, { {{- returns[0] }}, {{ returns[-1] -}} }, { {{- test.pointers|join(', ')|replace('None', 'SELFTEST_ANY') -}} }, {{ test.prints|c_string }}, {{ test.may_exit|int }}},
{% endfor %}
};
#define SELFTEST_CALLS ((int)(sizeof selftest_calls / sizeof selftest_calls[0]))

static struct { int has_returned, returned, pointers[2]; } selftest_seen;
static const struct selftest_call *selftest_current;
static char selftest_output[70000], selftest_message[400];

/* Runs selftest_child_for_call or a game in a new process, and says how that ended. */
static enum selftest_ending selftest_run_alone(int number, int setting);
/* Runs the student's main up to its first read, and from there calls selftest_make_call. */
static void selftest_start_main(void);

/* advisor.c may have a variable named `exit`, so that function is not used. */
static void selftest_exit(void) { fflush(NULL); _exit(0); }

static void selftest_save_result(void)
{
    FILE *file = fopen(SELFTEST_RESULT, "wb");
    if (!file) return;
    fwrite(&selftest_seen, sizeof selftest_seen, 1, file);
    fclose(file);
}

static void selftest_make_call(void)
{
    const struct selftest_call *call = selftest_current;
    int a = call->arguments[0], b = call->arguments[1], got = 0, num;
    int *p = &selftest_seen.pointers[0], *q = &selftest_seen.pointers[1];
    if (!freopen(SELFTEST_OUTPUT, "wb", stdout)) _exit(1); /* Drops whatever main has printed. */
    switch (call->function) {
    case selftest_is_validateCard0: got = selftest_validateCard0(); break;
    case selftest_is_value1: got = selftest_value1(a); break;
    case selftest_is_anotherCard0: got = selftest_anotherCard0(); break;
    case selftest_is_anotherCardOrGame1: got = selftest_anotherCardOrGame1(a); break;
    case selftest_is_totals4: selftest_totals4(a, b, p, q); break;
    case selftest_is_endResult1: selftest_endResult1(b); break;
    case selftest_is_endResult2: selftest_endResult2(a, b); break;
    default: for (num = 1; num <= a; num++) got = selftest_getCard3(num, p, q);
    }
    selftest_seen.has_returned = 1;
    selftest_seen.returned = got;
    selftest_save_result();
    selftest_exit();
}

/* This is the new process. The 0 after the input is for a function that offers another game. */
static void selftest_child_for_call(int number, int setting)
{
    FILE *input = fopen(SELFTEST_INPUT, "wb");
    const char *key = (selftest_current = &selftest_calls[number])->typed;
    if (!input) _exit(1);
    if (setting & SELFTEST_AFTER_NEWLINE) fputc('\n', input);
    for (; *key; key++) fputc(*key == ' ' ? '\n' : *key, input);
    fputs(*selftest_current->typed ? "\n0\n" : "0\n", input);
    fclose(input);
    if (!freopen(SELFTEST_INPUT, "rb", stdin) || !freopen(SELFTEST_OUTPUT, "wb", stdout)) _exit(1);
    if (!freopen(SELFTEST_ERRORS, "wb", stderr)) _exit(1);
    selftest_seen.has_returned = selftest_seen.pointers[1] = 0;
    selftest_seen.pointers[0] = setting == SELFTEST_AFTER_A_LOSS;
    if (setting & SELFTEST_AFTER_SET_UP) selftest_start_main();
    else selftest_make_call();
    _exit(1);
}

/* Appends a file to selftest_output, without colour codes and carriage returns. */
static char *selftest_append_file(const char *name, char *end)
{
    FILE *file = fopen(name, "rb");
    int c;
    while (file && end < selftest_output + sizeof selftest_output - 1 && (c = fgetc(file)) != EOF) {
        if (c == '\033') {
            if (fgetc(file) == '[') do c = fgetc(file); while (c != EOF && c < '@');
        } else if (c == '\b') end -= end > selftest_output;
        else if (c != '\r') *end++ = c ? (char)c : '?';
    }
    *end = 0;
    if (file) fclose(file);
    return end;
}

static int selftest_letter(char c) { return (c | 32) >= 'a' && (c | 32) <= 'z' ? c | 32 : 0; }

/* Finds where a word begins in the output, whatever its letter case. */
static char *selftest_find(const char *word)
{
    char *at;
    int n;
    for (at = selftest_output; *at; at++) {
        if (at > selftest_output && selftest_letter(at[-1])) continue;
        for (n = 0; word[n] && (selftest_letter(at[n]) ? at[n] | 32 : at[n]) == word[n];) n++;
        if (!word[n]) return at;
    }
    return NULL;
}

/* This stands in for strcmp, since the names of <string.h> are left to the student. */
static int selftest_is_same(const char *one, const char *other)
{
    while (*one && *one == *other) one++, other++;
    return *one == *other;
}

#define SELFTEST_FAIL(...) (sprintf(selftest_message, __VA_ARGS__), SELFTEST_FAILED)

/* Only the meaning counts here. The exact words are left to the whole games. */
static enum selftest_verdict selftest_judge_result(const struct selftest_call *call)
{
    const char *wanted = call->prints, *printed = "", *lost = {{ program.LOST|c_string }}, *at;
    char *question = selftest_find("another");
    int has_words = 0;
    if (question) *question = 0;
    if (selftest_find({{ program.LOST|stem|c_string }})) printed = lost;
    if (selftest_find({{ program.TIE|stem|c_string }})) printed = *printed ? "more than one result" : {{ program.TIE|c_string }};
    if (selftest_find({{ program.WON|stem|c_string }}) || selftest_find("you win"))
        printed = *printed ? "more than one result" : {{ program.WON|c_string }};
    if (!*wanted && selftest_find("enter dealer"))
        return SELFTEST_FAIL("asked for the dealer's total; expected no question for a lost hand");
    if (!*wanted) wanted = *printed ? lost : "";
    if (*printed && !selftest_is_same(printed, wanted))
        return SELFTEST_FAIL("printed %s; expected %s", printed, wanted);
    if (*printed || !*wanted) return SELFTEST_PASSED;
    /* Only letters after the last prompt's colon count. */
    for (at = selftest_output; *at; at++) has_words = *at != ':' && (has_words || selftest_letter(*at));
    if (!has_words) return SELFTEST_FAIL("printed no result; expected %s", wanted);
    sprintf(selftest_message, "printed words that are none of the three results");
    return SELFTEST_NOT_TESTED;
}

static enum selftest_verdict selftest_judge_numbers(const struct selftest_call *call)
{
    static const char *const names[2][2] = { {"total", "numAces"}, {"lost", "highestTotal"} };
    int n, got = selftest_seen.returned;
    for (n = 0; n < 2; n++)
        if (call->pointers[n] != SELFTEST_ANY && selftest_seen.pointers[n] != call->pointers[n])
            return SELFTEST_FAIL("left `%s` at %d; expected %d",
                names[call->function == selftest_is_totals4][n], selftest_seen.pointers[n], call->pointers[n]);
    if (call->returns[0] != SELFTEST_ANY && got != call->returns[0] && got != call->returns[1])
        return SELFTEST_FAIL("returned %d; expected %d", got, call->returns[0]);
    return SELFTEST_PASSED;
}

static enum selftest_verdict selftest_judge(const struct selftest_call *call, enum selftest_ending ending)
{
    const char *other = *call->prints == 'c' ? "game" : "card";
    selftest_append_file(SELFTEST_ERRORS, selftest_append_file(SELFTEST_OUTPUT, selftest_output));
    if (ending == SELFTEST_CRASHED)
        return SELFTEST_FAIL("crashed; look for a missing `&` in `scanf`, or a wrong use of a pointer");
    if (ending == SELFTEST_ENDLESS)
        return SELFTEST_FAIL("never returned, and was stopped; it has an endless loop%s",
            *call->typed ? ", or did not accept a valid answer" : ", or waits for input");
    if (ending == SELFTEST_EXITED && !call->may_exit)
        return SELFTEST_FAIL("ended the program; expected it to return");
    if (call->function == selftest_is_endResult1 || call->function == selftest_is_endResult2)
        return selftest_judge_result(call);
    if (*call->prints && selftest_find(other) && !selftest_find(call->prints))
        return SELFTEST_FAIL("asked about a %s; expected a question about a %s", other, call->prints);
    return ending == SELFTEST_EXITED ? SELFTEST_PASSED : selftest_judge_numbers(call);
}

static enum selftest_verdict selftest_try(int number, int setting, enum selftest_ending *ending)
{
    FILE *file;
    remove(SELFTEST_RESULT);
    *ending = selftest_run_alone(number, setting);
    if (*ending == SELFTEST_EXITED && (file = fopen(SELFTEST_RESULT, "rb")) != NULL) {
        if (fread(&selftest_seen, sizeof selftest_seen, 1, file)) *ending = SELFTEST_RETURNED;
        fclose(file);
    }
    return selftest_judge(&selftest_calls[number], *ending);
}

/* Makes a function's calls. `report` is called after each, with an empty sentence if it passed. */
static enum selftest_verdict selftest_test_function(
    int function, void (*report)(int number, enum selftest_verdict verdict, const char *sentence))
{
    enum selftest_verdict worst = SELFTEST_PASSED, verdict;
    enum selftest_ending ending, ignored;
    char sentence[600];
    int number, setting, start, endless = 0;
    for (number = 0; number < SELFTEST_CALLS && endless < 2; number++) {
        const struct selftest_call *call = &selftest_calls[number];
        if (call->function != function) continue;
        verdict = selftest_try(number, 0, &ending);
        start = sprintf(sentence, "`%s`", call->call);
        if (function == selftest_is_getCard3 && call->arguments[0] > 1)
            start += sprintf(sentence + start, ", as the last call for the cards %s,", call->typed);
        else if (*call->typed) start += sprintf(sentence + start, ", given the input %s,", call->typed);
        sprintf(sentence + start, " %s", selftest_message);
        for (setting = 1; verdict == SELFTEST_FAILED && !endless && setting < SELFTEST_COMBINATIONS; setting++)
            if (selftest_try(number, setting, &ignored) != SELFTEST_FAILED) {
                verdict = SELFTEST_NOT_TESTED;
                sprintf(sentence, "It works only after `main` has started or some input has been read, so it was not judged");
            }
        endless += verdict == SELFTEST_FAILED && ending == SELFTEST_ENDLESS;
        report(number, verdict, verdict == SELFTEST_PASSED ? "" : sentence);
        if (verdict > worst) worst = verdict;
    }
    return worst;
}

static void selftest_remove_files(void)
{
    remove(SELFTEST_INPUT), remove(SELFTEST_OUTPUT), remove(SELFTEST_ERRORS), remove(SELFTEST_RESULT);
}
