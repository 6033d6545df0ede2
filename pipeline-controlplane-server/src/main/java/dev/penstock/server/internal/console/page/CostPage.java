package dev.penstock.server.internal.console.page;

import dev.penstock.runtime.internal.model.cost.MonthlyCost;
import dev.penstock.runtime.internal.model.cost.PricedUsage;
import dev.penstock.runtime.internal.time.TimeParser;
import dev.penstock.server.internal.console.format.PageLinks;
import dev.penstock.server.internal.console.query.OutstandingWork;
import dev.penstock.server.internal.web.AuthenticatedRequest;
import java.time.YearMonth;
import java.time.ZoneOffset;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The page of what runs have used and cost in a range of months.
 *
 * @param owner the only owner that counts; empty text for all
 * @param pipeline the only pipeline that counts; empty text for all
 */
public record CostPage(
    YearMonth from, YearMonth to, String owner, String pipeline, List<MonthlyCost> rows) {
  private static final int DEFAULT_MONTHS = 6;

  /**
   * One line of a table.
   *
   * @param link the page that is narrowed to this line
   * @param share its size as a fraction of the table's largest line
   */
  public record CostLine(String name, String link, PricedUsage used, double share) {}

  public static CostPage of(AuthenticatedRequest request) {
    YearMonth to =
        PageParameters.text(request, "to")
            .map(TimeParser::month)
            .orElseGet(
                () ->
                    YearMonth.from(
                        new OutstandingWork(request.unguarded()).now().atZone(ZoneOffset.UTC)));
    YearMonth from =
        PageParameters.text(request, "from")
            .map(TimeParser::month)
            .orElse(to.minusMonths(DEFAULT_MONTHS - 1));
    String owner = PageParameters.text(request, "owner").orElse("");
    Optional<String> pipeline = PageParameters.text(request, "pipeline");
    List<MonthlyCost> rows = request.store().costs().byMonth(from.atDay(1), to.atDay(1), pipeline);
    return new CostPage(
        from,
        to,
        owner,
        pipeline.orElse(""),
        rows.stream().filter(row -> owner.isEmpty() || row.owner().equals(owner)).toList());
  }

  public PricedUsage total() {
    return rows.stream().map(MonthlyCost::used).reduce(PricedUsage.NONE, PricedUsage::plus);
  }

  /** The months in their order. */
  public List<CostLine> byMonth() {
    return lines(row -> YearMonth.from(row.month()).toString(), "from", "to");
  }

  public List<CostLine> byOwner() {
    return largestFirst(lines(MonthlyCost::owner, "owner"));
  }

  public List<CostLine> byPipeline() {
    return largestFirst(lines(MonthlyCost::pipelineId, "pipeline"));
  }

  private List<CostLine> lines(Function<MonthlyCost, String> nameOf, String... parameters) {
    Map<String, PricedUsage> sums =
        rows.stream()
            .collect(Collectors.toMap(nameOf, MonthlyCost::used, PricedUsage::plus, TreeMap::new));
    double largest = sums.values().stream().mapToDouble(CostPage::size).max().orElse(0);
    return sums.entrySet().stream()
        .map(
            sum ->
                new CostLine(
                    sum.getKey(),
                    narrowedTo(sum.getKey(), parameters),
                    sum.getValue(),
                    largest == 0 ? 0 : size(sum.getValue()) / largest))
        .toList();
  }

  private String narrowedTo(String value, String... parameters) {
    Map<String, String> query =
        new TreeMap<>(
            Map.of(
                "from",
                from.toString(),
                "to",
                to.toString(),
                "owner",
                owner,
                "pipeline",
                pipeline));
    Stream.of(parameters).forEach(parameter -> query.put(parameter, value));
    query.values().removeIf(String::isEmpty);
    return PageLinks.with("/cost", query);
  }

  private static List<CostLine> largestFirst(List<CostLine> lines) {
    return lines.stream().sorted(Comparator.comparingDouble(CostLine::share).reversed()).toList();
  }

  /** Lines are compared by their time where there are no prices. */
  private static double size(PricedUsage used) {
    return used.cost()
        .map(cost -> cost.amount().doubleValue())
        .orElse((double) used.usage().millis());
  }
}
