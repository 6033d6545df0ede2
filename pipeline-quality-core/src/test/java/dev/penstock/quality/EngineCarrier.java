package dev.penstock.quality;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.penstock.quality.internal.value.ScalarValues;
import dev.penstock.runtime.internal.json.JsonCodec;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.Statement;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.zip.GZIPOutputStream;

/** Each way in which rows can reach a check. */
public enum EngineCarrier implements RowCarrier {
  RECORDS,
  BEANS,
  MAPS,
  CSV,
  JSONL_GZ,
  RESULT_SET,
  POSTGRESQL,
  PARQUET;

  @Override
  public boolean numbersRows() {
    return this != POSTGRESQL;
  }

  @Override
  public QualityReport check(Checker checker, List<SampleRow> rows, Path folder) throws Exception {
    if (this != RESULT_SET) {
      return checker.check(data(rows, folder));
    }
    try (Connection connection = TestDatabases.postgres().getConnection();
        Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery(TestDatabases.select(rows))) {
      return checker.check(Data.of(result));
    }
  }

  @Override
  public Data data(List<SampleRow> rows, Path folder) throws Exception {
    return switch (this) {
      case RECORDS -> Data.of(rows.stream());
      case BEANS -> Data.of(rows.stream().map(Bean::new).toList());
      case MAPS -> Data.of(rows.stream().map(SampleRow::toMap).toList());
      case CSV -> Data.file(Files.writeString(Files.createTempFile(folder, "", ".csv"), csv(rows)));
      case JSONL_GZ ->
          Data.file(gzip(Files.createTempFile(folder, "", ".jsonl.gz"), jsonLines(rows)));
      case RESULT_SET, POSTGRESQL ->
          Data.table(TestDatabases.postgres(), TestDatabases.table(TestDatabases.select(rows)));
      case PARQUET ->
          Data.file(
              TestDatabases.parquet(
                  Files.createTempFile(folder, "", ".parquet"), TestDatabases.select(rows)));
    };
  }

  public static Path gzip(Path file, String text) throws IOException {
    try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(file))) {
      out.write(text.getBytes(UTF_8));
    }
    return file;
  }

  private static String csv(List<SampleRow> rows) {
    return rows.stream()
        .map(
            row ->
                row.values().stream()
                    .map(
                        value ->
                            value instanceof String text
                                ? '"' + text.replace("\"", "\"\"") + '"'
                                : value == null ? "" : ScalarValues.spell(value))
                    .collect(joining(",", "", "\n")))
        .collect(joining("", String.join(",", SampleRow.NAMES) + "\n", ""));
  }

  private static String jsonLines(List<SampleRow> rows) {
    return rows.stream()
        .map(
            row ->
                row.toMap().entrySet().stream()
                    .map(cell -> '"' + cell.getKey() + "\": " + json(cell.getValue()))
                    .collect(joining(", ", "{", "}\n")))
        .collect(joining());
  }

  private static String json(Object value) {
    return value == null
        ? "null"
        : value instanceof Number || value instanceof Boolean
            ? ScalarValues.spell(value)
            : JsonCodec.write(value.toString());
  }

  /** Has getters, a public field and an {@link Optional}. */
  public static final class Bean {
    public final String text;
    private final SampleRow row;

    Bean(SampleRow row) {
      this.row = row;
      text = row.text();
    }

    public int getN() {
      return row.n();
    }

    public Optional<Long> getWhole() {
      return Optional.ofNullable(row.whole());
    }

    public BigDecimal getMoney() {
      return row.money();
    }

    public Double getReal() {
      return row.real();
    }

    public Float getSingle() {
      return row.single();
    }

    public Boolean isFlag() {
      return row.flag();
    }

    public LocalDate getDay() {
      return row.day();
    }

    public OffsetDateTime getAt() {
      return row.at() == null ? null : row.at().atOffset(ZoneOffset.ofHours(2));
    }
  }
}
