package dev.penstock.quality.internal.pattern;

import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** A pattern, or a part of one. A {@link CodePointSet} stands for one character. */
public sealed interface RegexTerm
    permits CodePointSet,
        RegexTerm.AnchorTerm,
        RegexTerm.SequenceTerm,
        RegexTerm.ChoiceTerm,
        RegexTerm.RepeatTerm,
        RegexTerm.CaptureGroup,
        RegexTerm.LookAround,
        RegexTerm.BackReference {

  default List<RegexTerm> children() {
    return List.of();
  }

  /** This term and all that it holds. */
  default Stream<RegexTerm> flatten() {
    return Stream.concat(Stream.of(this), children().stream().flatMap(RegexTerm::flatten));
  }

  enum AnchorTerm implements RegexTerm {
    START,
    END,
    WORD_BOUNDARY,
    NO_WORD_BOUNDARY
  }

  record SequenceTerm(List<RegexTerm> children) implements RegexTerm {}

  record ChoiceTerm(List<RegexTerm> children) implements RegexTerm {}

  record RepeatTerm(RegexTerm body, int min, int max, boolean lazy) implements RegexTerm {
    public static final int ENDLESS = Integer.MAX_VALUE;

    @Override
    public List<RegexTerm> children() {
      return List.of(body);
    }

    /** The count in the braces that every dialect reads. */
    String braces() {
      return "{" + min + "," + (max == ENDLESS ? "" : max) + "}";
    }
  }

  /** A capturing group. Its {@code labels} are its number, and its name if it has one. */
  record CaptureGroup(RegexTerm body, Set<String> labels) implements RegexTerm {
    @Override
    public List<RegexTerm> children() {
      return List.of(body);
    }
  }

  /** A look-ahead or a look-behind. */
  record LookAround(RegexTerm body, boolean behind, boolean negative) implements RegexTerm {
    @Override
    public List<RegexTerm> children() {
      return List.of(body);
    }
  }

  /** A back reference to the {@link CaptureGroup} with this label. */
  record BackReference(String label) implements RegexTerm {}
}
