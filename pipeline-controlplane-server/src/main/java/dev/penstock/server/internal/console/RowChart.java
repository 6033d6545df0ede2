package dev.penstock.server.internal.console;

import dev.penstock.controlplane.internal.jdbc.query.PartitionMarks;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.store.Materialization;
import dev.penstock.runtime.store.Publication;
import java.text.NumberFormat;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.LongSummaryStatistics;

/**
 * Row counts as bars. Places are shares of the plot, so that it fits any width and its text keeps
 * its size.
 *
 * @param top the count at the top of the plot
 */
public record RowChart(String title, List<Bar> bars, List<Tick> ticks, long top) {
  /** From 0 to 1 across the plot. */
  public record Bar(double start, double width, long rows, boolean withheld, String label) {}

  /** A label below the plot, with its SVG text anchor. */
  public record Tick(double at, String label, String anchor) {}

  public static RowChart of(PartitionYear year) {
    List<PartitionYear.Day> days = year.days();
    double step = 1.0 / days.size();
    List<Bar> bars = new ArrayList<>();
    for (int start = 0, end = 1; start < days.size(); start = end++) {
      while (end < days.size() && !days.get(end).opens()) {
        end++;
      }
      PartitionYear.Day day = days.get(start);
      List<Long> counts = day.marks().stream().flatMap(mark -> mark.rows().stream()).toList();
      if (!counts.isEmpty()) {
        boolean withheld =
            day.marks().stream()
                .map(PartitionMarks.Mark::kind)
                .anyMatch(
                    kind ->
                        kind == PartitionMarks.Kind.BLOCKED
                            || kind == PartitionMarks.Kind.REJECTED);
        long rows = counts.stream().mapToLong(count -> count).sum();
        String name =
            day.partitions().size() == 1 ? day.partitions().get(0).value() : day.date().toString();
        bars.add(bar(start * step, (end - start) * step, rows, withheld, name));
      }
    }
    List<Tick> ticks =
        days.stream()
            .map(PartitionYear.Day::date)
            .filter(date -> date.getDayOfMonth() == 16)
            .map(
                date ->
                    new Tick(
                        (date.getDayOfYear() - 1) * step,
                        PartitionYear.name(date.getMonth()).substring(0, 3),
                        "middle"))
            .toList();
    return new RowChart("Rows per " + year.unit() + " in " + year.year(), bars, ticks, top(bars));
  }

  /** For an asset with no partitions, from its versions, newest first. */
  public static RowChart of(List<Materialization> history) {
    List<Materialization> counted =
        new ArrayList<>(history.stream().filter(one -> one.recordCount().isPresent()).toList());
    Collections.reverse(counted);
    double step = 1.0 / Math.max(1, counted.size());
    List<Bar> bars = new ArrayList<>();
    for (Materialization version : counted) {
      bars.add(
          bar(
              bars.size() * step,
              step,
              version.recordCount().orElseThrow(),
              version.publication() != Publication.PUBLISHED,
              Words.time(version.createdAt())));
    }
    List<Tick> ticks = new ArrayList<>();
    if (!counted.isEmpty()) {
      ticks.add(new Tick(0, Words.time(counted.get(0).createdAt()), "start"));
      ticks.add(new Tick(1, Words.time(counted.get(counted.size() - 1).createdAt()), "end"));
    }
    return new RowChart("Rows of the latest versions", bars, ticks, top(bars));
  }

  public static String percent(double share) {
    return String.format(Locale.ROOT, "%.3f%%", 100 * share);
  }

  /** Even no rows leave a mark, to tell that from no count. */
  public double height(Bar bar) {
    return Math.max(0.015, (double) bar.rows() / top);
  }

  /** For the axis, such as "1.5M". */
  public String level(double share) {
    NumberFormat compact =
        NumberFormat.getCompactNumberInstance(Locale.ENGLISH, NumberFormat.Style.SHORT);
    compact.setMaximumFractionDigits(1);
    return compact.format(top * share);
  }

  public String summary() {
    LongSummaryStatistics rows = bars.stream().mapToLong(Bar::rows).summaryStatistics();
    return rows.getMin() == rows.getMax()
        ? SafeText.count(rows.getMax(), "row")
        : "From " + Words.number(rows.getMin()) + " to " + SafeText.count(rows.getMax(), "row");
  }

  /** Wide bars stand apart. Narrow ones overlap, or rounding would open gaps that mean nothing. */
  private static Bar bar(double start, double width, long rows, boolean withheld, String name) {
    double gap = width > 0.01 ? width * 0.08 : -0.0001;
    return new Bar(
        start + gap,
        width - 2 * gap,
        rows,
        withheld,
        name + ": " + SafeText.count(rows, "row") + (withheld ? ", held back" : ""));
  }

  /** A round number with a round half. */
  private static long top(List<Bar> bars) {
    long most = Math.max(2, bars.stream().mapToLong(Bar::rows).max().orElse(0));
    double unit = 2 * Math.pow(10, Math.floor(Math.log10(most / 2.0)));
    return (long) (Math.ceil(most / unit) * unit);
  }
}
