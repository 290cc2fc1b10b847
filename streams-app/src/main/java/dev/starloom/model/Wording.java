package dev.starloom.model;

/** How messages spell counts, and the users' text that they quote. */
public final class Wording {
  private Wording() {}

  /** "1 row" or "2 rows". The noun's plural must end in a plain s. */
  public static String count(long count, String noun) {
    return count + " " + noun + (count == 1 ? "" : "s");
  }

  /** Without the control characters of a user's file, which a terminal would obey. */
  public static String printable(String text) {
    return text.replaceAll("\\p{Cc}", "?");
  }

  /** One argument of a command that a user may paste into a shell. */
  public static String shellArgument(String text) {
    return text.matches("[\\w=./-]+") ? text : "'" + text.replace("'", "'\\''") + "'";
  }
}
