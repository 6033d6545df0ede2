package dev.penstock.quality;

import static dev.penstock.quality.TestContracts.contract;
import static dev.penstock.quality.TestContracts.own;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.quality.internal.value.ScalarValues;
import dev.penstock.runtime.internal.json.JsonCodec;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A random contract on random rows, made of the values on which engines are likeliest to differ.
 */
final class RandomCase {
  private static final Map<String, List<Object>> VALUES =
      Map.of(
          "text",
              List.of(
                  "",
                  " ",
                  "a",
                  "A",
                  "a ",
                  "ab",
                  "AB",
                  "ab\n",
                  "a\r\n",
                  "a\nb",
                  "a\u2028",
                  "a\u0085",
                  "12",
                  "012",
                  "1.5",
                  "-",
                  "\u0663",
                  "é",
                  "e\u0301",
                  "😀",
                  "a'b",
                  "a\\b",
                  "a\"b",
                  "a.b",
                  "_",
                  "\u000b",
                  "true",
                  "2024-02-29",
                  "a@b.co",
                  "10.0.0.1"),
          "whole",
              List.of(
                  0L,
                  1L,
                  -1L,
                  2L,
                  12L,
                  127L,
                  128L,
                  1L << 53,
                  (1L << 53) + 1,
                  Long.MAX_VALUE,
                  Long.MIN_VALUE),
          "money",
              Stream.of(
                      "0.00",
                      "0.10",
                      "-0.10",
                      "1.00",
                      "1.50",
                      "12.00",
                      "999999999999999999.99",
                      "-12345678901234567.80")
                  .<Object>map(BigDecimal::new)
                  .toList(),
          "real",
              List.of(
                  0.0,
                  -0.0,
                  0.1,
                  0.3,
                  0.1 + 0.2,
                  1.0,
                  1.5,
                  -1.0,
                  Double.parseDouble("1e23"),
                  2e-3,
                  0x1p53,
                  1e300,
                  Double.NaN,
                  Double.POSITIVE_INFINITY,
                  Double.NEGATIVE_INFINITY),
          "single",
              List.of(
                  0f, 0.1f, 0.3f, 1f, 1.5f, 16777216f, -1e30f, Float.NaN, Float.POSITIVE_INFINITY),
          "flag", List.of(true, false),
          "day",
              Stream.of("0001-01-01", "1582-10-10", "1969-12-31", "2024-02-29", "9999-12-31")
                  .<Object>map(LocalDate::parse)
                  .toList(),
          "at",
              Stream.of(
                      "1969-12-31T23:59:59.999999Z",
                      "2024-02-29T00:00:00Z",
                      "2024-03-31T01:30:00.000001Z",
                      "2999-01-01T00:00:00.000001Z")
                  .<Object>map(Instant::parse)
                  .toList());
  private static final Map<String, String> TYPES =
      Map.of(
          "text",
          "string",
          "whole",
          "integer",
          "money",
          "number",
          "real",
          "number",
          "single",
          "number",
          "flag",
          "boolean",
          "day",
          "date",
          "at",
          "timestamp");
  private static final Map<String, List<String>> LIMITS =
      Map.of(
          "number",
              List.of(
                  "0",
                  "1",
                  "-1",
                  "0.1",
                  "0.3",
                  "0.105",
                  "1.5",
                  "0.10000000000000000001",
                  "0.30000000000000004",
                  "12",
                  "9007199254740992",
                  "9007199254740993",
                  "9223372036854775807",
                  "1e23",
                  "1e400",
                  "-1e-400"),
          "date", List.of("0001-01-01", "1582-10-10", "2024-02-29", "9999-12-31"),
          "timestamp",
              List.of(
                  "1969-12-31T23:59:59.9999995Z",
                  "2024-02-29T01:00+01:00",
                  "2024-03-31T01:30:00.000001Z",
                  "2999-01-01T00:00:00Z"));
  private static final List<String> ATOMS =
      List.of(
          "a", "b", "A", ".", "\\d", "\\D", "\\w", "\\W", "\\s", "\\S", "[a-z]", "[^a]", "[\\d.]",
          "[-_]", "[^\\s@]", "[:a:]", "\\.", "\\\\", "'", "é", "-", "(a|12)", "(?:b|)", "(?:\\b)",
          "\\p{L}", "[^]", "[^[\\]]", "|");

  private final Random random;

  RandomCase(int seed) {
    random = new Random(seed * 7919L);
  }

  /** Asserts that the engines give the outcomes and figures of the row engine. */
  void assertAgreement(Collection<? extends RowCarrier> engines, Path folder) throws Exception {
    List<SampleRow> rows =
        IntStream.range(0, random.nextInt(25))
            .mapToObj(
                n ->
                    SampleRow.of(
                        n, column -> random.nextInt(5) == 0 ? null : any(VALUES.get(column))))
            .toList();
    DataContract contract = contract(randomObject());
    List<String> expected =
        EngineCarrier.RECORDS.check(contract.checker(), rows, folder).checks().stream()
            .map(TestContracts::brief)
            .toList();
    assertThat(expected).hasSizeGreaterThan(40).noneMatch(result -> result.contains("ERROR"));
    for (RowCarrier engine : engines) {
      List<String> found =
          engine.check(contract.checker(), rows, folder).checks().stream()
              .map(TestContracts::brief)
              .toList();
      assertThat(found)
          .as(
              () ->
                  "%s differs in %s on%n%s%s"
                      .formatted(
                          engine,
                          found.stream().filter(it -> !expected.contains(it)).toList(),
                          contract.toYaml(),
                          rows))
          .isEqualTo(expected);
    }
  }

  private String randomObject() {
    List<String> columns = SampleRow.NAMES.subList(1, SampleRow.NAMES.size());
    return columns.stream()
            .map(column -> "  - {" + property(column) + "}\n")
            .collect(joining("", "properties:\n", ""))
        + "quality: [{metric: duplicateValues, mustBe: 0, arguments: {properties: [%s, %s]}}]"
            .formatted(any(columns), any(columns));
  }

  private String property(String column) {
    String type =
        random.nextInt(4) > 0
            ? TYPES.get(column)
            : any(List.of("string", "integer", "number", "boolean", "date", "timestamp", ""));
    List<String> rules = new ArrayList<>();
    rules.add("{metric: nullValues, unit: percent, mustBeLessThan: 20}");
    rules.add(
        "{metric: invalidValues, mustBe: 0, arguments: {validValues: %s}}"
            .formatted(someOf(column)));
    rules.add(
        "{metric: missingValues, mustBeLessOrEqualTo: 5, arguments: {missingValues: %s}}"
            .formatted(someOf(column)));
    IntStream.range(0, column.equals("text") ? 12 : 1)
        .forEach(
            i ->
                rules.add(
                    "{metric: invalidValues, mustBe: 0, arguments: {pattern: %s}}"
                        .formatted(pattern())));
    if (type.equals("integer") || type.equals("number")) {
      Stream.of("sum", "mean", "min", "max")
          .forEach(metric -> rules.add(own("metric: " + metric + ", mustBeGreaterThan: 1")));
    }
    return "name: %s, unique: true, primaryKey: %s, quality: %s%s"
        .formatted(
            column,
            random.nextInt(4) == 0,
            rules,
            type.isEmpty()
                ? ""
                : ", logicalType: " + type + ", logicalTypeOptions: {" + options(type) + "}");
  }

  private String options(String type) {
    if (type.equals("string")) {
      return "minLength: %s, maxLength: %s, format: %s"
          .formatted(
              random.nextInt(3),
              random.nextInt(4),
              any(List.of("email", "uuid", "ipv4", "uri", "date")));
    }
    if (type.equals("boolean")) {
      return "";
    }
    List<String> limits = LIMITS.getOrDefault(type, LIMITS.get("number"));
    String bounds =
        Stream.of("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum")
            .map(key -> key + ": '" + any(limits) + "'")
            .collect(joining(", "));
    return type.equals("date") || type.equals("timestamp")
        ? bounds
        : bounds
            + ", multipleOf: "
            + any(List.of("2", "0.1", "0.25"))
            + ", format: "
            + any(List.of("i8", "i64", "u64", "f32", "f64"));
  }

  private String someOf(String column) {
    return JsonCodec.write(
            Stream.generate(() -> ScalarValues.spell(any(VALUES.get(column))))
                .limit(random.nextInt(4))
                .toList())
        .replace("\u0085", "\\N")
        .replace("\u2028", "\\L");
  }

  private String pattern() {
    String body =
        Stream.generate(() -> any(ATOMS))
            .limit(1 + random.nextInt(3))
            .map(
                atom ->
                    atom.equals("|")
                        ? atom
                        : atom + any(List.of("", "", "*", "+", "?", "{2}", "{0,1}", "+?")))
            .collect(joining());
    return JsonCodec.write(any(List.of("", "^")) + body + any(List.of("", "$")));
  }

  private <T> T any(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
