/* Tells the game in sentences. Keys: h and s, then y and n. After a bust the computer rests. */
#include "engine.h"

int main(void)
{
    int answer, round = 0;
    seed();
    puts("Cherries. An ace such as AS or AH is always worth 1 point, and the goal is 21.");
    do {
        printf("\n--- Round %d ---\nYou have %d cherries.\nThe computer has %d cherries.\n", ++round, pots[0], pots[1]);
        clear_table();
        do {
            deal(0);
            printf("You drew %s, which makes %d.\n", name(hands[0][sizes[0] - 1]), sum(0));
            if (!may_draw()) break;
            while (printf("(h)it or (s)tand: "), (answer = choice('h', 's')) < 0) puts("Pardon?");
        } while (answer);
        while (score(0) && must_draw()) {
            deal(1);
            printf("The computer drew %s, which makes %d.\n", name(hands[1][sizes[1] - 1]), sum(1));
        }
        if (!score(0)) printf("Bust! You score 0.\n"), pots[0]--, pots[1]++;
        else puts(settle() ? "No luck." : "Well done.");
        if (!goes_on()) break;
        while (printf("Another round [y/n]? "), (answer = choice('y', 'n')) < 0) puts("Pardon?");
    } while (wants_more(answer));
    printf("It ends %d to %d.\n", pots[0], pots[1]);
}
