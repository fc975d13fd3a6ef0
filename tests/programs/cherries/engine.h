/* The cards and rules that six of the programs share. MISTAKE in the environment plants one. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static int deck[52], next = 52, pots[2] = {10, 10}, hands[2][24], sizes[2];

static int is(const char *mistake)
{
    const char *chosen = getenv("MISTAKE");
    return chosen && !strcmp(chosen, mistake);
}

static void seed(void) { srand(is("fixed seed") ? 1 : time(NULL)); }

static void shuffle(void)
{
    for (int i = 0; i < 52; i++) deck[i] = i;
    for (int i = 51; i > 0; i--) {
        int j = rand() % (i + 1), card = deck[i];
        deck[i] = deck[j];
        deck[j] = card;
    }
    next = 0;
}

static void deal(int side)
{
    static int shuffles;
    if (next == 52 && shuffles && is("crash at the end")) abort();
    if (next == 52 || (next == 30 && is("early reshuffle"))) shuffles++, shuffle();
    hands[side][sizes[side]++] = deck[next++];
}

static void clear_table(void)
{
    sizes[0] = sizes[1] = 0;
    if (is("shuffle each round")) shuffle();
}

static const char *name(int card)
{
    static char text[4];
    char rank = "A23456789TJQK"[card % 13], suit = "SHDC"[card / 13];
    if (rank == 'T' && is("ten as 10")) sprintf(text, "10%c", suit);
    else if (is("suit first")) sprintf(text, "%c%c", suit, rank);
    else sprintf(text, "%c%c", rank, is("small suits") ? suit + 32 : suit);
    return text;
}

static int sum(int side)
{
    int total = 0;
    for (int i = 0; i < sizes[side]; i++) {
        int rank = hands[side][i] % 13 + 1;
        total += rank == 1 && is("ace is 11") ? 11 : rank > 10 && !is("king is 13") ? 10 : rank;
    }
    return total;
}

static int score(int side) { return sum(side) > 21 && !is("a bust counts") ? 0 : sum(side); }
static int may_draw(void) { return sum(0) <= 21; }
static int must_draw(void) { return sum(1) <= (is("stands on 17") ? 16 : is("stands on 15") ? 14 : 15); }
static int goes_on(void) { return (pots[0] > 0 && pots[1] > 0) || is("plays into debt"); }

/* Moves the cherry, and returns the winner's side, or -1 for a tie. */
static int settle(void)
{
    if (score(0) == score(1)) return -1;
    int winner = score(1) > score(0), taker = is("lower score wins") ? !winner : winner;
    pots[taker] += 1 + is("two cherries");
    pots[!taker] -= 1 + is("two cherries") - is("nobody pays");
    return winner;
}

/* Reads a line, and returns 1 for one key, 0 for the other, and -1 for nonsense. */
static int choice(char yes, char no)
{
    char line[80];
    fflush(stdout);
    if (!fgets(line, sizeof line, stdin)) exit(0);
    if (line[0] == yes || line[0] == no) return line[0] == yes;
    return is("nonsense is no") ? 0 : is("nonsense is yes") ? 1 : -1;
}

static int wants_more(int answer) { return answer || is("cannot decline"); }

static void wait_for_enter(void)
{
    fflush(stdout);
    for (int c = 0; c != '\n'; c = getchar()) if (c == EOF) exit(0);
}
