package dev.penstock.runtime.internal.yaml;

import java.util.List;
import java.util.regex.Pattern;

/**
 * Finds characters from web pages and word processors that look like YAML's punctuation, but are
 * text to it. They are not repaired, since only the author knows which was meant.
 */
final class LookalikeCharacters {
  private static final String ODD = "[\\p{Zs}\\u200b\\u2060\\ufeff&&[^ ]]";
  private static final Pattern ODD_SPACE = Pattern.compile(ODD);
  private static final Pattern IN_LAYOUT = Pattern.compile("^[ -]*+(?:[\\w.-]++:)?" + ODD);
  private static final Pattern IN_VALUE = Pattern.compile("^%1$s|%1$s(?:#|$)".formatted(ODD));
  private static final Pattern IN_KEY = Pattern.compile(":" + ODD);
  private static final Pattern CURLY =
      Pattern.compile("(?s)[\\u2018\\u201c\\u201e].*[\\u2019\\u201c\\u201d]");

  private final List<String> lines;
  private final YamlProblems problems;
  private boolean found;

  LookalikeCharacters(String text, YamlProblems problems) {
    lines = text.lines().toList();
    this.problems = problems;
  }

  boolean found() {
    return found;
  }

  /** Looks for what may have stopped the parser on line {@code stop}. */
  void checkBroken(int stop) {
    for (int line = 1; line <= lines.size(); line++) {
      check(line, line(line), line == stop ? ODD_SPACE : IN_LAYOUT);
    }
  }

  /** Checks an unquoted key or value, into which an odd space may have pulled the punctuation. */
  void checkPlain(String text, int firstLine, int lastLine) {
    for (int line = firstLine; line <= lastLine; line++) {
      check(line, line(line), IN_LAYOUT);
    }
    check(firstLine, text, IN_VALUE);
    if (CURLY.matcher(text).matches()) {
      found = true;
      problems.add(firstLine, "it has curly quotes, which YAML keeps as text; use \" or '");
    }
  }

  void checkKey(String key, int line) {
    check(line, key, IN_KEY);
  }

  /** The text of a line, counted from 1; empty if there is no such line. */
  String line(int number) {
    return number < 1 || number > lines.size() ? "" : lines.get(number - 1);
  }

  private void check(int line, String text, Pattern where) {
    where
        .matcher(text)
        .results()
        .flatMap(place -> ODD_SPACE.matcher(place.group()).results())
        .findFirst()
        .ifPresent(space -> note(line, space.group().charAt(0)));
  }

  private void note(int line, char space) {
    found = true;
    String kind = space == 0xa0 || space == 0x202f ? "a non-breaking" : "an unusual";
    String fix = Character.isSpaceChar(space) ? "type a plain space in its place" : "delete it";
    problems.add(line, "it has %s space (U+%04X); %s".formatted(kind, (int) space, fix));
  }
}
