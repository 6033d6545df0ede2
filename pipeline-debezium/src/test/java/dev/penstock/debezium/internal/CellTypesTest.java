package dev.penstock.debezium.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.kafka.Streaming;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("long")
class CellTypesTest extends ChangeTestBase {
  /** A type, a value of it in SQL, and that value as a {@code Map} row shows it. */
  private static final String CELLS =
      """
      bool | true | true
      int2 | -32768 | -32768
      int8 | 9223372036854775807 | 9223372036854775807
      numeric | 12345678901234567890.123456789012345678900 | 12345678901234567890.123456789012345678900
      numeric(10,2) | 1.5 | 1.50
      numeric | 'NaN' | NaN
      numeric | 'Infinity' | Infinity
      real | 0.1 | 0.1
      float8 | 0.30000000000000004 | 0.30000000000000004
      float8 | '-Infinity' | -Infinity
      money | 92233720368547758.07 | 92233720368547758.07
      money | -1234.5 | -1234.50
      text | 'é"\\ __debezium_unavailable_value' | é"\\ __debezium_unavailable_value
      text DEFAULT 'other' | NULL | null
      int DEFAULT 7 | NULL | null
      timestamptz DEFAULT now() | NULL | null
      char(3) | 'a' | a\s\s
      uuid | 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11' | a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11
      json | '{"a":  1.10}' | {"a":  1.10}
      jsonb | '{"a":[1.10, null]}' | {"a": [1.10, null]}
      bytea | '\\x00ff' | [0, -1]
      date | '1500-02-28' | 1500-02-28
      date | 'infinity' | infinity
      date | '-infinity' | -infinity
      date | '0044-03-15 BC' | 0044-03-15 BC
      date | '12345-01-01' | 12345-01-01
      time | '23:59:59.999999' | 23:59:59.999999
      time | '24:00' | 24:00:00
      timetz | '12:00+02' | 10:00:00Z
      timestamp | '2024-03-31 02:30:00.000001' | 2024-03-31T02:30:00.000001
      timestamp | '1500-02-28 00:00' | 1500-02-28T00:00:00
      timestamp | '-infinity' | -infinity
      timestamp | '0044-03-15 12:00 BC' | 0044-03-15 12:00:00 BC
      timestamptz | '2024-03-01 12:00:00.123456+05:30' | 2024-03-01T06:30:00.123456Z
      timestamptz | 'infinity' | infinity
      interval | '1 year 2 months -3 days 4:05:06.000007' | P1Y2M-3DT4H5M6.000007S
      interval | '-0.5 seconds' | P0DT0H0M-0.5S
      inet | '192.0.2.1' | 192.0.2.1
      bit(3) | B'101' | 101
      bit(1) | B'1' | 1
      int4range | '[1,5)' | [1,5)
      point | '(1,2.5)' | (1,2.5)
      tsvector | 'a b' | 'a' 'b'
      xml | '<a/>' | <a/>
      mood | 'calm' | calm
      amount | 2.5 | 2.50
      blob | '\\x01' | [1]
      pair | ROW(1, 'a b') | (1,"a b")
      int[] | '{{1,NULL},{3,4}}' | [[1, null], [3, 4]]
      text[] | ARRAY['a,b', 'NULL', NULL, '', '"\\'] | [a,b, NULL, null, , "\\]
      mood[] | '{calm}' | [calm]
      timestamptz[] | '{2024-03-01 12:00+01}' | [2024-03-01T11:00:00Z]
      """;

  @Test
  void theSnapshotAndTheLogGiveTheSameExactValues() {
    List<String[]> cells = CELLS.lines().map(line -> line.split(" \\| ", -1)).toList();
    execute(
        "ALTER DATABASE %s SET bytea_output = escape; ALTER DATABASE %1$s SET intervalstyle = sql_standard; ALTER DATABASE %1$s SET extra_float_digits = 0"
            .formatted(name));
    execute(
        "CREATE TYPE mood AS ENUM ('calm'); CREATE DOMAIN amount AS numeric(8,2); CREATE DOMAIN blob AS bytea; CREATE TYPE pair AS (n int, t text)");
    execute(
        "CREATE SCHEMA \"Odd, one\"; CREATE TABLE \"Odd, one\".\"All.Types\" (id int PRIMARY KEY, twice int GENERATED ALWAYS AS (id * 2) STORED, %s); ALTER TABLE \"Odd, one\".\"All.Types\" REPLICA IDENTITY FULL"
            .formatted(
                IntStream.range(0, cells.size())
                    .mapToObj(i -> "\"C " + i + "\" " + cells.get(i)[0])
                    .collect(Collectors.joining(", "))));
    String values = cells.stream().map(cell -> cell[1]).collect(Collectors.joining(", "));
    execute("INSERT INTO \"Odd, one\".\"All.Types\" VALUES (1, DEFAULT, " + values + ")");
    List<Map<?, ?>> rows = new CopyOnWriteArrayList<>();
    start(
        yaml().replace("table: cases", "table: '\"Odd, one\".\"All.Types\"'"),
        Streaming.job(
            stream ->
                stream.eachChange(
                    "cases",
                    Object.class,
                    (change, out) -> rows.add((Map<?, ?>) change.row().orElseThrow()))));
    awaitCaughtUp();
    execute("INSERT INTO \"Odd, one\".\"All.Types\" VALUES (2, DEFAULT, " + values + ")");
    awaitCaughtUp();

    assertThat(rows).hasSize(2).allSatisfy(row -> assertThat(row).hasSize(cells.size() + 1));
    List<String> wrong = new ArrayList<>();
    for (Map<?, ?> row : rows) {
      for (int i = 0; i < cells.size(); i++) {
        Object cell = row.get("C " + i);
        String shown = cell instanceof byte[] bytes ? Arrays.toString(bytes) : String.valueOf(cell);
        if (!shown.equals(cells.get(i)[2])) {
          wrong.add(
              "row %s has %s for the %s %s"
                  .formatted(row.get("id"), shown, cells.get(i)[0], cells.get(i)[1]));
        }
      }
    }
    assertThat(wrong).isEmpty();
  }
}
