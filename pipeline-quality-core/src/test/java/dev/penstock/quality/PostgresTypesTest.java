package dev.penstock.quality;

import static dev.penstock.quality.TestContracts.columns;
import static dev.penstock.quality.TestContracts.faults;
import static dev.penstock.quality.TestContracts.own;
import static dev.penstock.quality.TestContracts.result;
import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.runtime.CheckResult;
import dev.penstock.support.PostgresServer;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.postgresql.ds.PGSimpleDataSource;

/** Walks the types of PostgreSQL, on each route by which a table's rows reach a check. */
class PostgresTypesTest {
  /**
   * The type, a value, a close greater one, the logicalType, and the value in a contract if that
   * differs.
   */
  private static final String TYPES =
      """
      bool          | false | true | boolean
      int2          | 32766 | 32767 | integer
      int4          | -2147483648 | -2147483647 | integer
      int8          | 9223372036854775806 | 9223372036854775807 | integer
      oid           | 4294967294 | 4294967295 | integer
      xid           | 4294967294 | 4294967295 | integer
      xid8          | 9223372036854775806 | 9223372036854775807 | integer
      cid           | 1 | 2 | integer
      float4        | 0.1 | 0.10000001 | number
      float4        | 3.4e38 | Infinity | number
      float8        | 0.3 | 0.30000000000000004 | number
      float8        | 5e-324 | NaN | number | 4.9e-324
      numeric       | 0.1234567890123456789012345678901234567 | 0.1234567890123456789012345678901234568 | number
      numeric       | 1 | NaN | number
      numeric       | 1 | Infinity | number
      money         | -92233720368547758.08 | -92233720368547758.07 | number
      money         | 1000.10 | 1000.11 | number
      date          | 1582-10-10 | 1582-10-11 | date
      date          | 9999-12-31 | infinity | date
      date          | 0001-02-29 BC | 0001-02-28 | date | 0000-02-29
      time          | 23:59:59.999999 | 24:00 | time
      time          | 00:00:00.000001 | 00:00:00.000002 | time
      timetz        | 12:00:00.000001+05:30 | 06:30:00.000002+00 | time | 06:30:00.000001
      timestamp     | 2026-03-08 02:30:00.000001 | 2026-03-08 02:30:00.000002 | timestamp
      timestamp     | 0001-06-01 12:00 BC | 294246-12-31 23:59:59 | timestamp | 0000-06-01 12:00
      timestamptz   | 1582-10-10 00:00+00 | 1582-10-10 00:00:00.000001+00 | timestamp
      timestamptz   | 9999-12-31 23:59:59.999999+00 | infinity | timestamp
      text          | NULL | null | string
      text          | a "b", {c} \\ (d) | a | string
      varchar       | é | É | string
      bpchar        | AB | ABC | string
      char(3)       | AB | ABC | string
      "char"        | a | A | string
      name          | a | A | string
      refcursor     | a | b | string
      bytea         | \\x00ff | \\x00fe | string | 00ff
      bit(3)        | 001 | 010 | string
      bit           | 0 | 1 | string
      varbit        | 01 | 001 | string
      uuid          | FFFFFFFF-0000-0000-0000-000000000000 | ffffffff-0000-0000-0000-000000000001 | string | ffffffff-0000-0000-0000-000000000000
      interval      | 1 mon | 30 days | string
      json          | {"a":  1} | {"a": 1} | string
      jsonb         | 0.12345678901234567890 | 0.12345678901234567891 | number
      jsonpath      | $."a" | $."b" | string
      xml           | <a/> | <b/> | string
      inet          | 10.0.0.1 | 10.0.0.1/8 | string
      cidr          | 10.0.0.0/8 | 10.0.0.0/9 | string
      macaddr       | 08:00:2b:01:02:03 | 08:00:2b:01:02:04 | string
      macaddr8      | 08:00:2b:01:02:03:04:05 | 08:00:2b:01:02:03:04:06 | string
      point         | (1.5,2.5) | (1.5,3.5) | string
      line          | {1,2,3} | {1,2,4} | string
      lseg          | [(0,0),(1,1)] | [(0,0),(1,2)] | string
      box           | (1.5,1.5),(0.5,0.5) | (2.5,1.5),(0.5,0.5) | string
      path          | [(0,0),(1,1)] | ((0,0),(1,1)) | string
      polygon       | ((0,0),(1,1),(1,0)) | ((0,0),(1,1),(2,0)) | string
      circle        | <(0,0),1> | <(0,1),1> | string
      tsvector      | 'a' 'b' | 'a' | string
      tsquery       | 'a' & 'b' | 'a' | string
      int2vector    | 1 2 | 1 3 | string
      oidvector     | 1 2 | 1 3 | string
      tid           | (0,1) | (0,2) | string
      aclitem       | postgres=r/postgres | postgres=w/postgres | string
      pg_lsn        | 0/1 | 0/2 | string
      pg_snapshot   | 1:2: | 1:3: | string
      txid_snapshot | 1:2: | 1:3: | string
      regclass      | pg_class | pg_type | string
      regcollation  | "C" | "POSIX" | string
      regconfig     | simple | english | string
      regdictionary | simple | english_stem | string
      regnamespace  | public | pg_catalog | string
      regoper       | ||/ | 0 | string
      regoperator   | +(integer,integer) | -(integer,integer) | string
      regproc       | now | pi | string
      regprocedure  | now() | pi() | string
      regrole       | postgres | pg_monitor | string
      regtype       | integer | text | string
      int4range     | [1,2] | [1,4) | string | [1,3)
      int8range     | empty | [1,2) | string
      numrange      | [1.5,2] | [1.5,2) | string
      daterange     | [2026-01-01,) | [2026-01-02,) | string
      tsrange       | ["2026-01-01 00:00:00",) | (,) | string
      tstzrange     | (,) | [2026-01-01,) | string
      int4multirange | {[1,2),[3,4)} | {[1,4)} | string
      int8multirange | {} | {[1,4)} | string
      nummultirange  | {[1.5,2]} | {} | string
      datemultirange | {[2026-01-01,)} | {} | string
      tsmultirange   | {(,)} | {} | string
      tstzmultirange | {(,)} | {} | string
      own.mood      | sad | Sad | string
      own.code      | AB | ABC | string
      own.price     | 90071992547409.93 | 90071992547409.94 | number
      own.span      | [1.5,2] | [1.5,2) | string
      citext        | a | A | string
      """;

  /** Only the server makes values of these, so a user's column of one holds nulls. */
  private static final List<String> INTERNAL =
      List.of(
          "gtsvector",
          "pg_brin_bloom_summary",
          "pg_brin_minmax_multi_summary",
          "pg_dependencies",
          "pg_mcv_list",
          "pg_ndistinct",
          "pg_node_tree");

  private static final List<String[]> SAMPLES =
      TYPES.lines().map(line -> line.split(" +\\| ", -1)).toList();

  private enum Route {
    TABLE,
    RESULT_SET,
    BINARY_RESULT_SET;

    QualityReport check(DataContract contract, String table) throws SQLException {
      if (this == TABLE) {
        return contract.check(Data.table(TestDatabases.postgres(), table));
      }
      try (Connection connection =
              DriverManager.getConnection(
                  PostgresServer.url("postgres")
                      + (this == RESULT_SET ? "" : "&prepareThreshold=-1"));
          PreparedStatement statement = connection.prepareStatement("SELECT * FROM " + table);
          ResultSet rows = statement.executeQuery()) {
        return contract.check(Data.of(rows));
      }
    }
  }

  @BeforeAll
  static void createTypes() {
    PostgresServer.execute(
        "postgres",
        """
        CREATE EXTENSION IF NOT EXISTS citext;
        CREATE EXTENSION IF NOT EXISTS hstore;
        CREATE SCHEMA own;
        CREATE TYPE own.mood AS ENUM ('sad', 'Sad');
        CREATE DOMAIN own.code AS char(3);
        CREATE DOMAIN own.price AS money;
        CREATE TYPE own.span AS RANGE (subtype = float8);
        CREATE TYPE own.line AS (sku own.code, gone int, "Price" money, due date[], note text);
        ALTER TYPE own.line DROP ATTRIBUTE gone;
        CREATE TYPE "Basket" AS (first own.line, rest own.line[])
        """);
  }

  @Test
  void everyTypeOfTheServerIsListed() throws SQLException {
    List<String> types = new ArrayList<>();
    try (Connection connection = TestDatabases.postgres().getConnection();
        Statement statement = connection.createStatement();
        ResultSet rows =
            statement.executeQuery(
                """
            SELECT typname FROM pg_type WHERE typnamespace = 'pg_catalog'::regnamespace
            AND typtype NOT IN ('c', 'p') AND typoutput <> 'array_out'::regproc
            """)) {
      while (rows.next()) {
        types.add(rows.getString(1));
      }
    }
    assertThat(types)
        .contains("money")
        .isSubsetOf(
            Stream.concat(
                    INTERNAL.stream(), SAMPLES.stream().map(sample -> sample[0].replace("\"", "")))
                .toList());
  }

  @ParameterizedTest
  @EnumSource
  void eachTypeIsJudgedExactlyByItselfAndInAnArray(Route route) throws SQLException {
    List<String> columns = new ArrayList<>();
    List<String> properties = new ArrayList<>();
    List<String> expected = new ArrayList<>();
    for (String[] row : SAMPLES) {
      String name = row[0].replaceAll("\\W", "") + "_" + columns.size();
      TypeSample sample = new TypeSample(row[3], row.length > 4 ? row[4] : row[1]);
      String cell =
          "CAST(CASE WHEN n < 3 THEN $q$%s$q$ WHEN n = 3 THEN $q$%s$q$ END AS %s)"
              .formatted(row[1], row[2], row[0]);
      columns.add(cell + " AS " + name);
      properties.add(sample.property(name));
      expected.addAll(sample.faults(name));
      // An array of vectors is made an array of numbers.
      if (!row[0].matches("(int2|oid)vector")) {
        columns.add("ARRAY[" + cell + ", NULL] AS " + name + "s");
        properties.add(sample.arrayProperty(name + "s"));
        expected.add(name + "s[]_enum FAILED 1");
      }
    }
    for (String type : INTERNAL) {
      columns.add("CAST(NULL AS " + type + ") AS " + type);
      properties.add("name: " + type + ", logicalType: string, required: true");
      expected.add(type + "_required FAILED 4");
    }
    String table =
        TestDatabases.table(
            "SELECT " + String.join(", ", columns) + " FROM generate_series(1, 4) AS n");
    QualityReport report = route.check(columns(properties.toArray(String[]::new)), table);
    assertThat(report.failedChecks())
        .filteredOn(result -> !expected.contains(TestContracts.brief(result)))
        .isEmpty();
    assertThat(faults(report)).containsExactlyInAnyOrderElementsOf(expected);
  }

  @ParameterizedTest
  @EnumSource
  void paddingIsNoPartOfAValue(Route route) throws SQLException {
    String table =
        TestDatabases.table("SELECT CAST(unnest(ARRAY['', 'AB', ' A', E'A\\t']) AS char(3)) AS c");
    DataContract contract =
        columns(
            "name: c, logicalType: string, enum: [AB, ' A '], logicalTypeOptions: {minLength: 1, maxLength: 2, pattern: 'B$'},"
                + " quality: [{metric: missingValues, mustBe: 0}, {id: blank, metric: missingValues, mustBe: 0, arguments: {missingValues: ['  ']}}]");
    assertThat(faults(route.check(contract, table)))
        .containsExactlyInAnyOrder(
            "c_min_length FAILED 1",
            "c_pattern FAILED 3",
            "c_enum FAILED 2",
            "c_missing_values FAILED 1",
            "blank FAILED 1");
  }

  @ParameterizedTest
  @EnumSource
  void valuesThatHoldOthersAreOpened(Route route) throws SQLException {
    String table =
        TestDatabases.table(
            """
        SELECT ROW(line, ARRAY[line, NULL, ROW(NULL, NULL, NULL, '')::own.line])::"Basket" AS basket, line,
               '[0:1][1:2]={{1,2},{3,NULL}}'::int[] AS grid, '{}'::int[] AS none,
               'a=>1, "b \\"c"=>NULL'::hstore AS tags, '{"a": 0.10000000000000000001}'::jsonb AS doc
        FROM (SELECT ROW('AB', 1234.56, '{-infinity,2026-01-01}', 'a "b", \\')::own.line AS line) AS one
        """);
    String line =
        """
        logicalType: object, properties: [{name: sku, enum: [AB], required: true}, {name: Price, logicalType: number, enum: [1234.56]}, \
        {name: note, enum: ['a "b", \\']}, {name: due, items: {logicalType: date, logicalTypeOptions: {minimum: 0001-01-01}}}]""";
    DataContract contract =
        columns(
            "name: basket, logicalType: object, properties: [{name: first, "
                + line
                + "}, {name: rest, items: {"
                + line
                + "}}]",
            "name: line, logicalType: string, logicalTypeOptions: {pattern: '^\\(\"AB \",'}",
            "name: grid, items: {items: {logicalType: integer, required: true, enum: [1, 2, 3]}}",
            "name: none, logicalType: array, logicalTypeOptions: {maxItems: 0}",
            "name: tags, properties: [{name: a, logicalType: integer, required: true}, {name: 'b \"c', required: true}]",
            "name: doc, properties: [{name: a, logicalType: number, logicalTypeOptions: {maximum: 0.1}}]");
    assertThat(faults(route.check(contract, table)))
        .containsExactlyInAnyOrder(
            "basket.first.due[]_minimum FAILED 1",
            "basket.rest[].due[]_minimum FAILED 1",
            "basket.rest[].sku_required FAILED 1",
            "basket.rest[].note_enum FAILED 1",
            "grid[][]_required FAILED 1",
            "tags.b \"c_required FAILED 1",
            "doc.a_maximum FAILED 1");
  }

  @ParameterizedTest
  @EnumSource
  void figuresAreExact(Route route) throws SQLException {
    String table =
        TestDatabases.table(
            """
        SELECT CAST(price AS money) AS price, CAST(at AS timestamptz) AS at, B'1' AS flag, '\\x12'::bytea AS bytes FROM (VALUES
          ('90071992547409.93', '-infinity'), ('0.01', 'infinity'), (NULL, now()::text)) AS v (price, at)
        """);
    DataContract contract =
        columns(
            "name: price, logicalType: number, quality: ["
                + own("metric: sum, mustBe: 0")
                + ", {type: sql, mustBe: 0, query: 'SELECT sum(price) FROM orders'}]",
            "name: at, logicalType: timestamp, quality: ["
                + own("metric: freshness, within: 1h")
                + ", {metric: missingValues, mustBe: 0, arguments: {missingValues: [infinity, -infinity]}}]",
            "name: flag, logicalType: boolean, enum: [true]",
            "name: bytes, logicalType: integer");
    assertThat(faults(route.check(contract, table)))
        .containsExactly(
            "price_sum FAILED 90071992547409.94",
            "price_sql FAILED 90071992547409.94",
            "at_missing_values FAILED 2",
            "bytes_type FAILED 3");
  }

  @ParameterizedTest
  @EnumSource
  void theOptionTimezoneJudgesAColumnsType(Route route) throws SQLException {
    String table =
        TestDatabases.table(
            "SELECT localtimestamp AS a, now() AS b, localtime AS c, current_time AS d");
    for (boolean zoned : List.of(true, false)) {
      String options = ", logicalTypeOptions: {timezone: " + zoned + "}";
      DataContract contract =
          columns(
              "name: a, logicalType: timestamp" + options,
              "name: b, logicalType: timestamp" + options,
              "name: c, logicalType: time" + options,
              "name: d, logicalType: time" + options);
      assertThat(faults(route.check(contract, table)))
          .isEqualTo(
              zoned
                  ? List.of("a_type FAILED 1", "c_type FAILED 1")
                  : List.of("b_type FAILED 1", "d_type FAILED 1"));
    }
  }

  @Test
  void aValueThatADriverOrDuckDbCannotHoldRulesOutOnlyItsColumn() throws SQLException {
    String table =
        TestDatabases.table("SELECT '24:00+00'::timetz AS t, '294276-12-31'::timestamp AS at");
    DataContract contract =
        columns(
            "name: t, logicalType: time, logicalTypeOptions: {maximum: '23:59:59.999999999'}",
            "name: at, logicalType: timestamp, quality: [{type: sql, mustBe: 1, query: 'SELECT count(DISTINCT {property}) FROM orders'}]");
    assertThat(faults(Route.TABLE.check(contract, table))).containsExactly("t_maximum FAILED 1");
    QualityReport report = Route.BINARY_RESULT_SET.check(contract, table);
    assertThat(faults(report)).containsExactly("t_type ERROR", "t_maximum ERROR", "at_sql ERROR");
    assertThat(result(report, "t_type").message())
        .contains(
            "the column t of the result holds a value of the type timetz that cannot be read");
    assertThat(result(report, "at_sql").message())
        .contains("the column at holds a timestamp beyond the years that DuckDB has");
  }

  @Test
  void aQueryOnACopyIsNotShownRoundedNumbers() throws SQLException {
    String table = TestDatabases.table("SELECT 1 AS n, CAST(repeat('1', 39) AS numeric) AS v");
    DataContract contract =
        columns(
            "name: n, quality: [{type: sql, mustBe: 1, query: 'SELECT max(n) FROM orders'}]",
            "name: v, logicalType: number, quality: [{type: sql, mustBe: 1, query: 'SELECT max(v % 10) FROM orders'}]");
    assertThat(faults(Route.TABLE.check(contract, table))).isEmpty();
    assertThat(Route.RESULT_SET.check(contract, table).failedChecks())
        .map(CheckResult::message)
        .containsExactly(
            "Cannot evaluate the rule: the numbers of the column v fit neither DECIMAL(38) nor DOUBLE, so a query would see them rounded; judge them with other rules.");
  }

  @Test
  void aDatabasesOwnSettingsChangeNothingAndItsBadTextIsNamed() {
    PostgresServer.execute(
        "postgres",
        "CREATE DATABASE loose_types ENCODING 'SQL_ASCII' LOCALE 'C' TEMPLATE template0");
    PostgresServer.execute(
        "loose_types",
        """
        ALTER DATABASE loose_types SET extra_float_digits = -5;
        ALTER DATABASE loose_types SET bytea_output = 'escape';
        CREATE TABLE t AS SELECT 0.1::float8 + 0.2::float8 AS v, ARRAY['\\x41'::bytea] AS b, E'secret\\xff' AS note
        """);
    PGSimpleDataSource source = new PGSimpleDataSource();
    source.setUrl(PostgresServer.url("loose_types"));
    Data data = Data.table(source, "t");
    assertThat(
            faults(
                columns(
                        "name: v, logicalType: number, quality: ["
                            + own("metric: sum, mustBe: 0.3")
                            + "]",
                        "name: b, items: {enum: ['41']}")
                    .check(data)))
        .containsExactly("v_sum FAILED 0.30000000000000004");
    assertThat(
            result(
                    columns("name: b, items: {required: true}", "name: note, logicalType: string")
                        .check(data),
                    "readable")
                .message())
        .isEqualTo(
            "Cannot check the data: in the column note, of the type text, a value cannot be turned into UTF-8.");
  }
}
