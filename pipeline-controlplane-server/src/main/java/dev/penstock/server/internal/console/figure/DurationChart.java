package dev.penstock.server.internal.console.figure;

import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.store.RunStatus;
import dev.penstock.server.internal.console.query.RunOutline;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A bar chart of how long a pipeline's latest runs took. Positions are fractions of the plot.
 *
 * @param top the duration at the top of the plot
 * @param median that of the runs that succeeded, if any has
 */
public record DurationChart(List<DurationBar> bars, Duration top, Optional<Duration> median) {
  /** With few runs, the bars keep the width that they would have among this many. */
  private static final int MIN_PLACES = 20;

  /** The tops whose halves are round too, up to a day. */
  private static final List<Duration> TOPS =
      Stream.of(
              "1S", "2S", "4S", "10S", "20S", "40S", "1M", "2M", "4M", "6M", "10M", "20M", "30M",
              "40M", "1H", "2H", "4H", "6H", "12H", "24H")
          .map(time -> Duration.parse("PT" + time))
          .toList();

  public record DurationBar(RunOutline run, double start, double width, Duration took) {}

  /** Charts the runs that have an attempt which has ended, given the oldest first. */
  public static DurationChart of(List<RunOutline> runs) {
    List<RunOutline> timed = runs.stream().filter(run -> run.took().isPresent()).toList();
    double step = 1.0 / Math.max(MIN_PLACES, timed.size());
    List<DurationBar> bars = new ArrayList<>();
    for (RunOutline run : timed) {
      bars.add(
          new DurationBar(run, (bars.size() + 0.1) * step, 0.8 * step, run.took().orElseThrow()));
    }
    Duration longest =
        bars.stream().map(DurationBar::took).max(Comparator.naturalOrder()).orElse(Duration.ZERO);
    List<Duration> succeeded =
        bars.stream()
            .filter(bar -> bar.run().status() == RunStatus.SUCCEEDED)
            .map(DurationBar::took)
            .sorted()
            .toList();
    return new DurationChart(
        bars,
        TOPS.stream()
            .filter(top -> top.compareTo(longest) >= 0)
            .findFirst()
            .orElse(Duration.ofDays(longest.toDays() + 1)),
        succeeded.stream().skip(succeeded.size() / 2).findFirst());
  }

  /** A run that took no time still gets a bar that can be clicked. */
  public double height(Duration took) {
    return Math.max(0.03, (double) took.toMillis() / top.toMillis());
  }

  /** Formats a label for the vertical axis, such as "30m". */
  public String level(double share) {
    return share == 0
        ? "0"
        : SafeText.duration(Duration.ofMillis(Math.round(top.toMillis() * share)));
  }
}
