// The unlimited advisor, reading whole lines through one helper. Definitions come before use.
#include <stdio.h>
#include <stdlib.h>
#define LIMIT 21
#define YES_NO "(1:Yes/0:No): "
typedef int Points;

static int ask(const char *first, const char *again, int low, int high, const char *error) {
  char line[80];
  for (const char *prompt = first;; prompt = again) {
    fputs(prompt, stdout);
    fflush(stdout);
    if (!fgets(line, sizeof line, stdin)) exit(0);
    int number = atoi(line);
    if (low <= number && number <= high) return number;
    puts(error);
  }
}

static int validateCard(void) {
  return ask("Enter card (1-13): ", "Enter card: ", 1, 13, "Error card must be between 1 and 13!");
}

static Points value(const int card) {
  switch (card) { case 11: case 12: case 13: return 10; default: return card; }
}

static int getCard(int num, int sum[], int *aces) {
  if (num == 1) *sum = *aces = 0;
  Points points = value(validateCard());
  *aces += points == 1;
  *sum += points;
  return points;
}

static void totals(int sum, int aces, int *lost, int *best) {
  *best = sum + (aces && sum <= 11 ? 10 : 0);
  *lost = sum > LIMIT;
}

static int anotherCardOrGame(int which) {
  const char *prompt = which ? "Another card " YES_NO : "Another game " YES_NO;
  return ask(prompt, prompt, 0, 1, "Error! Enter 1 for yes or 0 for no.");
}

static void endResult(int lost, int best) {
  const char *prompt = "Enter dealer's total: ";
  int dealer = lost ? 0 : ask(prompt, prompt, 17, 26, "Dealer total must be between 17 and 26!");
  if (dealer > LIMIT) dealer = 0;
  puts(lost || best < dealer ? "YOU LOST!!" : best == dealer ? "TIE" : "YOU WON!!");
}

int main() {
  /* start */
  int sum, aces, lost, best;
game:
  getCard(1, &sum, &aces);
  for (int num = 2;; num++) {
    getCard(num, &sum, &aces);
    totals(sum, aces, &lost, &best);
    if (sum < LIMIT) printf(best > sum ? "Total(s): %d, %d\n" : "Total(s): %d\n", sum, best);
    if (best >= LIMIT || !anotherCardOrGame(1)) break;
  }
  endResult(lost, best);
  if (anotherCardOrGame(0)) goto game;
  /* end */
}
