import java.util.Scanner;

/** The 2-card advisor in Java. */
public class Advisor {
    static Scanner in = new Scanner(System.in);

    static int ask(String prompt, String again, int low, int high, String error) {
        System.out.print(prompt);
        int n = in.nextInt();
        for (; n < low || n > high; n = in.nextInt()) System.out.print(error + "\n" + again);
        return n;
    }

    static int card() {
        return Math.min(10, ask("Enter card (1-13): ", "Enter card: ", 1, 13, "Error card must be between 1 and 13!"));
    }

    public static void main(String[] args) {
        String total = "Enter dealer's total: ", again = "Another game (1:Yes/0:No): ";
        do {
            int a = card(), b = card(), best = a == 1 || b == 1 ? a + b + 10 : a + b;
            System.out.print("Total(s): " + (a + b));
            System.out.println(best > a + b ? ", " + best : "");
            int dealer = ask(total, total, 17, 26, "Dealer total must be between 17 and 26!");
            System.out.println(dealer == best ? "TIE" : dealer > 21 || dealer < best ? "YOU WON!!" : "YOU LOST!!");
        } while (ask(again, again, 0, 1, "Error! Enter 1 for yes or 0 for no.") == 1);
    }
}
