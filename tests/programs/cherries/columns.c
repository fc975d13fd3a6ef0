/* Redraws two columns, as the assignment describes. Keys: y and n. The greeting shows cards. */
#include "engine.h"

void table(void)
{
    printf("\033[H\033[2JHuman: %d (cherries)\t\tComputer: %d (cherries)\n", pots[0], pots[1]);
    for (int i = 0; i < sizes[0] || i < sizes[1]; i++) {
        printf("%-32s", i < sizes[0] ? name(hands[0][i]) : "");
        puts(i < sizes[1] ? name(hands[1][i]) : "");
    }
    printf("Score: %d\t\t\tScore: %d\n", score(0), score(1));
}

int ask(const char *question)
{
    int answer;
    do printf("%s (y/n) ", question); while ((answer = choice('y', 'n')) < 0);
    return answer;
}

int main(void)
{
    seed();
    printf("WELCOME! GET AS CLOSE TO 21 AS YOU CAN.\nCards look like 4H, TS or KD.\nPress Enter to start");
    wait_for_enter();
    do {
        clear_table();
        for (table(); may_draw() && ask("Do you want a card?"); table()) deal(0);
        while (must_draw()) deal(1);
        table();
        int winner = settle();
        puts(winner < 0 ? "A tie." : winner ? "The computer won this round!" : "The human won this round!");
    } while (goes_on() && wants_more(ask("Shall we continue?")));
    puts("Goodbye!");
}
