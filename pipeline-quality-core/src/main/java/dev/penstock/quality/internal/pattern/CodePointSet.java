package dev.penstock.quality.internal.pattern;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A set of code points.
 *
 * @param ranges in order, with a gap between each two
 * @param properties further members, as Java spells them inside a class
 * @param negated only a set with properties is; any other holds the remaining ranges instead
 */
public record CodePointSet(List<PointRange> ranges, List<String> properties, boolean negated)
    implements RegexTerm {
  static final CodePointSet DIGIT = between('0', '9');
  static final CodePointSet WORD =
      union(List.of(DIGIT, between('A', 'Z'), between('a', 'z'), of('_')));
  static final CodePointSet LINE_END = of('\n', '\r', 0x2028, 0x2029);
  static final CodePointSet SPACE =
      union(
          List.of(
              LINE_END,
              between(0x2000, 0x200a),
              of('\t', 0x0b, '\f', ' ', 0xa0, 0x1680, 0x202f, 0x205f, 0x3000, 0xfeff)));

  /** A range that includes both its ends. */
  public record PointRange(int first, int last) {}

  static CodePointSet of(int... points) {
    return union(IntStream.of(points).mapToObj(point -> between(point, point)).toList());
  }

  static CodePointSet between(int first, int last) {
    return new CodePointSet(List.of(new PointRange(first, last)), List.of(), false);
  }

  /** None of the sets may be {@link #negated}. */
  static CodePointSet union(List<CodePointSet> sets) {
    List<PointRange> merged = new ArrayList<>();
    for (PointRange next :
        sets.stream()
            .flatMap(set -> set.ranges.stream())
            .sorted(Comparator.comparingInt(PointRange::first))
            .toList()) {
      int end = merged.size() - 1;
      if (end >= 0 && next.first <= merged.get(end).last + 1) {
        merged.set(
            end, new PointRange(merged.get(end).first, Math.max(merged.get(end).last, next.last)));
      } else {
        merged.add(next);
      }
    }
    return new CodePointSet(
        List.copyOf(merged),
        sets.stream().flatMap(set -> set.properties.stream()).distinct().toList(),
        false);
  }

  CodePointSet complement() {
    if (!properties.isEmpty()) {
      return new CodePointSet(ranges, properties, !negated);
    }
    List<PointRange> gaps = new ArrayList<>();
    int from = 0;
    for (PointRange range : ranges) {
      if (from < range.first) {
        gaps.add(new PointRange(from, range.first - 1));
      }
      from = range.last + 1;
    }
    if (from <= Character.MAX_CODE_POINT) {
      gaps.add(new PointRange(from, Character.MAX_CODE_POINT));
    }
    return new CodePointSet(List.copyOf(gaps), List.of(), false);
  }

  /** Whether the set has a code point. The set must have no {@link #properties}. */
  public boolean contains(int point) {
    return ranges.stream().anyMatch(range -> range.first <= point && point <= range.last);
  }

  boolean isSingle() {
    return properties.isEmpty() && ranges.size() == 1 && ranges.get(0).first == ranges.get(0).last;
  }

  boolean mayOverlap(CodePointSet other) {
    return !properties.isEmpty()
        || !other.properties.isEmpty()
        || !union(List.of(complement(), other.complement())).complement().ranges.isEmpty();
  }
}
