package dev.starloom.service;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.util.Comparator;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Keeps passwords out of what is printed and stored. Libraries quote their settings in messages, so
 * the secrets that this process was given are remembered and masked wherever they turn up.
 */
public final class Secrets {
  private static final String MASK = "***";
  private static final String SECRET_WORD = "(?:password|passwd|pwd|secret|token)";
  private static final Pattern SECRET_NAME =
      Pattern.compile("(?i).*(?:" + SECRET_WORD + "|jaas\\.config|user\\.info|keystore\\.key)");
  private static final Pattern USER_INFO = Pattern.compile("(?<=//)[^/@:\\s]*:([^/?\\s]*)@");
  private static final Pattern PARAMETER =
      Pattern.compile("(?i)(?<=[?&;])\\w*" + SECRET_WORD + "=([^&]*)&?");
  private static final Pattern JAAS_OPTION =
      Pattern.compile("(?i)" + SECRET_WORD + "\\s*=\\s*(?:\"([^\"]*)\"|'([^']*)'|([^\\s;]+))");

  // Longest first, so that a secret inside another does not leave the rest of that one showing.
  private static final Set<String> KNOWN =
      new ConcurrentSkipListSet<>(
          Comparator.comparingInt(String::length).reversed().thenComparing(s -> s));

  private Secrets() {}

  /** Has {@link #mask} hide this value from now on. */
  public static void keep(@Nullable String secret) {
    if (secret != null && !secret.isBlank()) {
      KNOWN.add(secret);
    }
  }

  /** Keeps the passwords in a URL, as written and as decoded. */
  public static void keepThoseIn(@Nullable String url) {
    for (Pattern place : new Pattern[] {USER_INFO, PARAMETER}) {
      for (Matcher found = place.matcher(url == null ? "" : url); found.find(); ) {
        keep(found.group(1));
        keep(URLDecoder.decode(found.group(1).replaceAll("%(?!\\p{XDigit}{2})", "%25"), UTF_8));
      }
    }
  }

  /** Whether a setting of this name holds a secret. */
  public static boolean isSecret(String setting) {
    return SECRET_NAME.matcher(setting).matches();
  }

  static void keepIfSecret(String setting, String value) {
    keepThoseIn(value);
    if (isSecret(setting)) {
      keep(value);
      if (setting.endsWith("user.info")) {
        keep(value.substring(value.indexOf(':') + 1));
      }
      for (Matcher option = JAAS_OPTION.matcher(value); option.find(); ) {
        keep(option.group(1));
        keep(option.group(2));
        keep(option.group(3));
      }
    }
  }

  /** A URL without its passwords, which still names the same server. */
  public static String strip(String url) {
    String bare = PARAMETER.matcher(USER_INFO.matcher(url).replaceAll("")).replaceAll("");
    return bare.replaceFirst("[?&;]$", "");
  }

  /** Any text with the known secrets hidden. */
  public static String mask(String text) {
    String masked = text;
    for (String secret : KNOWN) {
      if (masked.contains(secret)) {
        // Whole words only: "jdbc:***ql" would tell that the password is "postgres".
        masked =
            masked.replaceAll("(?<!\\p{Alnum})" + Pattern.quote(secret) + "(?!\\p{Alnum})", MASK);
      }
    }
    return masked;
  }
}
