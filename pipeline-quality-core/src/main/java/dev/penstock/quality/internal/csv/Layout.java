package dev.penstock.quality.internal.csv;

import static java.util.Comparator.comparingInt;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;

import dev.penstock.quality.internal.rows.Header;
import java.io.IOException;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * How a file is laid out, as judged from its start.
 *
 * @param headerLine the header is the first line with any text from this one on
 */
record Layout(char separator, long headerLine) {
  private static final int MAX_LINES = 50;
  private static final String SEPARATORS = ",;\t|";
  private static final Pattern EXCEL_HINT = Pattern.compile("(?i)sep=([^\"\\r\\n])[\\r\\n]");

  /** The first lines with any text, as one separator splits them. */
  private record Reading(char separator, List<Line> lines) {
    int usualWidth() {
      Map<Integer, Long> counts = lines.stream().collect(groupingBy(Line::width, counting()));
      return counts.entrySet().stream()
          .max(Map.Entry.<Integer, Long>comparingByValue().thenComparing(Map.Entry::getKey))
          .map(Map.Entry::getKey)
          .orElse(0);
    }
  }

  private record Candidate(Reading reading, Line header, long matches) {}

  /** Takes as the header the line that names most of {@code columns}, or else goes by shape. */
  static Layout detect(String start, List<String> columns)
      throws IOException, InterruptedException {
    Matcher hint = EXCEL_HINT.matcher(start);
    boolean hinted = hint.lookingAt();
    int firstLine = hinted ? 2 : 1;
    String separators = hinted ? start.substring(4, 5) : SEPARATORS;
    List<Reading> readings = new ArrayList<>();
    for (int i = 0; i < separators.length(); i++) {
      readings.add(read(start, separators.charAt(i), firstLine));
    }
    Optional<Candidate> found = byNames(readings, columns).or(() -> byShape(readings));
    if (found.isEmpty()) {
      return new Layout(separators.charAt(0), firstLine);
    }
    requireOnlyTitlesAbove(found.get());
    return new Layout(found.get().reading().separator(), found.get().header().number());
  }

  private static Reading read(String start, char separator, int firstLine)
      throws InterruptedException {
    LineReader reader = new LineReader(new StringReader(start), separator, Integer.MAX_VALUE);
    List<Line> lines = new ArrayList<>();
    try {
      Line line;
      while (lines.size() < MAX_LINES && (line = reader.next()) != null) {
        if (line.number() >= firstLine && line.filled() > 0) {
          lines.add(line);
        }
      }
    } catch (IOException e) {
      // The separator is wrong or the sample ends here. A real fault recurs in the full pass.
    }
    return new Reading(separator, lines);
  }

  private static Optional<Candidate> byNames(List<Reading> readings, List<String> columns) {
    Set<String> wanted = columns.stream().map(Header::fold).collect(toSet());
    return readings.stream()
        .flatMap(
            reading ->
                reading.lines().stream()
                    .map(line -> new Candidate(reading, line, matches(line, wanted))))
        .filter(candidate -> candidate.matches() > 0)
        .min(
            Comparator.<Candidate>comparingLong(candidate -> -candidate.matches())
                .thenComparingLong(candidate -> candidate.header().number())
                .thenComparingInt(candidate -> -candidate.header().width()));
  }

  private static long matches(Line line, Set<String> wanted) {
    return line.fields().stream()
        .filter(field -> field != null)
        .map(Header::fold)
        .filter(wanted::contains)
        .distinct()
        .count();
  }

  private static Optional<Candidate> byShape(List<Reading> readings) {
    Reading widest = readings.stream().max(comparingInt(Reading::usualWidth)).orElseThrow();
    int width = widest.usualWidth();
    // A data frame's index column has no name, so a header may be one short of full.
    return widest.lines().stream()
        .filter(
            line ->
                width > 1 && (line.filled() > 1 || (line.width() == 2 && line.text(0).isBlank())))
        .findFirst()
        .map(line -> new Candidate(widest, line, 0));
  }

  private static void requireOnlyTitlesAbove(Candidate found) throws IOException {
    Line header = found.header();
    for (Line line : found.reading().lines()) {
      if (line.number() < header.number() && line.filled() >= header.filled()) {
        throw new IOException(
            "line %s looks like the header, but line %s above it is as full as a row; put the header first"
                .formatted(header.number(), line.number()));
      }
    }
  }
}
