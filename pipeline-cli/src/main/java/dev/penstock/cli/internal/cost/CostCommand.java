package dev.penstock.cli.internal.cost;

import dev.penstock.cli.internal.session.BaseCommand;
import dev.penstock.cli.internal.terminal.TextTable;
import dev.penstock.runtime.internal.json.JsonObject;
import dev.penstock.runtime.internal.model.cost.MeasuredUsage;
import dev.penstock.runtime.internal.model.cost.MonthlyCost;
import dev.penstock.runtime.internal.model.cost.PricedUsage;
import dev.penstock.runtime.internal.time.TimeParser;
import dev.penstock.runtime.internal.view.CostViews;
import java.time.YearMonth;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "cost",
    description = "Show what runs have used and cost, by month, pipeline and owner.")
public final class CostCommand extends BaseCommand implements Runnable {
  private static final int DEFAULT_MONTHS = 3;

  /** What the rows of the report are divided by. */
  enum CostDimension {
    MONTH,
    PIPELINE,
    OWNER;

    String of(MonthlyCost row) {
      return switch (this) {
        case MONTH -> YearMonth.from(row.month()).toString();
        case PIPELINE -> row.pipelineId();
        case OWNER -> row.owner();
      };
    }

    String jsonKey() {
      return this == PIPELINE ? "pipelineId" : name().toLowerCase(Locale.ROOT);
    }
  }

  @Option(
      names = "--by",
      paramLabel = "WHAT",
      split = ",",
      description = "Any of month, pipeline and owner, with commas between. Default: all three.")
  private List<CostDimension> by = new ArrayList<>();

  @Option(
      names = "--from",
      paramLabel = "MONTH",
      description = "The first month, such as 2026-07. Default: two before the last.")
  private Optional<String> from = Optional.empty();

  @Option(
      names = "--to",
      paramLabel = "MONTH",
      description = "The last month, which is included. Default: this one.")
  private Optional<String> to = Optional.empty();

  @Option(names = "--pipeline", paramLabel = "NAME", description = "Only this pipeline.")
  private Optional<String> pipeline = Optional.empty();

  @Option(names = "--owner", paramLabel = "OWNER", description = "Only this owner's pipelines.")
  private Optional<String> owner = Optional.empty();

  @Override
  public void run() {
    YearMonth last = to.map(TimeParser::month).orElseGet(() -> YearMonth.now(ZoneOffset.UTC));
    YearMonth first = from.map(TimeParser::month).orElse(last.minusMonths(DEFAULT_MONTHS - 1));
    List<CostDimension> columns =
        by.isEmpty() ? List.of(CostDimension.values()) : by.stream().distinct().toList();
    Map<List<String>, PricedUsage> groups =
        new TreeMap<>(Comparator.comparing(key -> String.join("\n", key)));
    for (MonthlyCost row : store().costs().byMonth(first.atDay(1), last.atDay(1), pipeline)) {
      if (owner.map(row.owner()::equalsIgnoreCase).orElse(true)) {
        groups.merge(
            columns.stream().map(column -> column.of(row)).toList(), row.used(), PricedUsage::plus);
      }
    }
    String range = first.equals(last) ? "in " + first : "from " + first + " to " + last;
    String whose = pipeline.isPresent() || owner.isPresent() ? "No such run" : "No run";
    print(
        groups.entrySet().stream()
            .map(group -> json(columns, group.getKey(), group.getValue()))
            .toList(),
        groups.isEmpty()
            ? whose + " started " + range + "."
            : "Attempts that started " + range + ", in UTC:\n\n" + text(columns, groups));
  }

  private static JsonObject json(List<CostDimension> columns, List<String> key, PricedUsage used) {
    JsonObject json = new JsonObject();
    for (int i = 0; i < columns.size(); i++) {
      json.with(columns.get(i).jsonKey(), key.get(i));
    }
    return CostViews.addUsage(json, used);
  }

  private static String text(List<CostDimension> columns, Map<List<String>, PricedUsage> groups) {
    TextTable table =
        new TextTable(
            Stream.concat(
                    columns.stream().map(Enum::name),
                    Stream.of("COST", "RUNS", "TIME", "CPU", "BYTES", "ROWS", "FIGURES"))
                .toArray(String[]::new));
    groups.forEach((key, used) -> addRow(table, key, used));
    PricedUsage total = groups.values().stream().reduce(PricedUsage.NONE, PricedUsage::plus);
    if (groups.size() > 1) {
      addRow(
          table,
          Stream.concat(Stream.of("Total"), Stream.generate(() -> " "))
              .limit(columns.size())
              .toList(),
          total);
    }
    return table.render("")
        + (total.cost().isEmpty()
            ? "\n\nTo see what that costs, apply a policy with 'prices'."
            : "");
  }

  private static void addRow(TextTable table, List<String> key, PricedUsage used) {
    MeasuredUsage measured = used.usage().measured();
    List<Object> cells = new ArrayList<>(key);
    cells.addAll(
        List.of(
            used.cost(),
            used.usage().runs(),
            CostViews.time(used.usage().millis()),
            CostViews.time(measured.cpuMillis()),
            CostViews.bytes(measured.bytes()),
            String.format(Locale.ROOT, "%,d", measured.rows()),
            CostViews.figures(measured)));
    table.add(cells.toArray());
  }
}
