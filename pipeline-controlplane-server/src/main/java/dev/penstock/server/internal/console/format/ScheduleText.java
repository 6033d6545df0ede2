package dev.penstock.server.internal.console.format;

import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.internal.time.PartitionTimeline;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Says in a few words what starts a pipeline's runs. */
public final class ScheduleText {
  private static final Pattern HOURLY = Pattern.compile("(\\d\\d?) \\* \\* \\* \\*");
  private static final Pattern DAILY = Pattern.compile("(\\d\\d?) (\\d\\d?) \\* \\* \\*");

  private ScheduleText() {}

  /** Only the two most common forms of cron are put into words. Any other is shown as written. */
  public static String of(PipelineSpec spec) {
    return switch (spec.schedule().type()) {
      case EXTERNAL ->
          spec.isStream()
              ? "A stream, in steps of " + SafeText.duration(spec.stream().orElseThrow().step())
              : "When it is launched";
      case ASSET -> "When an input is published";
      case CRON ->
          cron(
              spec.schedule().expression().orElseThrow(),
              PartitionTimeline.zoneName(spec.timeline().zone()));
    };
  }

  private static String cron(String expression, String zone) {
    Matcher hourly = HOURLY.matcher(expression);
    if (hourly.matches()) {
      return "Hourly at :" + twoDigits(hourly.group(1));
    }
    Matcher daily = DAILY.matcher(expression);
    return daily.matches()
        ? "Daily at " + twoDigits(daily.group(2)) + ":" + twoDigits(daily.group(1)) + " " + zone
        : "Cron " + expression + " in " + zone;
  }

  private static String twoDigits(String number) {
    return number.length() == 1 ? "0" + number : number;
  }
}
