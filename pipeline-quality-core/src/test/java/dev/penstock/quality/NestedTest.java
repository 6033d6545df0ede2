package dev.penstock.quality;

import static dev.penstock.quality.TestContracts.columns;
import static dev.penstock.quality.TestContracts.contract;
import static dev.penstock.quality.TestContracts.faults;
import static dev.penstock.quality.TestContracts.result;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class NestedTest {
  static final DataContract CONTRACT =
      contract(
          """
          properties:
            - name: address
              logicalType: object
              logicalTypeOptions: {required: [city], maxProperties: 1}
              properties:
                - {name: city, logicalType: string, required: true}
            - name: lines
              logicalType: array
              logicalTypeOptions: {minItems: 1, uniqueItems: true}
              items:
                properties:
                  - {name: unit_price, logicalType: number, logicalTypeOptions: {minimum: 0}}
          """);
  static final List<String> FAULTS =
      List.of(
          "address_required_properties FAILED 1",
          "address.city_required FAILED 1",
          "lines_min_items FAILED 1",
          "lines_unique_items FAILED 1",
          "lines[].unit_price_minimum FAILED 1");
  private static final List<String> ADDRESSES =
      List.of("{\"city\": \"Oslo\"}", "{\"city\": null}", "null");
  private static final List<String> LINES =
      List.of(
          "[{\"unit_price\": 1}, {\"unit_price\": 2}]",
          "[{\"unit_price\": -1}, {\"unit_price\": -1.0}]",
          "[]");

  record Address(String city) {}

  record Line(double unitPrice) {}

  record Order(Address address, Collection<Line> lines) {}

  @TempDir Path folder;

  private static String rows(String format, String separator, UnaryOperator<String> cell) {
    return IntStream.range(0, 3)
        .mapToObj(i -> format.formatted(cell.apply(ADDRESSES.get(i)), cell.apply(LINES.get(i))))
        .collect(joining(separator));
  }

  @Test
  void everyFormOfNestingGivesTheSameResults() throws Exception {
    Path json =
        Files.writeString(
            folder.resolve("a.jsonl"),
            rows("{\"address\": %s, \"lines\": %s}", "\n", cell -> cell));
    String csv =
        "address,lines\n"
            + rows(
                "%s,%s",
                "\n", cell -> cell.equals("null") ? "" : '"' + cell.replace("\"", "\"\"") + '"');
    String select =
        rows(
            "SELECT %s::jsonb AS address, %s::json AS lines",
            " UNION ALL ", cell -> cell.equals("null") ? cell : "'" + cell + "'");
    assertThat(
            List.of(
                Data.of(
                    List.of(
                        new Order(new Address("Oslo"), Set.of(new Line(1), new Line(2))),
                        new Order(new Address(null), List.of(new Line(-1), new Line(-1))),
                        new Order(null, List.of()))),
                Data.file(json),
                Data.file(Files.writeString(folder.resolve("a.csv"), csv)),
                Data.file(
                    TestDatabases.parquet(
                        folder.resolve("a.parquet"), "SELECT * FROM '" + json + "'")),
                Data.table(TestDatabases.postgres(), TestDatabases.table(select))))
        .allSatisfy(data -> assertThat(faults(CONTRACT.check(data))).isEqualTo(FAULTS));
  }

  @Test
  void aDatabasesOwnArraysAndMapsAreOpened() throws Exception {
    String days =
        "name: days, logicalType: array, items: {logicalType: timestamp, logicalTypeOptions: {maximum: '2024-01-01 00:00'}}";
    String select =
        "SELECT ARRAY[TIMESTAMP '2024-01-01 00:00', NULL] AS days UNION ALL SELECT ARRAY[TIMESTAMP '2024-01-01 00:01']";
    assertThat(
            List.of(
                Data.table(TestDatabases.postgres(), TestDatabases.table(select)),
                Data.file(TestDatabases.parquet(folder.resolve("a.parquet"), select))))
        .allSatisfy(
            data ->
                assertThat(faults(columns(days).check(data)))
                    .containsExactly("days[]_maximum FAILED 1"));
    DataContract map =
        columns(
            "name: m, logicalType: map, map: {key: {enum: [{value: a}]}, value: {logicalType: integer}}");
    assertThat(
            faults(
                map.check(
                    Data.file(
                        TestDatabases.parquet(
                            folder.resolve("b.parquet"), "SELECT MAP {'a': 1.0, 'b': 1.5} AS m")))))
        .containsExactly("m{key}_enum FAILED 1", "m{value}_type FAILED 1");
  }

  @Test
  void aContainerIsNoStringAndAStringNoContainer() {
    assertThat(
            faults(
                columns(
                        "name: a, logicalType: string",
                        "name: b, logicalType: array",
                        "name: c, logicalType: object")
                    .check(Data.of(List.of(Map.of("a", List.of(), "b", "x", "c", List.of()))))))
        .containsExactly("a_type FAILED 1", "b_type FAILED 1", "c_type FAILED 1");
  }

  @Test
  void aVectorHasItsDimensionsAndLength() {
    DataContract contract =
        columns(
            "name: v, logicalType: vector, logicalTypeOptions: {dimensions: 2, normalized: true, elementType: float32}");
    assertThat(
            faults(
                contract.check(
                    Data.of(
                        Stream.of(new float[] {0.6f, 0.8f}, new float[] {1}, List.of("x", 1))
                            .map(v -> Map.of("v", v))))))
        .containsExactly("v_dimensions FAILED 1", "v_elements FAILED 1", "v_normalized FAILED 1");
  }

  @Test
  void aValueThatHoldsItselfIsRefused() {
    List<Object> loop = new ArrayList<>();
    loop.add(loop);
    assertThat(
            result(
                    columns("name: v, unique: true").check(Data.of(List.of(Map.of("v", loop)))),
                    "readable")
                .message())
        .contains("holds itself");
  }

  @Test
  void nestedNamesAreLiteralOutsideJava() throws Exception {
    DataContract contract =
        columns(
            "name: o, properties: [{name: user_id, logicalType: integer, logicalTypeOptions: {minimum: 0}}]");
    Path json = Files.writeString(folder.resolve("a.jsonl"), "{\"o\": {\"userId\": -5}}");

    assertThat(result(contract.check(Data.file(json)), "o.user_id_minimum").message())
        .contains("spells the key user_id as 'userId'");
    assertThat(faults(contract.check(Data.of(List.of(Map.of("o", Map.of("userId", -5)))))))
        .containsExactly("o.user_id_minimum FAILED 1");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", ", {name: account, properties: [{name: id}]}"})
  void aRelationshipFollowsItsWholePath(String described) {
    Checker checker =
        DataContract.parse(
"""
schema:
  - {name: orders, properties: [{name: c, relationships: [{to: schema/shops/properties/account/properties/id}]}]}
  - {name: shops, properties: [{name: id}%s]}
"""
                    .formatted(described))
            .checker()
            .object("orders")
            .related("shops", Data.of(List.of(Map.of("id", 1, "account", Map.of("id", 99)))));

    assertThat(
            result(
                    checker.check(Data.of(List.of(Map.of("c", 99), Map.of("c", 1)))),
                    "c_relationship")
                .message())
        .contains("(row 2)");
  }

  @Test
  void anotherContractsObjectOfTheSameNameIsNotTheDataItself() {
    DataContract contract =
        columns("name: c, relationships: [{to: 'erp.yaml#/schema/orders/properties/c'}]");

    assertThat(faults(contract.check(Data.of(List.of(Map.of("c", 1))))))
        .containsExactly("c_relationship ERROR");
  }
}
