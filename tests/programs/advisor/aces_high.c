/* The unlimited advisor. It counts every ace as 11 and then lowers them, and main decides most. */
#include <stdio.h>

int validateCard()
{
    int card = 0, tries = 0;
    do {
        if (tries++ > 0) printf("Error card must be between 1 and 13!\nEnter card: ");
        else printf("Enter card (1-13): ");
        scanf("%d", &card);
    } while (!(card >= 1 && card <= 13));
    return card;
}

int value(int card) { return card == 11 || card == 12 || card == 13 ? 10 : card; }

int getCard(int num, int *pTotal, int *pNumAces)
{
    int card = validateCard();
    if (card < 2) *pNumAces = *pNumAces + 1;
    *pTotal = *pTotal + value(card);
    return card;
}

void totals(int total, int numAces, int *pLost, int *pHighestTotal)
{
    int highest = total + 10 * numAces;
    while (highest > 21 && highest > total) highest -= 10;
    *pHighestTotal = highest;
    *pLost = highest >= 22;
}

int anotherCardOrGame(int value)
{
    int answer = 0;
    while (printf("Another %s (1:Yes/0:No): ", value != 0 ? "card" : "game") && scanf("%d", &answer) > 0) {
        if (answer >= 0 && answer < 2) break;
        printf("Error! Enter 1 for yes or 0 for no.\n");
    }
    return answer;
}

void endResult(int Lost, int highestTotal)
{
    int dealer = 0;
    while (!Lost) {
        printf("Enter dealer's total: ");
        scanf("%d", &dealer);
        if (dealer > 16 && dealer < 27) break;
        printf("Dealer total must be between 17 and 26!\n");
    }
    if (Lost || (dealer <= 21 && highestTotal - dealer < 0)) printf("YOU LOST!!\n");
    else printf(highestTotal != dealer ? "YOU WON!!\n" : "TIE\n");
}

int main(void)
{
    do {
        int total = 0, aces = 0, lost = 0, highest = 0, num;
        for (num = 1; num <= 2 || (total < 21 && highest != 21 && anotherCardOrGame(1) == 1); num++) {
            getCard(num, &total, &aces);
            totals(total, aces, &lost, &highest);
            if (num < 2 || total > 20) continue;
            if (highest == total) printf("Total(s): %d\n", total);
            else printf("Total(s): %d, %d\n", total, highest);
        }
        endResult(total > 21, highest);
    } while (anotherCardOrGame(0) == 1);
    return 0;
}
