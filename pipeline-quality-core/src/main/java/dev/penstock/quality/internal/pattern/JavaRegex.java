package dev.penstock.quality.internal.pattern;

import java.util.IdentityHashMap;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/**
 * Writes a pattern for {@code java.util.regex}, so that it is found in just the values in which
 * ECMA-262 finds it. Every parenthesis in the result belongs to a group.
 */
public final class JavaRegex {
  private static final int ASCII = 128;
  private static final int MAX_COUNT_BEHIND = 1_000;

  /** The longest pattern has fewer terms, so only the copies of a repeat can exceed this. */
  private static final int MAX_TERMS = 15_000;

  /** Java steps over whole code points only if its pattern holds one beyond the BMP. */
  private static final String BY_CODE_POINT = Character.toString(0x10000) + "{0}";

  private final StringBuilder out = new StringBuilder();
  private final BackReferences references;
  private final IdentityHashMap<RegexTerm.CaptureGroup, Integer> numbers = new IdentityHashMap<>();
  private int captures;
  private int terms;

  private JavaRegex(RegexTerm pattern) {
    references = new BackReferences(pattern);
  }

  /**
   * Translates a whole pattern.
   *
   * @throws IllegalArgumentException whose message completes "The pattern ...", if Java cannot
   *     match it exactly
   */
  public static Pattern of(RegexTerm pattern) {
    JavaRegex writer = new JavaRegex(pattern);
    writer.write(pattern, false);
    try {
      return Pattern.compile(writer.out + BY_CODE_POINT);
    } catch (PatternSyntaxException e) {
      throw tooLarge();
    }
  }

  private void write(RegexTerm term, boolean behind) {
    if (++terms > MAX_TERMS) {
      throw tooLarge();
    }
    if (term instanceof CodePointSet set) {
      out.append(characters(set));
    } else if (term instanceof RegexTerm.AnchorTerm anchor) {
      out.append(anchor(anchor));
    } else if (term instanceof RegexTerm.ChoiceTerm) {
      String before = "(?:";
      for (RegexTerm option : term.children()) {
        out.append(before);
        write(option, behind);
        before = "|";
      }
      out.append(')');
    } else if (term instanceof RegexTerm.RepeatTerm repeat) {
      repeat(repeat, behind);
    } else if (term instanceof RegexTerm.LookAround look) {
      out.append(look.behind() ? "(?<" : "(?").append(look.negative() ? '!' : '=');
      write(look.body(), look.behind());
      out.append(')');
    } else if (term instanceof RegexTerm.CaptureGroup group && references.isRead(group)) {
      int number = captures++;
      numbers.put(group, number);
      out.append("(?<text").append(number).append('>');
      write(group.body(), behind);
      out.append(")(?<set").append(number).append(">)");
    } else if (term instanceof RegexTerm.BackReference reference) {
      // The empty group matches exactly when the group before it took part.
      references
          .target(reference)
          .map(numbers::get)
          .ifPresent(it -> out.append("(?:\\k<text%1$s>|(?!\\k<set%1$s>))".formatted(it)));
    } else {
      term.children().forEach(child -> write(child, behind));
    }
  }

  private void repeat(RegexTerm.RepeatTerm repeat, boolean behind) {
    RegexTerm body = repeat.body();
    boolean single = body instanceof CodePointSet;
    boolean optional = repeat.min() == 0 && repeat.max() == 1;
    if (behind && (single ? repeat.max() > MAX_COUNT_BEHIND : !optional)) {
      throw new IllegalArgumentException(
          "has a look-behind that repeats a group, or a character more than 1,000 times; write a count such as \\d{1,20}");
    }
    // Java stops repeating at a round that matches nothing, even before the minimum is reached.
    int copies = repeat.min() > 1 && isEmptyAtSomePlaces(body) ? repeat.min() - 1 : 0;
    // Each group costs stack in every round, so no needless group is added.
    boolean bare = single || isWrittenAsGroup(body);
    for (int i = 0; i <= copies; i++) {
      out.append(bare ? "" : "(?:");
      write(body, behind);
      out.append(bare ? "" : ")");
    }
    int min = repeat.min() - copies;
    boolean endless = repeat.max() == RegexTerm.RepeatTerm.ENDLESS;
    int max = endless ? repeat.max() : repeat.max() - copies;
    out.append(
        endless && min <= 1
            ? (min == 0 ? "*" : "+")
            : optional ? "?" : new RegexTerm.RepeatTerm(body, min, max, false).braces());
    out.append(repeat.lazy() ? "?" : "");
  }

  private boolean isWrittenAsGroup(RegexTerm term) {
    return (term instanceof RegexTerm.CaptureGroup group && !references.isRead(group))
        ? isWrittenAsGroup(group.body())
        : term instanceof RegexTerm.ChoiceTerm;
  }

  private static boolean isEmptyAtSomePlaces(RegexTerm term) {
    return canBeEmpty(term, true) && !canBeEmpty(term, false);
  }

  /** Whether the term matches the empty text, if all of its conditions hold or if none does. */
  private static boolean canBeEmpty(RegexTerm term, boolean conditions) {
    if (term instanceof CodePointSet) {
      return false;
    }
    if (term instanceof RegexTerm.AnchorTerm
        || term instanceof RegexTerm.LookAround
        || term instanceof RegexTerm.BackReference) {
      return conditions;
    }
    if (term instanceof RegexTerm.ChoiceTerm) {
      return term.children().stream().anyMatch(child -> canBeEmpty(child, conditions));
    }
    return (term instanceof RegexTerm.RepeatTerm repeat && repeat.min() == 0)
        || term.children().stream().allMatch(child -> canBeEmpty(child, conditions));
  }

  /** Spells out word boundaries, since Java's own also know letters beyond ASCII. */
  private static String anchor(RegexTerm.AnchorTerm anchor) {
    return switch (anchor) {
      case START -> "\\A";
      case END -> "\\z";
      case WORD_BOUNDARY -> "(?:(?<=\\w)(?!\\w)|(?<!\\w)(?=\\w))";
      case NO_WORD_BOUNDARY -> "(?:(?<=\\w)(?=\\w)|(?<!\\w)(?!\\w))";
    };
  }

  /**
   * Lists ASCII characters singly, since Java looks those up in a table but tries ranges in turn.
   */
  private static String characters(CodePointSet set) {
    if (set.isSingle() && set.ranges().get(0).first() < ASCII) {
      return literal(set.ranges().get(0).first());
    }
    StringBuilder table = new StringBuilder();
    StringBuilder others = new StringBuilder(String.join("", set.properties()));
    for (CodePointSet.PointRange range : set.ranges()) {
      for (int point = range.first(); point <= range.last() && point < ASCII; point++) {
        table.append(literal(point));
      }
      if (range.last() >= ASCII) {
        others.append(literal(Math.max(ASCII, range.first())) + "-" + literal(range.last()));
      }
    }
    if (table.isEmpty() && others.isEmpty()) {
      return "[^\\x00-\\x{10ffff}]";
    }
    return (set.negated() ? "[^" : "[")
        + (table.isEmpty() || others.isEmpty()
            ? table.append(others)
            : "[" + table + "][" + others + "]")
        + "]";
  }

  private static String literal(int point) {
    return point < ASCII && Character.isLetterOrDigit(point)
        ? Character.toString(point)
        : "\\x{" + Integer.toHexString(point) + "}";
  }

  private static IllegalArgumentException tooLarge() {
    return new IllegalArgumentException("is too large to compile; lower its counts, or split it");
  }
}
