/* ---- The whole games. An answer is typed when the program waits for one, as at a keyboard. ---- */

/* A script holds the lines of the screen, with each answer in square brackets. A long case has one
   entry for each of its games, of which only the first has a name. */
static const struct { const char *name, *about, *script; } selftest_games[] = {
{% for case in cases[1:]|rejectattr('games')|list + cases[:1] + cases|selectattr('games')|list %}
{% for script in case|scripts(level) %}
{% if case.games %}
    { {{- case.name|c_string if loop.first else 0 }}, {{ case.about|c_string if loop.first else 0 }}, {{ script|join|c_string }}},
{% else %}
    { {{- case.name|c_string }}, {{ case.about|c_string }},
{% for line in script %}
     {{ line|c_string }}{{ '},' if loop.last }}
{% endfor %}
{% endif %}
{% endfor %}
{% endfor %}
};
#define SELFTEST_GAMES ((int)(sizeof selftest_games / sizeof selftest_games[0]))

/* After a hard 21, a program may print the total, and may offer a card. A script's line that begins
   with + is for the first, one with > for the second, and one with < for a program without it. */
enum { SELFTEST_PRINTS_21 = 1, SELFTEST_OFFERS_ON_21 = 2, SELFTEST_CHOICES = 4 };
static int selftest_choices[SELFTEST_GAMES]; /* What the program seems to choose in each game. */

/* Joins the scripts of some games, with those choices. The answers are the same for all of them. */
static const char *selftest_joined(int first, int count)
{
    static char script[60000];
    char *end = script;
    const char *at;
    for (; count > 0; first++, count--) {
        int choices = selftest_choices[first];
        if (end > script) end[-3] = '1'; /* The last game's [0] now asks for another. */
        for (at = selftest_games[first].script; *at; at++) {
            int is_wanted = *at == '+' ? choices & SELFTEST_PRINTS_21 : *at == '>' ? choices & SELFTEST_OFFERS_ON_21
                : *at != '<' || !(choices & SELFTEST_OFFERS_ON_21);
            for (at += *at == '+' || *at == '<' || *at == '>'; *at != '\n'; at++) if (is_wanted) *end++ = *at;
            if (is_wanted) *end++ = '\n';
        }
    }
    *end = 0;
    return script;
}

/* A game that fails is tried again with standard error on the screen too. And a program that
   reads in a way that is not replaced below gets all its answers at once. */
enum { SELFTEST_TYPED, SELFTEST_WITH_ERRORS, SELFTEST_PIPED, SELFTEST_SETTINGS };

static const char *selftest_script; /* What is left of it, while answers are being typed. */
static int selftest_is_setting_up, selftest_closing_keys;
static long selftest_typed_length;

/* Writes a script's next answer to a file. Returns what follows it, or NULL if there is none. */
static const char *selftest_next_answer(const char *script, FILE *file)
{
    while (*script && *script != '[') script++;
    if (!*script) return NULL;
    while (*++script != ']') fputc(*script, file);
    fputc('\n', file);
    return script;
}

/* Types the next answer. After the last, it presses a few keys for a program that waits for one. */
static void selftest_type(long place)
{
    const char *rest = selftest_next_answer(selftest_script, stdout);
    fseek(stdin, 0, SEEK_END);
    if (rest) selftest_script = selftest_next_answer(selftest_script, stdin);
    else if (selftest_closing_keys++ < 2) fputc('\n', stdin);
    else selftest_exit();
    selftest_typed_length = ftell(stdin);
    fseek(stdin, place, SEEK_SET);
}

static void selftest_before_read(FILE *file)
{
    if (file == stdin && selftest_is_setting_up) {
        selftest_is_setting_up = 0;
        selftest_make_call();
    }
    if (file == stdin && selftest_script && ftell(stdin) == selftest_typed_length)
        selftest_type(selftest_typed_length);
}

/* A scanf that comes to the end of what was typed would wait. So type more, and do it again. */
static int selftest_scan(FILE *file, const char *format, void **p)
{
    selftest_before_read(file);
    for (;;) {
        long place = ftell(file);
        int count = fscanf(file, format, p[0], p[1], p[2], p[3], p[4], p[5], p[6], p[7]);
        if (file != stdin || !selftest_script || !feof(file)) return count;
        selftest_type(place);
    }
}

/* Collects a scanf's pointers. Microsoft's scanf_s also takes a size after each text. */
static int selftest_vscan(FILE *file, const char *format, va_list arguments, int has_sizes)
{
    void *pointers[8] = {0};
    const char *at = format;
    int count = 0;
    while (*at && count < 8) {
        if (*at++ != '%') continue;
        if (*at == '%' || *at == '*') { at++; continue; }
        while ((*at >= '0' && *at <= '9') || *at == 'l' || *at == 'h') at++;
        pointers[count++] = va_arg(arguments, void *);
        if (has_sizes && (*at == 's' || *at == 'c' || *at == '[')) (void)va_arg(arguments, unsigned);
    }
    return selftest_scan(file, format, pointers);
}

#define SELFTEST_SCAN(file, has_sizes) \
    va_list arguments; int count; va_start(arguments, format); \
    count = selftest_vscan(file, format, arguments, has_sizes); va_end(arguments); return count

/* These take the place of the C library's functions in advisor.c. */
#if defined __GNUC__ && !defined _WIN32
__attribute__((format(scanf, 1, 2))) /* Keeps the compiler's warning about a missing &. */
#endif
int selftest_scanf(const char *format, ...) { SELFTEST_SCAN(stdin, 0); }
int selftest_scanf_s(const char *format, ...) { SELFTEST_SCAN(stdin, 1); }
int selftest_fscanf(FILE *file, const char *format, ...) { SELFTEST_SCAN(file, 0); }
int selftest_fgetc(FILE *file) { selftest_before_read(file); return fgetc(file); }
int selftest_getchar(void) { return selftest_fgetc(stdin); }
char *selftest_fgets(char *line, int size, FILE *file) { selftest_before_read(file); return fgets(line, size, file); }
int selftest_system(const char *command) { (void)command; return 0; }

/* On Windows, fflush(stdin) drops the rest of the line, and some programs rely on that. */
int selftest_fflush(FILE *file)
{
    int c;
    if (file != stdin) return fflush(file);
    if (ftell(stdin) > 0 && !fseek(stdin, -1, SEEK_CUR)) do c = fgetc(stdin); while (c != '\n' && c != EOF);
    return 0;
}

void selftest_rewind(FILE *file) { if (file == stdin) selftest_fflush(file); else rewind(file); }

/* A single key is the first character of the next answer. */
int selftest_getch(void)
{
    char line[80];
    selftest_fflush(stdin);
    return selftest_fgets(line, sizeof line, stdin) && *line != '\n' ? *line : '\r';
}

/* No key is waiting, unless the program goes on and on asking whether one is. */
int selftest_kbhit(void) { static int asked; return ++asked % 2000 == 0; }

static void (*selftest_main)(void);
static char *selftest_arguments[] = {(char *)"advisor", NULL};

static void selftest_call_main(void) { ((int (*)(int, char **))selftest_main)(1, selftest_arguments); }
static void selftest_start_main(void) { selftest_is_setting_up = 1; selftest_call_main(); }

/* This is the new process. Its second number holds both the count of games and the setting. */
static void selftest_child_for_game(int first, int count_and_setting)
{
    const char *script = selftest_joined(first, count_and_setting / SELFTEST_SETTINGS);
    int setting = count_and_setting % SELFTEST_SETTINGS;
    remove(SELFTEST_OUTPUT);
    if (!freopen(SELFTEST_INPUT, "w+b", stdin) || !freopen(SELFTEST_OUTPUT, "ab", stdout)) _exit(1);
    if (!freopen(setting == SELFTEST_WITH_ERRORS ? SELFTEST_OUTPUT : SELFTEST_ERRORS, "ab", stderr)) _exit(1);
    setvbuf(stdout, NULL, _IONBF, 0);
    setvbuf(stderr, NULL, _IONBF, 0);
    if (setting != SELFTEST_PIPED) selftest_script = script;
    else while (script) script = selftest_next_answer(script, stdin);
    fseek(stdin, 0, SEEK_SET);
    selftest_call_main();
    selftest_exit();
}

/* Copies the next line without its trailing blanks. A script loses its brackets on the way, or for
   piped input its whole answers. Returns what follows the line. */
static const char *selftest_line(const char *text, char *line, int is_script, int setting)
{
    int length = 0;
    for (; *text && *text != '\n'; text++) {
        if (is_script && *text == '[' && setting == SELFTEST_PIPED) while (text[0] != '\n') text++;
        else if (!(is_script && (*text == '[' || *text == ']')) && length < 159) line[length++] = *text;
    }
    while (length && (line[length - 1] == ' ' || line[length - 1] == '\t')) length--;
    line[length] = 0;
    return text + (*text != 0);
}

static struct selftest_comparison {
    enum selftest_ending ending;
    int first, count; /* The games that were played. */
    int line, answers; /* Where the first difference is, and how many answers came before. */
    int has_ended, column;
    char expected[160], printed[160], printed_next[160];
} selftest_difference;

/* Says whether the output fits a script. If not, `found` says where it differs. */
static int selftest_fits(const char *script, int setting, struct selftest_comparison *found)
{
    const char *output = selftest_output, *next;
    int n;
    found->answers = 0;
    for (found->line = 1; *script || *output; found->line++, script = next) {
        found->has_ended = !*output;
        next = selftest_line(script, found->expected, 1, setting);
        output = selftest_line(output, found->printed, 0, setting);
        selftest_line(output, found->printed_next, 0, setting);
        for (n = 0; found->expected[n] && found->expected[n] == found->printed[n];) n++;
        found->column = n;
        for (; script < next; script++) found->answers += *script == '[';
        if (found->expected[n] != found->printed[n]) return 0;
    }
    found->has_ended = 1;
    *found->expected = *found->printed = 0;
    return found->ending == SELFTEST_EXITED;
}

static int selftest_has_choices(const char *script)
{
    while (*script && *script != '+') script++;
    return *script != 0;
}

/* Plays some games in one run, and says whether they went right. If not, selftest_difference says
   how, for the choices on a hard 21 that fit the longest. */
static int selftest_play(int first, int count, int setting)
{
    struct selftest_comparison found;
    int game, choices, best;
    found.ending = selftest_run_alone(SELFTEST_CALLS + first, count * SELFTEST_SETTINGS + setting);
    found.first = first, found.count = count;
    selftest_append_file(SELFTEST_OUTPUT, selftest_output);
    if (selftest_fits(selftest_joined(first, count), setting, &found)) return 1;
    selftest_difference = found;
    for (game = first; game < first + count && selftest_has_choices(selftest_games[game].script); game++) {
        for (best = choices = 0; choices < SELFTEST_CHOICES; choices++) {
            selftest_choices[game] = choices;
            if (selftest_fits(selftest_joined(first, count), setting, &found)) return 1;
            if (choices == 0 || found.line > selftest_difference.line) selftest_difference = found, best = choices;
        }
        selftest_choices[game] = best;
    }
    return 0;
}

static int selftest_was_anything_typed(void)
{
    selftest_append_file(SELFTEST_INPUT, selftest_output);
    return *selftest_output != 0;
}

/* Plays some games in each setting that may help. A failure is described as it was when typed. */
static int selftest_test_games(int first, int count)
{
    if (selftest_play(first, count, SELFTEST_TYPED)) return 1;
    if (selftest_difference.ending == SELFTEST_ENDLESS && selftest_difference.has_ended) return 0;
    if (selftest_play(first, count, selftest_was_anything_typed() ? SELFTEST_WITH_ERRORS : SELFTEST_PIPED)) return 1;
    return selftest_play(first, count, SELFTEST_TYPED);
}

/* Tests a case. If a long one fails, this looks for one game that does, or else for two in a row. */
static int selftest_test_case(int first, int count)
{
    struct selftest_comparison whole;
    int span, start, tenths = selftest_tenths;
    if (selftest_test_games(first, count)) return 1;
    if (count == 1) return 0;
    whole = selftest_difference;
    selftest_tenths = tenths; /* So many games may just have been slow. */
    for (span = 1; span <= 2; span++) {
        for (start = first; start + span <= first + count; start++)
            if (!selftest_test_games(start, span)) return 0;
        if (whole.ending == SELFTEST_ENDLESS) return 1;
    }
    selftest_difference = whole;
    return 0;
}

/* Says whether the rest of the expected line was printed on the next one. */
static int selftest_is_line_broken(void)
{
    const char *rest = selftest_difference.expected + selftest_difference.column;
    const char *next = selftest_difference.printed_next;
    if (!*selftest_difference.printed || selftest_difference.printed[selftest_difference.column]) return 0;
    while (*rest == ' ') rest++;
    while (*next == ' ') next++;
    while (*next && *next == *rest) next++, rest++;
    return !*rest;
}

/* Prints the latest lines before the one that differs. The program got those right. */
static void selftest_print_game_so_far(const char *script)
{
    enum { SELFTEST_LINES_SHOWN = 20 };
    char line[160];
    int number, before = selftest_difference.line - 1;
    if (before > 0) printf("        The game so far:\n");
    for (number = 1; number <= before; number++) {
        script = selftest_line(script, line, 1, SELFTEST_TYPED);
        if (number > before - SELFTEST_LINES_SHOWN) printf("        %5d | %s\n", number, line);
    }
}

static void selftest_explain_difference(void)
{
    const char *script = selftest_joined(selftest_difference.first, selftest_difference.count);
    const char *printed = selftest_difference.printed, *expected = selftest_difference.expected;
    int n, has_waited = (*printed == '-' || (*printed >= '0' && *printed <= '9')) && *expected > '9';
    printf("        Type these answers, one to a line:");
    for (n = 0; n < selftest_difference.answers; n++) {
        while (*script++ != '[') continue;
        for (putchar(' '); *script != ']'; script++) putchar(*script);
    }
    printf("\n");
    selftest_print_game_so_far(selftest_joined(selftest_difference.first, selftest_difference.count));
    if (selftest_difference.ending == SELFTEST_CRASHED)
        printf("        Your program crashed. Look for a missing & in scanf, or a wrong use of a pointer.\n");
    if (selftest_difference.ending == SELFTEST_ENDLESS)
        printf("        Your program was in an endless loop, and was stopped.\n");
    if (!*expected && selftest_difference.has_ended) return;
    printf("        Line %d should be: %s\n", selftest_difference.line, *expected ? expected : "(nothing more)");
    printf("        %*s Yours is: ", selftest_difference.line > 9 ? 8 : 7, "");
    if (selftest_difference.has_ended) printf("(nothing more was printed)\n");
    else if (!*printed) printf("(a blank line)\n");
    else printf("%s\n%*s^\n", printed, 26 + (selftest_difference.line > 9) + selftest_difference.column, "");
    if (selftest_is_line_broken())
        printf("        Your line ends too early. Look for a \\n that does not belong there.\n");
    if (has_waited)
        printf("        If that number is an answer, your program waited for it without a prompt.\n"
               "        A common cause is a space or \\n after %%d in scanf(\"%%d\\n\", ...), or a getchar().\n");
}
