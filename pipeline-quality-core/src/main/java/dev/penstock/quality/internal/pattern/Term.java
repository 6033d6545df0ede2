package dev.penstock.quality.internal.pattern;

import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** A pattern, or a part of one. A {@link CodePointSet} stands for one character. */
public sealed interface Term
    permits CodePointSet,
        Term.Anchor,
        Term.Sequence,
        Term.Choice,
        Term.Repeat,
        Term.Capture,
        Term.Look,
        Term.Reference {

  default List<Term> children() {
    return List.of();
  }

  /** This term and all that it holds. */
  default Stream<Term> flatten() {
    return Stream.concat(Stream.of(this), children().stream().flatMap(Term::flatten));
  }

  enum Anchor implements Term {
    START,
    END,
    WORD_BOUNDARY,
    NO_WORD_BOUNDARY
  }

  record Sequence(List<Term> children) implements Term {}

  record Choice(List<Term> children) implements Term {}

  record Repeat(Term body, int min, int max, boolean lazy) implements Term {
    public static final int ENDLESS = Integer.MAX_VALUE;

    @Override
    public List<Term> children() {
      return List.of(body);
    }

    /** The count in the braces that every dialect reads. */
    String braces() {
      return "{" + min + "," + (max == ENDLESS ? "" : max) + "}";
    }
  }

  /** A capturing group. Its {@code labels} are its number, and its name if it has one. */
  record Capture(Term body, Set<String> labels) implements Term {
    @Override
    public List<Term> children() {
      return List.of(body);
    }
  }

  /** A look-ahead or a look-behind. */
  record Look(Term body, boolean behind, boolean negative) implements Term {
    @Override
    public List<Term> children() {
      return List.of(body);
    }
  }

  /** A back reference to the {@link Capture} with this label. */
  record Reference(String label) implements Term {}
}
