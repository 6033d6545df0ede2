package dev.penstock.quality;

import static dev.penstock.quality.TestContracts.columns;
import static dev.penstock.quality.TestContracts.faults;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Walks the types that Spark can write as Parquet. */
class SparkTypesTest {
  /** A value, a close greater one, the logicalType, and the value in a contract. */
  private static final String TYPES =
      """
      126Y | 127Y | integer | 126
      9223372036854775806L | 9223372036854775807L | integer | 9223372036854775806
      0.1F | 0.10000001F | number | 0.1
      0.3D | 0.30000000000000004D | number | 0.3
      0.12345678901234567890123456789012345678BD | 0.12345678901234567890123456789012345679BD | number | 0.12345678901234567890123456789012345678
      DATE '1582-10-10' | DATE '1582-10-11' | date | 1582-10-10
      TIMESTAMP '9999-01-01 00:00:00.000001Z' | TIMESTAMP '9999-01-01 00:00:00.000002Z' | timestamp | 9999-01-01T00:00:00.000001Z
      TIMESTAMP_NTZ '1582-10-10 02:30:00' | TIMESTAMP_NTZ '1582-10-10 02:30:00.000001' | timestamp | 1582-10-10T02:30
      X'ff00' | X'fe00' | string | ff00
      INTERVAL '1' DAY | INTERVAL '2' DAY | string | INTERVAL '1' DAY
      INTERVAL '1' MONTH | INTERVAL '2' MONTH | string | INTERVAL '1' MONTH
      """;

  @TempDir Path folder;

  private Data staged(SparkSession spark, String query) throws IOException {
    return new Data(new SparkData(SparkCarrier.PARQUET.stage(spark.sql(query), folder)));
  }

  @Test
  void eachTypeIsJudgedExactlyByItselfAndInAnArray() throws IOException {
    List<String> cells = new ArrayList<>();
    List<String> properties = new ArrayList<>();
    List<String> expected = new ArrayList<>();
    for (String[] row : TYPES.lines().map(line -> line.split(" \\| ", -1)).toList()) {
      String name = row[2] + cells.size();
      String rules = "logicalType: %s, enum: [\"%s\"]".formatted(row[2], row[3]);
      cells.add(
          "IF(id < 2, %1$s, %2$s) AS %3$s, array(IF(id < 2, %1$s, %2$s)) AS %3$ss"
              .formatted(row[0], row[1], name));
      properties.addAll(
          List.of("name: " + name + ", " + rules, "name: " + name + "s, items: {" + rules + "}"));
      expected.addAll(List.of(name + "_enum FAILED 1", name + "s[]_enum FAILED 1"));
    }
    Data data =
        staged(
            SparkCarrier.PARQUET.session(),
            "SELECT " + String.join(", ", cells) + " FROM range(0, 3, 1, 1)");
    assertThat(faults(columns(properties.toArray(String[]::new)).check(data))).isEqualTo(expected);
  }

  @Test
  void theOptionTimezoneJudgesAColumnsType() throws IOException {
    Data data =
        staged(
            SparkCarrier.PARQUET.session(),
            "SELECT TIMESTAMP_NTZ '2026-01-01' AS a, TIMESTAMP '2026-01-01' AS b");
    for (boolean zoned : List.of(true, false)) {
      String type = ", logicalType: timestamp, logicalTypeOptions: {timezone: " + zoned + "}";
      assertThat(faults(columns("name: a" + type, "name: b" + type).check(data)))
          .containsExactly((zoned ? "a" : "b") + "_type FAILED 1");
    }
  }

  /** Only a session that minds case can write such names. */
  @Test
  void namesThatDifferInCaseAreToldApart() throws IOException {
    Data data =
        staged(
            SparkCarrier.FRAME.session(),
            "SELECT 1 AS amount, 900 AS Amount, named_struct('amount', 1, 'Amount', 900) AS line");
    String capped = ", logicalType: integer, logicalTypeOptions: {maximum: 5}";
    String twins = "{name: amount" + capped + "}, {name: Amount" + capped + "}";
    assertThat(
            faults(
                TestContracts.contract(
                        "properties: [" + twins + ", {name: line, properties: [" + twins + "]}]")
                    .check(data)))
        .containsExactly("Amount_maximum FAILED 1", "line.Amount_maximum FAILED 1");
    assertThat(faults(columns("name: AMOUNT").check(data))).containsExactly("AMOUNT_present ERROR");
    assertThat(
            faults(
                columns(
                        "name: Amount, quality: [{type: sql, mustBe: 1, query: 'SELECT max({property}) FROM orders'}]")
                    .check(data)))
        .singleElement()
        .isIn("Amount_sql FAILED 900", "Amount_sql ERROR");
  }
}
