package dev.penstock.runtime.internal.text;

import java.util.BitSet;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Takes secrets out of text that is about to be logged, stored or thrown. */
public final class SecretRedactor {
  /** Knows what credentials look like, and no particular secret. */
  public static final SecretRedactor PATTERNS = new SecretRedactor(List.of());

  public static final String MASK = "***";

  /** Masking a shorter value would shred the text, and give the value away by its gaps. */
  public static final int MIN_SECRET_LENGTH = 4;

  private static final int MIN_CUT_LENGTH = 8;

  private static final String NAME =
      "(?:password|passwd|passphrase|pwd|secret|token|accountkey|(?:api|access|private|secret)[_-]?key)";
  private static final String VALUE = "(?:\"[^\"]*+\"|'[^']*+'|\\{[^}]*+}|[^\\s&;]++)";

  // Each pattern keeps its first group. User info runs to the last @, since passwords hold any
  // sign.
  private static final List<Pattern> CREDENTIALS =
      Stream.of(
              "(//[^\\s/:@]{0,256}:)\\S{1,1024}(?=@)",
              "(jdbc:oracle:\\w{1,8}:[^\\s/@]{1,256}/)\\S{1,1024}(?=@)",
              "(" + NAME + "[\"']?\\s{0,4}(?:=|(?<=[\"']):)\\s{0,4})" + VALUE,
              "((?:password|api[_-]?key): {1,4})" + VALUE,
              "((?<![\\w-])--(?!no-)(?:\\w{1,20}-)?(?:password|token|api-key) {1,4})(?!-)" + VALUE,
              "(pst_)(?-i:[\\w-]{43})(?![\\w-])",
              "([?&](?:sig|x-amz-signature|x-goog-signature)=)" + VALUE,
              "(\\bbearer\\s|authorization:\\s?basic\\s)[\\w.~+/=-]++")
          .map(regex -> Pattern.compile(regex, Pattern.CASE_INSENSITIVE))
          .toList();

  /** Often a credential, but too doubtful to refuse a file for: it can be a price per token. */
  private static final Pattern DOUBTFUL =
      Pattern.compile("(?i)((?:secret|token): {1,4})(?=\\S{8})(?=\\S{0,256}\\d)" + VALUE);

  private static final List<Pattern> MASKED =
      Stream.concat(CREDENTIALS.stream(), Stream.of(DOUBTFUL)).toList();

  /** Every match of a credential's pattern has an @ or one of these, which are quick to find. */
  private static final SubstringFinder CUES =
      new SubstringFinder(
          List.of(
              "pass", "pwd", "secret", "token", "key", "pst_", "sig", "bearer", "authorization"),
          true);

  private static final Pattern REFERENCE = Pattern.compile("\\$\\{env:[^}]{0,200}}");
  private static final Pattern SHELL_VARIABLE = Pattern.compile("\\$(?=[A-Za-z_{(])");

  /** In {@code //host:5432/db?user=me@corp}, what follows the colon is no password. */
  private static final Pattern PORT = Pattern.compile("(//[^\\s/:@]{1,256}):\\d{2,5}(?=[/;])");

  /** Stands where a variable was; a private-use character, which no pattern treats specially. */
  private static final String VARIABLE = "\uE000";

  private final List<String> secrets;

  /** Masks these exact values, as well as whatever looks like a credential. */
  public SecretRedactor(Collection<String> secrets) {
    this.secrets =
        secrets.stream()
            .filter(secret -> secret.length() >= MIN_SECRET_LENGTH)
            .sorted(Comparator.comparingInt(String::length).reversed())
            .toList();
  }

  /** Whether the text spells out a credential, rather than referring to one. */
  public static boolean holdsCredential(String text) {
    String rest = PORT.matcher(REFERENCE.matcher(text).replaceAll(VARIABLE)).replaceAll("$1");
    return CREDENTIALS.stream()
        .flatMap(credential -> credential.matcher(rest).results())
        .map(match -> rest.substring(match.end(1), match.end()).replaceFirst("^[\"']", ""))
        .anyMatch(value -> !value.startsWith(VARIABLE));
  }

  /** As {@link #holdsCredential}, for words among which a shell may expand {@code $NAME}. */
  public static boolean commandHoldsCredential(List<String> words) {
    String line = REFERENCE.matcher(String.join(" ", words)).replaceAll(VARIABLE);
    return holdsCredential(SHELL_VARIABLE.matcher(line).replaceAll(VARIABLE));
  }

  /** Reports the start and end of each credential in a long text, looking at one line at a time. */
  public static void findCredentials(String text, BiConsumer<Integer, Integer> found) {
    BitSet cues = new BitSet();
    CUES.find(text, (start, end) -> cues.set(start));
    for (int at = text.indexOf('@'); at >= 0; at = text.indexOf('@', at + 1)) {
      cues.set(at);
    }
    for (int at = cues.nextSetBit(0); at >= 0; at = cues.nextSetBit(lineEnd(text, at))) {
      String line = text.substring(text.lastIndexOf('\n', at) + 1, lineEnd(text, at));
      int start = lineEnd(text, at) - line.length();
      for (Pattern credential : MASKED) {
        Matcher match = credential.matcher(line);
        while (match.find()) {
          found.accept(start + match.end(1), start + match.end());
        }
      }
    }
  }

  private static int lineEnd(String text, int index) {
    int end = text.indexOf('\n', index);
    return end < 0 ? text.length() : end;
  }

  /** Masks only the exact values, and the start of one that {@link SafeText#shorten} has cut. */
  public String maskValues(String text) {
    String result = text;
    for (String secret : secrets) {
      result = result.replace(secret, MASK);
      String start = secret.substring(0, Math.min(secret.length(), MIN_CUT_LENGTH));
      for (int end = secret.length() - 1; end >= MIN_CUT_LENGTH && result.contains(start); end--) {
        result = result.replace(secret.substring(0, end) + "...", MASK);
      }
    }
    return result;
  }

  public String apply(String text) {
    String result = maskValues(text);
    for (Pattern credential : MASKED) {
      result = credential.matcher(result).replaceAll("$1" + MASK);
    }
    return result;
  }
}
