package dev.penstock.runtime.internal.time;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Writes the ranges that the cron library refuses, such as {@code FRI-MON}, as lists. */
final class CronRanges {
  private static final Pattern RANGE =
      Pattern.compile("(\\d{1,2}|[A-Z]{3})-(\\d{1,2}|[A-Z]{3})(?:/([1-9]\\d?))?");

  private static final List<FieldCycle> FIELDS =
      List.of(
          new FieldCycle(0, 60, 59, List.of()),
          new FieldCycle(0, 24, 23, List.of()),
          new FieldCycle(1, 31, 31, List.of()),
          new FieldCycle(
              1,
              12,
              12,
              List.of(
                  "JAN", "FEB", "MAR", "APR", "MAY", "JUN", "JUL", "AUG", "SEP", "OCT", "NOV",
                  "DEC")),
          new FieldCycle(0, 7, 7, List.of("SUN", "MON", "TUE", "WED", "THU", "FRI", "SAT")));

  private CronRanges() {}

  /** Whatever is no valid range is left for the library to read or refuse. */
  static String[] unwrap(String[] fields) {
    return IntStream.range(0, fields.length)
        .mapToObj(
            i ->
                Stream.of(fields[i].toUpperCase(Locale.ROOT).split(",", -1))
                    .map(FIELDS.get(i)::unwrap)
                    .collect(joining(",")))
        .toArray(String[]::new);
  }

  /** The values of one field. Sunday is both 0 and 7, so the highest may lie past the cycle. */
  private record FieldCycle(int first, int length, int highest, List<String> names) {
    String unwrap(String part) {
      Matcher range = RANGE.matcher(part);
      if (!range.matches()) {
        return part;
      }
      int from = number(range.group(1));
      int to = number(range.group(2));
      int step = range.group(3) == null ? 1 : Integer.parseInt(range.group(3));
      if (Math.min(from, to) < first || Math.max(from, to) > highest || step > highest) {
        return part;
      }
      int end = to < from ? to + length : to;
      return IntStream.iterate(from, n -> n <= end, n -> n + step)
          .map(n -> (n - first) % length + first)
          .distinct()
          .sorted()
          .mapToObj(Integer::toString)
          .collect(joining(","));
    }

    private int number(String word) {
      return Character.isDigit(word.charAt(0))
          ? Integer.parseInt(word)
          : names.indexOf(word) + first;
    }
  }
}
