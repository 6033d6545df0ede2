package dev.penstock.quality.internal.sql;

import static dev.penstock.quality.TestContracts.columns;
import static dev.penstock.quality.TestContracts.faults;
import static dev.penstock.quality.TestContracts.result;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.penstock.quality.Data;
import dev.penstock.quality.DataContract;
import dev.penstock.quality.QualityReport;
import dev.penstock.quality.TestDatabases;
import dev.penstock.quality.TypeSample;
import dev.penstock.quality.internal.sql.RawParquet.Logical;
import dev.penstock.quality.internal.sql.RawParquet.Physical;
import dev.penstock.quality.internal.sql.RawParquet.Unit;
import dev.penstock.runtime.CheckResult;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Walks the types of Parquet, pushed down and streamed through the row engine. */
class ParquetTypesTest {
  private static final RawParquet INT32 = RawParquet.of(Physical.INT32);
  private static final RawParquet INT64 = RawParquet.of(Physical.INT64);
  private static final RawParquet INT96 = RawParquet.of(Physical.INT96);
  private static final RawParquet BINARY = RawParquet.of(Physical.BYTE_ARRAY);
  private static final String POINT = "0101000000000000000000f03f00000000000000";

  private record Sample(
      String name, RawParquet type, Object first, Object greater, TypeSample stated) {
    @Override
    public String toString() {
      return name;
    }
  }

  @TempDir Path folder;

  static List<Sample> samples() {
    BigInteger wide = new BigInteger("9".repeat(37) + "8");
    String wideText = "9".repeat(28) + "." + "9".repeat(9) + "8";
    List<Sample> samples =
        new ArrayList<>(
            List.of(
                sample(
                    "INT32",
                    INT32,
                    Integer.MIN_VALUE,
                    Integer.MIN_VALUE + 1,
                    "integer",
                    "-2147483648"),
                sample(
                    "INT64",
                    INT64,
                    Long.MAX_VALUE - 1,
                    Long.MAX_VALUE,
                    "integer",
                    "9223372036854775806"),
                sample(
                    "FLOAT",
                    RawParquet.of(Physical.FLOAT),
                    0.1f,
                    Math.nextUp(0.1f),
                    "number",
                    "0.1"),
                sample(
                    "DOUBLE",
                    RawParquet.of(Physical.DOUBLE),
                    0.3,
                    Math.nextUp(0.3),
                    "number",
                    "0.3"),
                sample(
                    "FLOAT16",
                    RawParquet.fixed(2).as(Logical.FLOAT16),
                    "003e",
                    "013e",
                    "number",
                    "1.5"),
                sample("DECIMAL in INT32", INT32.decimal(9, 2), -101, -100, "number", "-1.01"),
                sample(
                    "DECIMAL in INT64",
                    INT64.decimal(18, 18),
                    999999999999999998L,
                    999999999999999999L,
                    "number",
                    "0.999999999999999998"),
                sample(
                    "DECIMAL, fixed",
                    RawParquet.fixed(16).decimal(38, 10),
                    wide,
                    wide.add(BigInteger.ONE),
                    "number",
                    wideText),
                sample(
                    "DECIMAL in bytes",
                    BINARY.decimal(38, 10),
                    wide,
                    wide.add(BigInteger.ONE),
                    "number",
                    wideText),
                sample(
                    "DATE",
                    INT32.as(Logical.DATE).converted(6),
                    -141_430,
                    -141_429,
                    "date",
                    "1582-10-12"),
                sample(
                    "DATE, BC and infinite",
                    INT32.as(Logical.DATE).converted(6),
                    -719_163,
                    Integer.MAX_VALUE,
                    "date",
                    "0000-12-31"),
                sample(
                    "INT96",
                    INT96,
                    "000000000000000052441a00",
                    "e80300000000000052441a00",
                    "timestamp",
                    "0001-01-01T00:00Z"),
                sample(
                    "TIMESTAMP_MILLIS",
                    INT64.converted(9),
                    1,
                    2,
                    "timestamp",
                    "1970-01-01T00:00:00.001Z"),
                sample(
                    "TIME_MILLIS",
                    INT32.converted(7),
                    86_399_999,
                    86_400_000,
                    "time",
                    "23:59:59.999"),
                sample(
                    "STRING",
                    BINARY.as(Logical.STRING).converted(0),
                    "c3a9",
                    "65cc81",
                    "string",
                    "é"),
                sample("ENUM", BINARY.as(Logical.ENUM).converted(4), "41", "61", "string", "A"),
                sample(
                    "JSON", BINARY.as(Logical.JSON).converted(19), "7b7d", "5b5d", "string", "{}"),
                sample(
                    "UUID",
                    RawParquet.fixed(16).as(Logical.UUID),
                    "f".repeat(32),
                    "0".repeat(32),
                    "string",
                    "ffffffff-ffff-ffff-ffff-ffffffffffff"),
                sample(
                    "INTERVAL",
                    RawParquet.fixed(12).converted(21),
                    "010000000000000000000000",
                    "000000001e00000000000000",
                    "string",
                    "1 month"),
                sample("bytes", BINARY, "ff00", "fe00", "string", "ff00"),
                sample("bytes, fixed", RawParquet.fixed(2), "ff00", "fe00", "string", "ff00"),
                sample(
                    "GEOMETRY",
                    BINARY.as(Logical.GEOMETRY),
                    POINT + "40",
                    POINT + "41",
                    "string",
                    POINT + "40"),
                sample(
                    "GEOGRAPHY",
                    BINARY.as(Logical.GEOGRAPHY),
                    POINT + "40",
                    POINT + "3f",
                    "string",
                    POINT + "40"),
                sample(
                    "a later annotation",
                    INT32.as(Logical.NOT_YET_INVENTED),
                    1,
                    2,
                    "integer",
                    "1")));
    for (int bits : List.of(8, 16, 32, 64)) {
      RawParquet physical = bits == 64 ? INT64 : INT32;
      BigInteger most = BigInteger.TWO.pow(bits).subtract(BigInteger.TWO);
      long least = -1L << (bits - 1);
      samples.add(
          sample(
              "UINT_" + bits,
              physical.integer(bits, false),
              most,
              most.add(BigInteger.ONE),
              "integer",
              most.toString()));
      samples.add(
          sample(
              "INT_" + bits,
              physical.integer(bits, true),
              least,
              least + 1,
              "integer",
              Long.toString(least)));
    }
    for (boolean utc : List.of(true, false)) {
      Map.of(Unit.MILLIS, 3, Unit.MICROS, 6, Unit.NANOS, 9)
          .forEach(
              (unit, digits) -> {
                samples.add(
                    sample(
                        "TIMESTAMP " + unit + " " + utc,
                        INT64.as(Logical.TIMESTAMP, unit, utc),
                        -1,
                        0,
                        "timestamp",
                        "1969-12-31T23:59:59." + "9".repeat(digits)));
                if (unit != Unit.NANOS || !utc) {
                  samples.add(
                      sample(
                          "TIME " + unit + " " + utc,
                          (unit == Unit.MILLIS ? INT32 : INT64).as(Logical.TIME, unit, utc),
                          1,
                          1001,
                          "time",
                          "00:00:00." + "0".repeat(digits - 1) + "1"));
                }
              });
    }
    return samples;
  }

  @ParameterizedTest
  @MethodSource("samples")
  void eachTypeIsJudgedExactly(Sample sample) throws IOException {
    Path file =
        sample.type.write(folder.resolve("a.parquet"), sample.first, sample.first, sample.greater);
    assertFaults(
        columns(sample.stated.property("v")),
        file,
        sample.stated.faults("v").toArray(String[]::new));
  }

  @Test
  void truthValuesAndTheTypeOfNulls() throws IOException {
    Path file = folder.resolve("a.parquet");
    assertFaults(
        columns("name: v, logicalType: boolean, enum: [true]"),
        RawParquet.of(Physical.BOOLEAN).write(file, "01", "", ""),
        "v_enum FAILED 2");
    assertFaults(
        columns("name: v, logicalType: date, required: true"),
        INT32.as(Logical.UNKNOWN).write(file, 0),
        "v_required FAILED 1");
  }

  @Test
  void int96KeepsItsNanosecondsAndIsAnInstant() throws IOException {
    Path file =
        INT96.write(
            folder.resolve("a.parquet"), "00000000000000008c3d2500", "01000000000000008c3d2500");
    assertFaults(
        columns(
            "name: v, logicalType: timestamp, unique: true, logicalTypeOptions: {timezone: true, maximum: '1970-01-01T00:00Z'}"),
        file,
        "v_maximum FAILED 1");
  }

  @Test
  void theOptionTimezoneJudgesTheAnnotation() throws IOException {
    DataContract zoned =
        columns("name: v, logicalType: timestamp, logicalTypeOptions: {timezone: true}");
    Path file = folder.resolve("a.parquet");
    assertFaults(
        zoned,
        INT64.as(Logical.TIMESTAMP, Unit.MICROS, false).converted(10).write(file, 1),
        "v_type FAILED 1");
    assertFaults(zoned, INT64.as(Logical.TIMESTAMP, Unit.NANOS, true).write(file, 1));
    assertFaults(zoned, INT64.converted(10).write(file, 1));
  }

  static Stream<Arguments> inexact() {
    return Stream.of(
        arguments("DECIMAL(40, 2)", RawParquet.fixed(17).decimal(40, 2), BigInteger.TEN),
        arguments("DECIMAL(76, 38)", BINARY.decimal(76, 38), BigInteger.TEN),
        arguments("TIME(NANOS) in UTC", INT64.as(Logical.TIME, Unit.NANOS, true), 1),
        arguments("DATE without its converted type", INT32.as(Logical.DATE), 1),
        arguments("STRING without its converted type", BINARY.as(Logical.STRING), "41"));
  }

  @ParameterizedTest
  @MethodSource("inexact")
  void aTypeThatCannotBeReadExactlyFailsOnlyTheRulesThatReadIt(
      String name, RawParquet type, Object value) throws IOException {
    DataContract contract =
        columns(
            "name: v, unique: true, quality: [{type: sql, mustBe: 1, query: 'SELECT count(DISTINCT v) FROM orders'},"
                + " {id: rows, type: sql, mustBe: 1, query: 'SELECT count(*) FROM orders'}]");
    for (Data data : routes(type.write(folder.resolve("a.parquet"), value))) {
      QualityReport report = contract.check(data);
      assertThat(faults(report)).containsExactly("v_unique ERROR", "v_sql ERROR");
      assertThat(report.failedChecks())
          .map(CheckResult::message)
          .containsOnly(
              "Cannot evaluate the rule: the column v of a.parquet holds the type "
                  + name
                  + ", which DuckDB cannot read exactly; write it as a string or a narrower type.");
    }
  }

  @Test
  void nestedValuesAreAsExactAsOthers() throws Exception {
    Path file =
        TestDatabases.parquet(
            folder.resolve("a.parquet"),
            """
        SELECT [TIMESTAMP '1582-10-10 02:30:00', NULL, 'infinity'] AS times, [[{'t': TIME '24:00:00'}], [], NULL] AS deep,
               MAP {'\\x01'::BLOB: 1.5, '\\x02'::BLOB: NULL} AS by_bytes, NULL::STRUCT(a DATE) AS nothing,
               {'a': 0.10000000000000000001, 'b': ['x']}::VARIANT AS doc, 'x'::VARIANT AS word
        """);
    assertFaults(
        columns(
            "name: times, items: {logicalType: timestamp, required: true, logicalTypeOptions: {minimum: '1582-10-10 02:30:00.000001', maximum: 9999-12-31}}",
            "name: deep, items: {items: {properties: [{name: t, logicalType: time, logicalTypeOptions: {maximum: '23:59:59.999999999'}}]}}",
            "name: by_bytes, logicalType: map, logicalTypeOptions: {minProperties: 2}, map: {key: {enum: ['01', '02']}, value: {logicalType: number, required: true}}",
            "name: nothing, required: true, properties: [{name: a, required: true}]",
            "name: doc, properties: [{name: a, logicalType: number, logicalTypeOptions: {maximum: 0.1}}, {name: b, required: true, items: {enum: [x]}}]",
            "name: word, logicalType: string, enum: [x]"),
        file,
        "times[]_required FAILED 1",
        "times[]_minimum FAILED 1",
        "times[]_maximum FAILED 1",
        "deep[][].t_maximum FAILED 1",
        "by_bytes{value}_required FAILED 1",
        "nothing_required FAILED 1",
        "doc.a_maximum FAILED 1");
  }

  @Test
  void statisticsThatLeaveNanOutDoNotHideIt() throws Exception {
    Object statistics = Map.of(3, 0L, 5, bytesOf(2), 6, bytesOf(1));
    Path file =
        RawParquet.of(Physical.DOUBLE)
            .writeWith(folder.resolve("a.parquet"), Map.of(12, statistics), 1, Double.NaN, 2);
    assertFaults(
        columns(
            "name: v, logicalType: number, quality: [{type: sql, mustBe: 0, query: 'SELECT count(*) FROM orders WHERE v > 5'}]"),
        file,
        "v_sql FAILED 1");
  }

  @Test
  void namesThatDifferInCaseAreToldApartAsInCsv() throws Exception {
    Path file =
        TestDatabases.parquet(
            folder.resolve("a.parquet"),
            "SELECT 1 AS amount, 900 AS second, 2 AS Amount_1, [{'amount': 1, 'second': 900}] AS lines");
    replace(file, "second", "Amount");
    String capped = ", logicalType: integer, logicalTypeOptions: {maximum: 5}";
    String query =
        ", quality: [{type: sql, mustBe: 1, query: 'SELECT max({property}) FROM orders'}]";
    assertFaults(
        columns(
            "name: amount" + capped + query,
            "name: Amount" + capped + query,
            "name: Amount_1" + capped,
            "name: lines, items: {properties: [{name: amount"
                + capped
                + "}, {name: Amount"
                + capped
                + "}]}"),
        file,
        "Amount_maximum FAILED 1",
        "Amount_sql FAILED 900",
        "lines[].Amount_maximum FAILED 1");
    assertFaults(
        columns("name: AMOUNT" + capped),
        file,
        "AMOUNT_present ERROR",
        "AMOUNT_type ERROR",
        "AMOUNT_maximum ERROR");

    DataContract byName =
        columns(
            "name: amount",
            "name: Amount, quality: [{type: sql, mustBe: 1, query: 'SELECT max(\"Amount\") FROM orders'}]");
    for (Data data : routes(file)) {
      assertThat(result(byName.check(data), "Amount_sql").message())
          .endsWith(
              "DuckDB does not tell the columns amount and Amount apart; put the rule under the property, and write {property}.");
    }
    assertThat(
            result(
                    columns(
                            "name: lines, quality: [{type: sql, mustBe: 1, query: 'SELECT max(lines[1].Amount) FROM orders'}]")
                        .check(Data.file(file)),
                    "lines_sql")
                .message())
        .contains("the column lines of a.parquet", "field Amount");
  }

  @Test
  void aNameThatComesTwiceIsAnError() throws Exception {
    Path file =
        TestDatabases.parquet(
            folder.resolve("a.parquet"),
            "SELECT 1 AS amount, 900 AS second, {'amount': 1, 'second': 900} AS line");
    replace(file, "second", "amount");
    assertThat(
            columns("name: amount", "name: line, properties: [{name: amount, required: true}]")
                .check(Data.file(file))
                .failedChecks())
        .map(CheckResult::message)
        .containsExactly(
            "Cannot evaluate the rule: a.parquet does not tell the column amount from another of that name.",
            "Cannot evaluate the rule: the column line of a.parquet has two fields named amount; rename one.");
  }

  @Test
  void twinsMayChangePlacesFromFileToFile() throws Exception {
    replace(
        TestDatabases.parquet(folder.resolve("a.parquet"), "SELECT 1 AS amount, 900 AS second"),
        "second",
        "Amount");
    replace(
        TestDatabases.parquet(folder.resolve("b.parquet"), "SELECT 900 AS Amount, 1 AS second"),
        "second",
        "amount");
    assertThat(
            faults(
                columns("name: Amount, enum: [900]", "name: amount, enum: [900]")
                    .check(Data.file(folder))))
        .containsExactly("amount_enum FAILED 2");
  }

  static Stream<Arguments> unreadable() {
    String secret = HexFormat.of().formatHex("magic bytes secret".getBytes(UTF_8));
    return Stream.of(
        arguments(
            BINARY.converted(0),
            0,
            secret + "ff",
            "in the column v, of the type VARCHAR, a string is not valid UTF-8; write it as UTF-8, or as binary"),
        arguments(
            BINARY.converted(19),
            0,
            secret,
            "in the column v, of the type JSON, a value is not valid JSON; write it as a string"),
        arguments(
            BINARY.as(Logical.BSON).converted(20),
            0,
            "0500000000",
            "its column v has the type BSON, which DuckDB lacks; write it as JSON, or as binary"),
        arguments(
            INT32.converted(7),
            0,
            86_400_001,
            "in the column v, of the type TIME, a time lies outside the day"),
        arguments(
            INT64.converted(9),
            0,
            Long.MAX_VALUE - 1,
            "in the column v, of the type TIMESTAMP, a value is outside the range that DuckDB has for its type"),
        arguments(INT64.converted(6), 0, 1, "its schema is not valid Parquet; write it again"),
        arguments(
            INT32,
            1,
            1,
            "in the column v, of the type INTEGER, a page cannot be decompressed, so the file is damaged; write it again"),
        arguments(
            INT32,
            3,
            1,
            "in the column v, of the type INTEGER, DuckDB lacks its compression codec; write it with Snappy, Zstandard or gzip"),
        arguments(INT32, 99, 1, "its footer or a page is damaged; write it again"));
  }

  @ParameterizedTest
  @MethodSource("unreadable")
  void aFileThatCannotBeReadIsNamedWithTheCauseAndNoCell(
      RawParquet type, int codec, Object value, String cause) throws IOException {
    type.writeWith(folder.resolve("b.parquet"), Map.of(4, codec), value);
    assertThat(result(columns("name: v").check(Data.file(folder)), "readable").message())
        .isEqualTo("Cannot check the data: b.parquet cannot be read: " + cause + ".");
  }

  @Test
  void aQueryThatFailsOnACellGivesTheKindOfFailure() throws Exception {
    Path file = TestDatabases.parquet(folder.resolve("a.parquet"), "SELECT 'secret' AS v");
    assertThat(
            result(
                    columns(
                            "name: v, quality: [{type: sql, mustBe: 0, query: 'SELECT max(v::int) FROM orders'}]")
                        .check(Data.file(file)),
                    "v_sql")
                .message())
        .contains("of the kind 'Conversion'")
        .doesNotContain("secret");
  }

  private static Sample sample(
      String name,
      RawParquet type,
      Object first,
      Object greater,
      String logicalType,
      String value) {
    return new Sample(name, type, first, greater, new TypeSample(logicalType, value));
  }

  private void assertFaults(DataContract contract, Path file, String... expected)
      throws IOException {
    for (Data data : routes(file)) {
      assertThat(faults(contract.check(data))).containsExactlyInAnyOrder(expected);
    }
  }

  /** Beside a file of another format, which has no rows, a Parquet file is streamed. */
  private List<Data> routes(Path file) throws IOException {
    Files.writeString(folder.resolve("empty.jsonl"), "");
    return List.of(Data.file(file), Data.file(folder));
  }

  /** Changes bytes for as many others, to get what DuckDB would not write. */
  private static void replace(Path file, String old, String replacement) throws IOException {
    Files.writeString(
        file, Files.readString(file, ISO_8859_1).replace(old, replacement), ISO_8859_1);
  }

  private static String bytesOf(double number) {
    return new String(
        ByteBuffer.allocate(8).order(ByteOrder.LITTLE_ENDIAN).putDouble(number).array(),
        ISO_8859_1);
  }
}
