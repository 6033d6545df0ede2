package dev.penstock.runtime.internal.view;

import dev.penstock.runtime.internal.json.JsonObject;
import dev.penstock.runtime.internal.model.cost.BackfillCost;
import dev.penstock.runtime.internal.model.cost.MeasuredUsage;
import dev.penstock.runtime.internal.model.cost.MoneyAmount;
import dev.penstock.runtime.internal.model.cost.MonthlyCost;
import dev.penstock.runtime.internal.model.cost.PricedUsage;
import dev.penstock.runtime.internal.text.SafeText;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.YearMonth;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** Shows usage and cost, as the public JSON and as words for people. */
public final class CostViews {
  private static final List<String> BYTE_UNITS = List.of("kB", "MB", "GB", "TB", "PB", "EB");

  private CostViews() {}

  public static JsonObject usage(PricedUsage used) {
    return addUsage(new JsonObject(), used);
  }

  public static JsonObject monthly(MonthlyCost row) {
    return addUsage(
        new JsonObject()
            .with("month", YearMonth.from(row.month()).toString())
            .with("pipelineId", row.pipelineId())
            .with("owner", row.owner()),
        row.used());
  }

  public static JsonObject addUsage(JsonObject json, PricedUsage used) {
    MeasuredUsage measured = used.usage().measured();
    return json.with("runs", used.usage().runs())
        .with("seconds", BigDecimal.valueOf(used.usage().millis(), 3))
        .with("cpuSeconds", BigDecimal.valueOf(measured.cpuMillis(), 3))
        .with("bytes", measured.bytes())
        .with("rows", measured.rows())
        .with("figures", measured.figures())
        .with("cost", used.cost().map(MoneyAmount::amount))
        .with("currency", used.cost().map(MoneyAmount::currency));
  }

  static JsonObject backfill(BackfillCost cost) {
    return new JsonObject()
        .with("spent", usage(cost.spent()))
        .with("estimate", cost.estimate().map(CostViews::usage))
        .with("atBudget", cost.atBudget());
  }

  /** Leaves out what is zero, as in "1.20 USD: 12.0 min, 3.1 min of CPU, 40,000 rows". */
  public static String describe(PricedUsage used) {
    MeasuredUsage measured = used.usage().measured();
    List<String> parts = new ArrayList<>(List.of(time(used.usage().millis())));
    if (measured.cpuMillis() > 0) {
      parts.add(time(measured.cpuMillis()) + " of CPU");
    }
    if (measured.bytes() > 0) {
      parts.add(bytes(measured.bytes()));
    }
    if (measured.rows() > 0) {
      parts.add(SafeText.count(measured.rows(), "row"));
    }
    if (!measured.figures().isEmpty()) {
      parts.add(figures(measured));
    }
    return used.cost().map(cost -> cost + ": ").orElse("") + String.join(", ", parts);
  }

  public static String time(long millis) {
    return millis < 90_000
        ? String.format(Locale.ROOT, "%.1f s", millis / 1e3)
        : millis < 5_400_000
            ? String.format(Locale.ROOT, "%.1f min", millis / 6e4)
            : String.format(Locale.ROOT, "%,.1f h", millis / 3.6e6);
  }

  /** Uses powers of 1,000, as the price of a gigabyte does. */
  public static String bytes(long count) {
    int unit = (Long.toString(count).length() - 1) / 3;
    return unit == 0
        ? count + " B"
        : String.format(
            Locale.ROOT, "%.1f %s", count / Math.pow(1000, unit), BYTE_UNITS.get(unit - 1));
  }

  public static String figures(MeasuredUsage measured) {
    return measured.figures().entrySet().stream()
        .map(figure -> figure.getKey() + "=" + rounded(figure.getValue()))
        .collect(Collectors.joining(", "));
  }

  private static String rounded(BigDecimal amount) {
    int digits = Math.max(6, amount.precision() - amount.scale());
    return amount.round(new MathContext(digits)).stripTrailingZeros().toPlainString();
  }
}
