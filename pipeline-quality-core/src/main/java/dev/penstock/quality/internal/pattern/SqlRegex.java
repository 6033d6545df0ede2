package dev.penstock.quality.internal.pattern;

import static java.util.stream.Collectors.joining;

import java.util.Optional;
import java.util.stream.Stream;

/**
 * Writes a pattern for a database, where that is sure to find what ECMA-262 does. Every class is
 * spelled out by code points, so neither a locale nor a version of Unicode matters.
 */
public enum SqlRegex {
  POSTGRESQL("\\U%08x"),

  /** The matcher of DuckDB. */
  RE2("\\x{%x}");

  /** PostgreSQL refuses a larger count. */
  private static final int MAX_COUNT = 255;

  /** Both databases copy a term for each round of a count, and refuse too large a pattern. */
  private static final int MAX_SIZE = 2_000;

  private final String escape;

  SqlRegex(String escape) {
    this.escape = escape;
  }

  /** Translates a pattern, or gives empty if the row engine must match it. */
  public Optional<String> translate(String pattern) {
    RegexTerm whole = PatternParser.parse(pattern);
    return whole.flatten().allMatch(SqlRegex::isPortable) && size(whole) <= MAX_SIZE
        ? Optional.of(write(whole))
        : Optional.empty();
  }

  /** A repeated group is not portable, since it may run away in the row engine but not in SQL. */
  private static boolean isPortable(RegexTerm term) {
    if (term instanceof CodePointSet set) {
      return set.properties().isEmpty() && !set.ranges().isEmpty();
    }
    if (term instanceof RegexTerm.RepeatTerm repeat) {
      return copies(repeat) <= MAX_COUNT
          && (repeat.max() <= 1 || repeat.body() instanceof CodePointSet);
    }
    return term instanceof RegexTerm.AnchorTerm
        ? term == RegexTerm.AnchorTerm.START || term == RegexTerm.AnchorTerm.END
        : !(term instanceof RegexTerm.LookAround || term instanceof RegexTerm.BackReference);
  }

  private static int copies(RegexTerm.RepeatTerm repeat) {
    return Math.max(1, repeat.max() == RegexTerm.RepeatTerm.ENDLESS ? repeat.min() : repeat.max());
  }

  private static long size(RegexTerm term) {
    long inner = term.children().stream().mapToLong(SqlRegex::size).sum();
    return term instanceof CodePointSet set
        ? set.ranges().size()
        : term instanceof RegexTerm.RepeatTerm repeat ? inner * copies(repeat) : inner + 1;
  }

  private String write(RegexTerm term) {
    if (term instanceof CodePointSet set) {
      return set.isSingle()
          ? literal(set.ranges().get(0).first())
          : set.ranges().stream()
              .map(range -> literal(range.first()) + "-" + literal(range.last()))
              .collect(joining("", "[", "]"));
    }
    if (term instanceof RegexTerm.AnchorTerm) {
      return term == RegexTerm.AnchorTerm.START ? "^" : "$";
    }
    if (term instanceof RegexTerm.RepeatTerm repeat) {
      return "(?:" + write(repeat.body()) + ")" + repeat.braces();
    }
    Stream<String> parts = term.children().stream().map(this::write);
    return term instanceof RegexTerm.ChoiceTerm
        ? parts.collect(joining("|", "(?:", ")"))
        : parts.collect(joining());
  }

  private String literal(int point) {
    return CodePointSet.WORD.contains(point) ? Character.toString(point) : escape.formatted(point);
  }
}
