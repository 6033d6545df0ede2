package dev.penstock.quality.internal.sql;

import static dev.penstock.quality.TestContracts.columns;
import static dev.penstock.quality.TestContracts.faults;
import static dev.penstock.quality.TestContracts.result;
import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.quality.Data;
import dev.penstock.quality.DataContract;
import dev.penstock.quality.QualityReport;
import dev.penstock.quality.TestDatabases;
import dev.penstock.quality.internal.sql.RawParquet.Physical;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Parquet in Spark's legacy calendar. The stored values are those that Spark 3.5 writes. */
class LegacyCalendarTest {
  private static final String SPARK = "org.apache.spark.";
  private static final String LEGACY =
      """
      , KV_METADATA {'org.apache.spark.version': '3.5.10', 'org.apache.spark.legacyDateTime': '',
                     'org.apache.spark.timeZone': 'America/Los_Angeles'}
      """;
  private static final String COUNT =
      ", quality: [{type: sql, mustBe: 1, query: 'SELECT count(DISTINCT {property}) FROM orders'}]";

  /** Noon of 1850-01-01 in UTC, as a writer in Los Angeles stores it: at 12:07:02. */
  private static final String INT96 = "007cd089ac27000057922400";

  @TempDir Path folder;

  @Test
  void valuesAreThoseThatSparkWasGiven() throws Exception {
    Path file =
        TestDatabases.parquet(
            folder.resolve("a.parquet"),
            """
            SELECT DATE '0001-12-30 (BC)' AS d, TIMESTAMPTZ '1582-10-13 12:07:02.000001Z' AS t,
                   TIMESTAMP '1582-10-03 12:00:00' AS local, [{'d': DATE '1000-03-07'}] AS days,
                   MAP {'k': DATE '1582-10-13'} AS by_key, DATE '1582-10-15' AS later
            """,
            LEGACY);
    QualityReport report =
        columns(
                "name: d, logicalType: date, enum: ['0001-01-01']" + COUNT,
                "name: t, logicalType: timestamp, enum: ['1582-10-03T12:00:00.000001Z']",
                "name: local, logicalType: timestamp, enum: ['1582-10-03T12:00:00']" + COUNT,
                "name: days, items: {properties: [{name: d, logicalType: date, enum: ['1000-03-01']}]}"
                    + COUNT,
                "name: by_key, logicalType: map, map: {key: {logicalType: string}, value: {logicalType: date, enum: ['1582-10-03']}}"
                    + COUNT,
                "name: later, logicalType: date, enum: ['1582-10-15']" + COUNT)
            .check(Data.file(file));
    assertThat(faults(report)).containsExactly("d_sql ERROR", "days_sql ERROR", "by_key_sql ERROR");
    assertThat(result(report, "d_sql").message())
        .endsWith(
            "the column d of a.parquet holds the type DATE with values from before 1900 in Spark's legacy calendar, which a query would misread; write it with Spark's rebase modes set to CORRECTED.");
  }

  @Test
  void eachFileHasItsOwnCalendar() throws Exception {
    String query = "SELECT DATE '1000-03-07' AS d";
    TestDatabases.parquet(
        folder.resolve("a.parquet"), query, ", KV_METADATA {'org.apache.spark.version': '3.0.1'}");
    TestDatabases.parquet(
        folder.resolve("b.parquet"), query, ", KV_METADATA {'org.apache.spark.version': '2.4.8'}");
    TestDatabases.parquet(folder.resolve("c.parquet"), query);
    assertThat(
            faults(
                columns("name: d, logicalType: date, enum: ['1000-03-01']")
                    .check(Data.file(folder))))
        .containsExactly("d_enum FAILED 2");
  }

  @Test
  void anOldInstantNeedsTheWritersZone() throws Exception {
    DataContract noon = columns("name: v, logicalType: timestamp, enum: ['1850-01-01T12:00Z']");
    assertThat(
            faults(
                noon.check(
                    int96(
                        Map.of(
                            SPARK + "version",
                            "3.5.10",
                            SPARK + "legacyINT96",
                            "",
                            SPARK + "timeZone",
                            "America/Los_Angeles")))))
        .isEmpty();
    assertThat(
            faults(
                noon.check(
                    int96(Map.of(SPARK + "version", "3.5.10", SPARK + "legacyDateTime", "")))))
        .containsExactly("v_enum FAILED 1");
    assertThat(result(noon.check(int96(Map.of(SPARK + "version", "3.0.1"))), "v_enum").message())
        .contains(
            "the column v of a.parquet holds the type TIMESTAMP",
            "does not name the writer's time zone");
  }

  private Data int96(Map<String, String> keys) throws Exception {
    return Data.file(
        RawParquet.of(Physical.INT96).writeWithKeys(folder.resolve("a.parquet"), keys, INT96));
  }
}
