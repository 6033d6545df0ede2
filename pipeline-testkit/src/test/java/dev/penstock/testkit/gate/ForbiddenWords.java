package dev.penstock.testkit.gate;

import dev.penstock.runtime.CheckOutcome;
import dev.penstock.runtime.CheckResult;
import dev.penstock.runtime.Severity;
import dev.penstock.runtime.spi.quality.CheckOptions;
import dev.penstock.runtime.spi.quality.CheckProvider;
import dev.penstock.runtime.spi.quality.CheckReport;
import dev.penstock.runtime.spi.quality.DataLocation;
import dev.penstock.runtime.spi.quality.DataLocation.JdbcTable;
import dev.penstock.runtime.spi.quality.OutputCheck;
import dev.penstock.runtime.spi.quality.SealedPart;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** A check as an outsider would write it, on the SPI alone: no row may hold any of some words. */
public final class ForbiddenWords implements CheckProvider {
  @Override
  public String name() {
    return "forbidden_words";
  }

  @Override
  public OutputCheck create(CheckOptions options) {
    List<String> words = options.list("words");
    long allowed = options.optional("allowed", Long::parseLong).orElse(0L);
    Severity severity = options.optional("severity", Severity::valueOf).orElse(Severity.ERROR);
    if (words.isEmpty()) {
      throw new IllegalArgumentException("'words' lists no word");
    }
    return output -> {
      List<CheckReport> reports = new ArrayList<>();
      for (SealedPart part : output.parts()) {
        List<String> rows = rows(part.location());
        long found = rows.stream().filter(row -> words.stream().anyMatch(row::contains)).count();
        CheckOutcome outcome = found <= allowed ? CheckOutcome.PASSED : CheckOutcome.FAILED;
        CheckResult result =
            CheckResult.of(
                "rows", outcome, severity, BigDecimal.valueOf(found), found + " rows hold one.");
        reports.add(CheckReport.of(rows.isEmpty() ? List.of() : List.of(result)));
      }
      return reports;
    };
  }

  private static List<String> rows(DataLocation location) throws IOException, SQLException {
    List<String> rows = new ArrayList<>();
    if (location instanceof JdbcTable table) {
      String sql = "SELECT note FROM %s WHERE %s".formatted(table.name(), table.filter());
      try (Connection connection = table.database().getConnection();
          ResultSet found = connection.createStatement().executeQuery(sql)) {
        while (found.next()) {
          rows.add(found.getString(1));
        }
      }
    } else {
      for (Path file : ((DataLocation.LocalFiles) location).files()) {
        rows.addAll(Files.readAllLines(file));
      }
    }
    return rows;
  }
}
