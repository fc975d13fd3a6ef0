/* Cherries in the style of a first course: scanf(" %c"), many globals, and a long main.
   MISTAKE in the environment plants one. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#define BUG(name) (getenv("MISTAKE") && !strcmp(getenv("MISTAKE"), name))

int cards[52], top;
int humanCherries = 10, computerCherries = 10;

void shuffle()
{
    int i, j, t;
    for (i = 0; i < 52; i++) cards[i] = i;
    for (i = 51; i >= 1; i--) { j = rand() % (i + 1); t = cards[i]; cards[i] = cards[j]; cards[j] = t; }
    top = 0;
}

/* Prints the next card after some blanks, and returns its points. */
int drawCard(int indent)
{
    if (top > 51 || (BUG("early reshuffle") && top > 38)) { printf("*** Reshuffling the deck ***\n"); shuffle(); }
    int c = cards[top++], r = c % 13;
    printf("%*s", indent, "");
    if (r == 0) printf("A"); else if (r < 9) printf("%d", r + 1);
    else if (r == 9) printf(BUG("ten as 10") ? "10" : "T"); else printf("%c", "JQK"[r - 10]);
    printf("%c", "SHDC"[c / 13]);
    return r == 0 && BUG("ace is 11") ? 11 : r > 9 ? 10 : r + 1;
}

char yesNo(char *prompt)
{
    char c;
    printf("%s", prompt);
    scanf(" %c", &c);
    while (!strchr("yYnN", c) && !BUG("nonsense is no")) {
        while (getchar() != '\n');
        printf("Invalid input! Please type Y or N: ");
        scanf(" %c", &c);
    }
    while (getchar() != '\n');
    return c == 'y' || c == 'Y';
}

int main()
{
    int human, computer;
    srand(BUG("fixed seed") ? 42 : time(NULL));
    shuffle();
    printf("**********************************\n* Welcome to BLACKJACK, 21 style *\n**********************************\n");
    printf("Rules:\n1. Each player starts with 10 cherries.\n2. J, Q and K count AS 10.\n3. Do not pass 21!\n\nHit <Enter> when ready.\n");
    getchar();
    while (1) {
        printf("\033[H\033[2J\033[3J");
        printf("Human: %d (cherries)          Computer: %d (cherries)\n", humanCherries, computerCherries);
        human = computer = 0;
        do {
            human += drawCard(0);
            if (human > 21) { human = 0; printf("  Busted! Score: 0\n"); break; }
            printf("  Score: %d\n", human);
        } while (yesNo("Draw again? "));
        while (computer <= (BUG("stands on 17") ? 16 : 15)) { computer += drawCard(30); printf("\n"); }
        if (computer > 21) computer = 0;
        printf("Score: %-2d                     Score: %d\n", human, computer);
        if (human != computer) {
            int gain = (human > computer) != BUG("lower score wins") ? 1 : -1;
            humanCherries += gain;
            computerCherries -= gain;
            printf("The %s won this round!\n", human > computer ? "human" : "computer");
        }
        if (!BUG("plays into debt") && (humanCherries == 0 || computerCherries == 0)) break;
        if (!yesNo("Shall we continue? ")) break;
    }
    printf("Final: human %d, computer %d. Press ENTER to exit.", humanCherries, computerCherries);
    getchar();
    return 0;
}
