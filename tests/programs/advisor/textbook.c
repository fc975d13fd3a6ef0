/* The unlimited advisor, with prototypes first and one function for each job. */
#include <stdio.h>

int validateCard();
int value(int card);
int getCard(int num, int *pTotal, int *pNumAces);
void totals(int total, int numAces, int *pLost, int *pHighestTotal);
int anotherCardOrGame(int value);
void endResult(int Lost, int highestTotal);

int main(void)
{
    int total, numAces, lost, highest, num;
    /* start */
    do {
        total = 0;
        numAces = 0;
        num = 1;
        getCard(num, &total, &numAces);
        do {
            getCard(++num, &total, &numAces);
            totals(total, numAces, &lost, &highest);
        } while (highest < 21 && anotherCardOrGame(1));
        endResult(lost, highest);
    } while (anotherCardOrGame(0));
    /* end */
    return 0;
}

int validateCard()
{
    int card;
    printf("Enter card (1-13): ");
    scanf("%d", &card);
    while (card < 1 || card > 13) {
        printf("Error card must be between 1 and 13!\n");
        printf("Enter card: ");
        scanf("%d", &card);
    }
    return card;
}

int value(int card)
{
    return card > 10 ? 10 : card;
}

int getCard(int num, int *pTotal, int *pNumAces)
{
    int points = value(validateCard());
    *pTotal += points;
    if (points == 1) (*pNumAces)++;
    return points;
}

void totals(int total, int numAces, int *pLost, int *pHighestTotal)
{
    *pLost = total > 21;
    *pHighestTotal = total;
    if (numAces > 0 && total + 10 <= 21) {
        *pHighestTotal = total + 10;
        printf("Total(s): %d, %d\n", total, *pHighestTotal);
    } else if (total < 21) {
        printf("Total(s): %d\n", total);
    }
}

int anotherCardOrGame(int value)
{
    int answer;
    for (;;) {
        if (value == 1) printf("Another card (1:Yes/0:No): ");
        else printf("Another game (1:Yes/0:No): ");
        scanf("%d", &answer);
        if (answer == 0 || answer == 1) return answer;
        printf("Error! Enter 1 for yes or 0 for no.\n");
    }
}

void endResult(int Lost, int highestTotal)
{
    int dealer;
    if (Lost) {
        printf("YOU LOST!!\n");
        return;
    }
    do {
        printf("Enter dealer's total: ");
        scanf("%d", &dealer);
        if (dealer >= 17 && dealer <= 26) break;
        printf("Dealer total must be between 17 and 26!\n");
    } while (1);
    if (dealer > 21 || highestTotal > dealer) printf("YOU WON!!\n");
    else if (highestTotal == dealer) printf("TIE\n");
    else printf("YOU LOST!!\n");
}
