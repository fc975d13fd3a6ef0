/* Takes whole words, draws a framed table, keeps a tally, and offers a rematch at the end.
   MISTAKE in the environment plants one. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

typedef struct { int card[22], count, total, cherries, wins; } Side;
typedef struct { int card[52], left; } Shoe;

static int planted(const char *name) { char *it = getenv("MISTAKE"); return it && !strcmp(it, name); }

static void take(Shoe *shoe, Side *side)
{
    if (!shoe->left) for (; shoe->left < 52; shoe->left++) shoe->card[shoe->left] = shoe->left;
    int place = rand() % shoe->left, card = shoe->card[place], rank = card % 13 + 1;
    if (!planted("shuffle each round")) shoe->card[place] = shoe->card[--shoe->left];
    side->card[side->count++] = card;
    side->total += rank > 10 && !planted("king is 13") ? 10 : rank;
}

static int worth(const Side *side) { return side->total > 21 ? 0 : side->total; }

static void cell(const Side *side)
{
    int width = printf("| ");
    for (int i = 0; i < side->count; i++)
        width += printf("%c%c ", "A23456789TJQK"[side->card[i] % 13], (planted("small suits") ? "shdc" : "SHDC")[side->card[i] / 13]);
    printf("%*s", 36 - width, "");
}

static void frame(const Side *me, const Side *it)
{
    printf("+%.71s+\n", "------------------------------------------------------------------------");
    printf("| You: %2d cherries, %2d wins         | Machine: %2d cherries, %2d wins     |\n", me->cherries, me->wins, it->cherries, it->wins);
    cell(me), cell(it);
    printf("|\n| Hand value %2d                     | Hand value %2d                     |\n", worth(me), worth(it));
}

static int pick(const char *question, const char *yes, const char *no)
{
    char word[40];
    for (;;) {
        printf("%s Type %s or %s: ", question, yes, no);
        if (scanf("%39s", word) != 1) exit(0);
        if (!strcmp(word, no)) return 0;
        if (!strcmp(word, yes) || planted("nonsense is yes")) return 1;
        printf("I do not know the word \"%s\".\n", word);
    }
}

int main(void)
{
    Shoe shoe = {.left = 0};
    if (!planted("fixed seed")) srand(time(NULL));
    do {
        Side me = {.cherries = 7}, it = {.cherries = 7};
        do {
            me.count = me.total = it.count = it.total = 0;
            for (frame(&me, &it); me.total <= 21 && pick("Your move.", "hit", "stand"); frame(&me, &it)) take(&shoe, &me);
            while (it.total < (planted("stands on 15") ? 15 : 16)) take(&shoe, &it);
            Side *winner = worth(&me) > worth(&it) ? &me : &it, *loser = winner == &me ? &it : &me;
            winner->wins++, winner->cherries += 1 + planted("two cherries"), loser->cherries -= 1 + planted("two cherries");
            frame(&me, &it);
        } while (me.cherries > 0 && it.cherries > 0 && (pick("One more round?", "yes", "no") || planted("cannot decline")));
        puts("That is the end of the game.");
    } while (pick("Would you like a rematch?", "yes", "no"));
    return 0;
}
