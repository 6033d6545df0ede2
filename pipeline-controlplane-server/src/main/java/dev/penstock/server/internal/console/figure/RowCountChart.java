package dev.penstock.server.internal.console.figure;

import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.store.Materialization;
import dev.penstock.runtime.store.Publication;
import dev.penstock.server.internal.console.figure.PartitionCalendar.CalendarDay;
import dev.penstock.server.internal.console.format.DisplayText;
import dev.penstock.server.internal.console.query.PartitionMarks;
import java.text.NumberFormat;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.LongSummaryStatistics;

/**
 * A bar chart of row counts. Positions are fractions of the plot, so that the chart fits any width
 * while its text keeps its size.
 *
 * @param top the count at the top of the plot
 */
public record RowCountChart(String title, List<ChartBar> bars, List<AxisTick> ticks, long top) {
  /** A bar, whose start and width are fractions of the plot's width. */
  public record ChartBar(double start, double width, long rows, boolean withheld, String label) {}

  /** A label below the plot, with its SVG text anchor. */
  public record AxisTick(double at, String label, String anchor) {}

  public static RowCountChart of(PartitionCalendar year) {
    List<CalendarDay> days = year.days();
    double step = 1.0 / days.size();
    List<ChartBar> bars = new ArrayList<>();
    for (int start = 0, end = 1; start < days.size(); start = end++) {
      while (end < days.size() && !days.get(end).opens()) {
        end++;
      }
      CalendarDay day = days.get(start);
      List<Long> counts = day.marks().stream().flatMap(mark -> mark.rows().stream()).toList();
      if (!counts.isEmpty()) {
        boolean withheld =
            day.marks().stream()
                .map(PartitionMarks.PartitionMark::kind)
                .anyMatch(
                    kind ->
                        kind == PartitionMarks.MarkKind.BLOCKED
                            || kind == PartitionMarks.MarkKind.REJECTED);
        long rows = counts.stream().mapToLong(count -> count).sum();
        String name =
            day.partitions().size() == 1 ? day.partitions().get(0).value() : day.date().toString();
        bars.add(bar(start * step, (end - start) * step, rows, withheld, name));
      }
    }
    List<AxisTick> ticks =
        days.stream()
            .map(CalendarDay::date)
            .filter(date -> date.getDayOfMonth() == 16)
            .map(
                date ->
                    new AxisTick(
                        (date.getDayOfYear() - 1) * step,
                        PartitionCalendar.name(date.getMonth()).substring(0, 3),
                        "middle"))
            .toList();
    return new RowCountChart(
        "Rows per " + year.unit() + " in " + year.year(), bars, ticks, top(bars));
  }

  /** Charts an asset with no partitions, given its versions with the newest first. */
  public static RowCountChart of(List<Materialization> history) {
    List<Materialization> counted =
        new ArrayList<>(history.stream().filter(one -> one.recordCount().isPresent()).toList());
    Collections.reverse(counted);
    double step = 1.0 / Math.max(1, counted.size());
    List<ChartBar> bars = new ArrayList<>();
    for (Materialization version : counted) {
      bars.add(
          bar(
              bars.size() * step,
              step,
              version.recordCount().orElseThrow(),
              version.publication() != Publication.PUBLISHED,
              DisplayText.time(version.createdAt())));
    }
    List<AxisTick> ticks = new ArrayList<>();
    if (!counted.isEmpty()) {
      ticks.add(new AxisTick(0, DisplayText.time(counted.get(0).createdAt()), "start"));
      ticks.add(
          new AxisTick(1, DisplayText.time(counted.get(counted.size() - 1).createdAt()), "end"));
    }
    return new RowCountChart("Rows of the latest versions", bars, ticks, top(bars));
  }

  public static String percent(double share) {
    return String.format(Locale.ROOT, "%.3f%%", 100 * share);
  }

  /** A count of zero still gets a thin bar, so that it differs from a missing count. */
  public double height(ChartBar bar) {
    return Math.max(0.015, (double) bar.rows() / top);
  }

  /** Formats a label for the vertical axis, such as "1.5M". */
  public String level(double share) {
    NumberFormat compact =
        NumberFormat.getCompactNumberInstance(Locale.ENGLISH, NumberFormat.Style.SHORT);
    compact.setMaximumFractionDigits(1);
    return compact.format(top * share);
  }

  public String summary() {
    LongSummaryStatistics rows = bars.stream().mapToLong(ChartBar::rows).summaryStatistics();
    return rows.getMin() == rows.getMax()
        ? SafeText.count(rows.getMax(), "row")
        : "From "
            + DisplayText.number(rows.getMin())
            + " to "
            + SafeText.count(rows.getMax(), "row");
  }

  /** Wide bars get a gap. Narrow bars overlap, since rounding would otherwise show false gaps. */
  private static ChartBar bar(
      double start, double width, long rows, boolean withheld, String name) {
    double gap = width > 0.01 ? width * 0.08 : -0.0001;
    return new ChartBar(
        start + gap,
        width - 2 * gap,
        rows,
        withheld,
        name + ": " + SafeText.count(rows, "row") + (withheld ? ", held back" : ""));
  }

  /** Rounds the largest count up to a number whose half is round too. */
  private static long top(List<ChartBar> bars) {
    long most = Math.max(2, bars.stream().mapToLong(ChartBar::rows).max().orElse(0));
    double unit = 2 * Math.pow(10, Math.floor(Math.log10(most / 2.0)));
    return (long) (Math.ceil(most / unit) * unit);
  }
}
