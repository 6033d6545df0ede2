package dev.penstock.spark.internal.quality;

import dev.penstock.quality.internal.pattern.CodePointSet;
import dev.penstock.quality.internal.pattern.PatternParser;
import dev.penstock.quality.internal.pattern.RegexTerm;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;

/**
 * A pattern that is one row of characters and classes, each maybe repeated. It finds a match in
 * ASCII text in one pass, with no backtracking: bit n of a state says that n places are filled.
 */
final class SimplePattern implements Serializable {
  private static final int ASCII = 128;

  /** For each character, the places that take it. */
  private final long[] takers = new long[ASCII];

  private final boolean fromStart;
  private final boolean toEnd;
  private long optional;
  private long repeating;
  private int places;

  private SimplePattern(boolean fromStart, boolean toEnd) {
    this.fromStart = fromStart;
    this.toEnd = toEnd;
  }

  /** Compiles a valid pattern; empty if it is not of this simple form. */
  static Optional<SimplePattern> of(String pattern) {
    if (!(PatternParser.parse(pattern) instanceof RegexTerm.SequenceTerm whole)) {
      return Optional.empty();
    }
    List<RegexTerm> terms = whole.children();
    boolean fromStart = !terms.isEmpty() && terms.get(0) == RegexTerm.AnchorTerm.START;
    boolean toEnd = !terms.isEmpty() && terms.get(terms.size() - 1) == RegexTerm.AnchorTerm.END;
    SimplePattern simple = new SimplePattern(fromStart, toEnd);
    for (RegexTerm term : terms.subList(fromStart ? 1 : 0, terms.size() - (toEnd ? 1 : 0))) {
      if (!simple.add(
          term instanceof RegexTerm.RepeatTerm repeat
              ? repeat
              : new RegexTerm.RepeatTerm(term, 1, 1, false))) {
        return Optional.empty();
      }
    }
    return Optional.of(simple);
  }

  /** True only if the pattern is found in this UTF-8 text. False decides nothing. */
  boolean surelyMatches(byte[] text) {
    long first = skipOptional(1);
    long again = fromStart ? 0 : first;
    long last = 1L << places;
    long enough = toEnd ? 0 : last;
    long state = first;
    for (int i = 0; i < text.length && (state & enough) == 0; i++) {
      if (text[i] < 0) {
        return false;
      }
      state = skipOptional(((state << 1) | (state & repeating)) & takers[text[i]]) | again;
    }
    return (state & last) != 0;
  }

  /** Adds the places that are reached by skipping optional ones, with the carry of an addition. */
  private long skipOptional(long state) {
    long entered = (state << 1) & optional;
    return state | entered | (((optional + entered) ^ optional) & optional);
  }

  /** Adds a term; false if it is no plain class, or too few bits are left for it. */
  private boolean add(RegexTerm.RepeatTerm repeat) {
    boolean endless = repeat.max() == RegexTerm.RepeatTerm.ENDLESS;
    int max = endless ? Math.max(1, repeat.min()) : repeat.max();
    if (!(repeat.body() instanceof CodePointSet set)
        || !set.properties().isEmpty()
        || places + max >= Long.SIZE - 1) {
      return false;
    }
    for (int i = 0; i < max; i++) {
      long place = 1L << ++places;
      optional |= i < repeat.min() ? 0 : place;
      repeating |= endless && i == max - 1 ? place : 0;
      for (int character = 0; character < ASCII; character++) {
        takers[character] |= set.contains(character) ? place : 0;
      }
    }
    return true;
  }
}
