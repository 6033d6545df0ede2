package dev.penstock.quality.internal.sql;

import static java.util.Objects.requireNonNullElse;

import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A pattern in the part of the syntax that means the same to Java, PostgreSQL and RE2. Repeated
 * groups are left out, since they can run away in Java alone.
 *
 * @param hasDollar Java's {@code $} also matches before a last line break, and the others' does not
 */
record PortablePattern(String text, boolean hasDollar) {
  private static final String PLAIN = "[\\p{Alnum} _@:/,;=!#%'\"<>~\\u00c0-\\u2027\\u202a-\\ud7ff]";
  private static final String ESCAPED = "\\\\[\\p{Punct}&&[^_]]";
  private static final Pattern MEMBER =
      Pattern.compile(
          "\\G(?:(?<same>[0-9]-[0-9]|[a-z]-[a-z]|[A-Z]-[A-Z])|(?<single>"
              + PLAIN
              + "|[.+*?$(){}|]|"
              + ESCAPED
              + ")(?!-.)|(?<set>\\\\[dws])(?!-.)|(?<dash>^-(?!-.)|-$))");
  private static final Pattern TOKEN =
      Pattern.compile(
          "\\G(?:(?<atom>"
              + PLAIN
              + "|[-&]|"
              + ESCAPED
              + "|\\\\[dwsDWS]|\\.|\\[(?:[^\\[\\]\\\\]|\\\\.){1,200}])"
              + "(?:(?<times>[*+?]|\\{(?:1?\\d?\\d)(?:,(?:1?\\d?\\d)?)?})\\??)?|(?<open>\\((?:\\?:|(?!\\?)))|(?<same>\\)\\??|[|^])|(?<end>\\$|\\\\z))");
  private static final Map<Character, String> SETS =
      Map.of('d', "0-9", 'w', "A-Za-z0-9_", 's', " \\t\\n\\v\\f\\r");

  static Optional<PortablePattern> of(String pattern) {
    StringBuilder text = new StringBuilder();
    boolean dollar = false;
    int end = 0;
    for (Matcher token = TOKEN.matcher(pattern); token.find(); end = token.end()) {
      if (token.group("atom") != null) {
        Optional<String> atom = atom(token.group("atom"));
        if (atom.isEmpty()) {
          return Optional.empty();
        }
        text.append(atom.get()).append(requireNonNullElse(token.group("times"), ""));
      } else {
        dollar |= token.group().equals("$");
        text.append(
            token.group("open") != null ? "(?:" : token.group("end") != null ? "$" : token.group());
      }
    }
    return end == pattern.length()
        ? Optional.of(new PortablePattern(text.toString(), dollar))
        : Optional.empty();
  }

  private static Optional<String> atom(String atom) {
    if (atom.equals(".")) {
      return Optional.of("[^\\n\\r\u0085\u2028\u2029]");
    }
    if (atom.matches("\\\\[dwsDWS]")) {
      char letter = atom.charAt(1);
      return Optional.of(
          (Character.isUpperCase(letter) ? "[^" : "[")
              + SETS.get(Character.toLowerCase(letter))
              + "]");
    }
    if (!atom.startsWith("[")) {
      return Optional.of(atom);
    }
    int start = atom.startsWith("[^") ? 2 : 1;
    String members = atom.substring(start, atom.length() - 1);
    StringBuilder text = new StringBuilder(atom.substring(0, start));
    int end = 0;
    for (Matcher member = MEMBER.matcher(members); member.find(); end = member.end()) {
      // PostgreSQL gives [: [. and [= meanings of their own.
      String own = member.group();
      text.append(
          member.group("set") != null
              ? SETS.get(own.charAt(1))
              : own.matches("[-:.=]") ? "\\" + own : own);
    }
    return end > 0 && end == members.length() ? Optional.of(text + "]") : Optional.empty();
  }
}
