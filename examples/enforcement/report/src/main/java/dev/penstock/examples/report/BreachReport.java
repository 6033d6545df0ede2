package dev.penstock.examples.report;

import dev.penstock.kafka.Topics;
import dev.penstock.runtime.Interval;
import dev.penstock.runtime.Pipeline;
import dev.penstock.runtime.Run;
import dev.penstock.runtime.RunOutput;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Sums up the breaches of one day for each office, and has the gate compare the totals with the
 * source.
 */
public final class BreachReport {
  private static final String SOURCE_TOTALS =
      """
      SELECT count(*), coalesce(sum(penalty), 0) FROM cases
      WHERE due_at >= ? AND due_at < ? AND (decided_at IS NULL OR decided_at > due_at)
      """;

  /** An entry in the ledger. Its sign is -1 if it takes an earlier one back. */
  record Breach(String office, BigDecimal penalty, int sign) {}

  private record OfficeTotal(long breaches, BigDecimal penalties) {
    static OfficeTotal of(Breach breach) {
      return new OfficeTotal(
          breach.sign(), breach.penalty().multiply(BigDecimal.valueOf(breach.sign())));
    }

    OfficeTotal plus(OfficeTotal other) {
      return new OfficeTotal(breaches + other.breaches, penalties.add(other.penalties));
    }
  }

  private BreachReport() {}

  public static void main(String[] args) {
    Pipeline.main(args, run -> run(run, System.getenv("PIPELINE_CONNECTION_CASES")));
  }

  /** Takes the JDBC URL of the source, from which it reads just the control totals. */
  public static void run(Run run, String source) throws IOException, SQLException {
    Map<String, OfficeTotal> offices = new TreeMap<>();
    try (Stream<Breach> day = Topics.read(run, "gold.breaches", Breach.class)) {
      day.forEach(
          breach -> offices.merge(breach.office(), OfficeTotal.of(breach), OfficeTotal::plus));
    }
    offices.values().removeIf(total -> total.breaches() == 0);
    List<String> lines = new ArrayList<>(List.of("office,breaches,penalties"));
    offices.forEach(
        (office, total) ->
            lines.add(
                "\"%s\",%s,%s"
                    .formatted(
                        office.replace("\"", "\"\""),
                        total.breaches(),
                        total.penalties().toPlainString())));
    RunOutput report = run.output("gold.breach_report");
    Files.write(report.directory().resolve("report.csv"), lines);

    Interval day = run.context().interval();
    try (Connection connection = DriverManager.getConnection(source);
        PreparedStatement select = connection.prepareStatement(SOURCE_TOTALS)) {
      select.setObject(1, day.start().atOffset(ZoneOffset.UTC));
      select.setObject(2, day.end().atOffset(ZoneOffset.UTC));
      try (ResultSet totals = select.executeQuery()) {
        totals.next();
        report.controlTotal("breaches", totals.getBigDecimal(1));
        report.controlTotal("penalties", totals.getBigDecimal(2));
      }
    }
  }
}
