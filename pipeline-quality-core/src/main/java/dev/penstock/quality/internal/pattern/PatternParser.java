package dev.penstock.quality.internal.pattern;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * Reads ECMA-262 as JavaScript does with the {@code u} flag. It also takes the punctuation that
 * JavaScript takes only without that flag, such as {@code \-} or a lone brace. It refuses what
 * JavaScript would then take for plain text although other dialects give it a meaning.
 */
public final class PatternParser {
  private static final int MAX_LENGTH = 10_000;
  private static final int MAX_DEPTH = 50;
  private static final int MAX_COUNT = 1_000_000;
  private static final String NAME = "<([\\p{L}_$][\\p{L}\\p{M}\\p{Nd}_$]*+)>";
  private static final Pattern GROUP_NAME = Pattern.compile("\\?" + NAME);
  private static final Pattern REFERENCE = Pattern.compile("\\\\(?:([1-9]\\d*+)|k" + NAME + ")");
  private static final Pattern LOOK = Pattern.compile("\\?(<?)([=!])");
  private static final Pattern TIMES = Pattern.compile("[*+?]|\\{(\\d++)(?:,(\\d*+))?}");
  private static final Pattern NO_MINIMUM = Pattern.compile("\\{,\\d++}");

  private final PatternScanner scanner;
  private final CodePointSetParser sets;
  private final Set<String> labels = new HashSet<>();
  private int groups;

  private PatternParser(String pattern) {
    scanner = new PatternScanner(pattern);
    sets = new CodePointSetParser(scanner);
  }

  /**
   * Reads a whole pattern.
   *
   * @throws IllegalArgumentException whose message completes "The pattern ..."
   */
  public static RegexTerm parse(String pattern) {
    if (pattern.codePointCount(0, pattern.length()) > MAX_LENGTH) {
      throw new IllegalArgumentException(
          "is past the limit of 10,000 characters; list values under 'enum' instead");
    }
    PatternParser parser = new PatternParser(pattern);
    RegexTerm whole = parser.choice(0);
    if (parser.scanner.take(")")) {
      throw parser.scanner.mistake("no group is open; write \\) for the character");
    }
    return whole;
  }

  private RegexTerm choice(int depth) {
    List<RegexTerm> options = new ArrayList<>();
    do {
      List<RegexTerm> terms = new ArrayList<>();
      while (!scanner.atEnd() && !scanner.sees("|") && !scanner.sees(")")) {
        terms.add(repeated(atom(depth)));
      }
      options.add(new RegexTerm.SequenceTerm(List.copyOf(terms)));
    } while (scanner.take("|"));
    return options.size() == 1 ? options.get(0) : new RegexTerm.ChoiceTerm(List.copyOf(options));
  }

  private RegexTerm repeated(RegexTerm atom) {
    MatchResult times =
        atom instanceof RegexTerm.AnchorTerm || atom instanceof RegexTerm.LookAround
            ? null
            : scanner.take(TIMES).orElse(null);
    if (times == null) {
      return atom;
    }
    int min = times.group().equals("+") ? 1 : 0;
    int max = times.group().equals("?") ? 1 : RegexTerm.RepeatTerm.ENDLESS;
    if (times.group(1) != null) {
      min = count(times.group(1));
      max = times.group(2) == null ? min : times.group(2).isEmpty() ? max : count(times.group(2));
    }
    if (min > max) {
      throw scanner.mistake("the counts are out of order; put the smaller one first");
    }
    if (scanner.take("+")) {
      throw scanner.mistake("there are no possessive repeats; leave out the last +");
    }
    return new RegexTerm.RepeatTerm(atom, min, max, scanner.take("?"));
  }

  private int count(String digits) {
    if (Double.parseDouble(digits) > MAX_COUNT) {
      throw new IllegalArgumentException("has a count past the limit of 1,000,000; use * or +");
    }
    return Integer.parseInt(digits);
  }

  private RegexTerm atom(int depth) {
    if (scanner.take(TIMES).isPresent()) {
      throw scanner.mistake(
          "there is nothing to repeat; put \\ before a sign that is meant as text");
    }
    if (scanner.take(NO_MINIMUM).isPresent()) {
      throw scanner.mistake("a count needs its minimum; write {0,n}, or \\{ for the character");
    }
    if (scanner.take("(")) {
      return group(depth + 1);
    }
    if (scanner.take("^")) {
      return RegexTerm.AnchorTerm.START;
    }
    if (scanner.take("$")) {
      return RegexTerm.AnchorTerm.END;
    }
    if (scanner.take("\\b")) {
      return RegexTerm.AnchorTerm.WORD_BOUNDARY;
    }
    if (scanner.take("\\B")) {
      return RegexTerm.AnchorTerm.NO_WORD_BOUNDARY;
    }
    return scanner
        .take(REFERENCE)
        .<RegexTerm>map(it -> new RegexTerm.BackReference(it.group(it.group(1) != null ? 1 : 2)))
        .orElseGet(sets::next);
  }

  private RegexTerm group(int depth) {
    if (depth > MAX_DEPTH) {
      throw new IllegalArgumentException(
          "has groups nested past the limit of " + MAX_DEPTH + "; flatten them");
    }
    Optional<MatchResult> look = scanner.take(LOOK);
    if (look.isPresent()) {
      return new RegexTerm.LookAround(
          body(depth), !look.get().group(1).isEmpty(), look.get().group(2).equals("!"));
    }
    if (scanner.take("?:")) {
      return body(depth);
    }
    Optional<String> name = scanner.take(GROUP_NAME).map(it -> it.group(1));
    if (name.isEmpty() && scanner.take("?")) {
      throw scanner.mistake(otherGroup());
    }
    if (name.isPresent() && !labels.add(name.get())) {
      throw scanner.mistake("two groups have this name; rename one");
    }
    String number = Integer.toString(++groups);
    return new RegexTerm.CaptureGroup(
        body(depth), name.map(it -> Set.of(number, it)).orElse(Set.of(number)));
  }

  private RegexTerm body(int depth) {
    RegexTerm body = choice(depth);
    if (!scanner.take(")")) {
      throw scanner.mistake("a group is not closed; add ), or write \\( for the character");
    }
    return body;
  }

  private String otherGroup() {
    if (scanner.sees(">")) {
      return "there are no atomic groups; write (?:...)";
    }
    return scanner.sees("<") || scanner.sees("P")
        ? "a named group is written (?<name>...)"
        : "there are no flags; write [Aa] for (?i)a, [^] for (?s). and (?:^|\\n) for (?m)^";
  }
}
