package dev.penstock.quality;

import static dev.penstock.quality.TestContracts.columns;
import static dev.penstock.quality.TestContracts.faults;
import static dev.penstock.quality.TestContracts.result;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RulesTest {
  @TempDir Path folder;

  private QualityReport check(String property, String... values) throws Exception {
    String rows = Stream.of(values).map(value -> "x," + value + "\n").collect(joining());
    return new FolderOutput(folder).csv("other,v\n" + rows).check(columns("name: v, " + property));
  }

  @Test
  void rowRulesPassOnNoRows() throws Exception {
    QualityReport report =
        check(
            "required: true, unique: true, quality: [{metric: nullValues, unit: percent, mustBe: 5}]");
    assertThat(report.checks()).hasSize(4);
    assertThat(faults(report)).isEmpty();
  }

  @Test
  void aMissingColumnIsNamedByItsOtherRules() throws Exception {
    QualityReport report =
        new FolderOutput(folder).csv("a\n1\n").check(columns("name: b, required: true"));
    assertThat(result(report, "b_required").message())
        .isEqualTo("Cannot evaluate the rule: the header of data.csv has no column b.");
  }

  @Test
  void nanViolatesABoundAndNullDoesNot() throws Exception {
    assertThat(
            faults(
                check(
                    "logicalType: number, logicalTypeOptions: {minimum: 0}",
                    "1.0",
                    "NaN",
                    "",
                    "Inf")))
        .containsExactly("v_minimum FAILED 1");
  }

  @Test
  void aPrimaryKeyNamesItsNulls() throws Exception {
    assertThat(result(check("primaryKey: true", "1", "", ""), "primary_key").message())
        .isEqualTo("The primary key (v) holds a null in 2 rows (rows 2, 3).");
  }

  @Test
  void duplicatesAreRowsMinusDistinctKeys() throws Exception {
    QualityReport report = check("unique: true", "a", "a", "b", "b", "b", "", "");
    assertThat(faults(report)).containsExactly("v_unique FAILED 3");
    assertThat(result(report, "v_unique").message())
        .isEqualTo("The column v repeats an earlier row in 3 rows (rows 2, 4, 5).");
  }

  @Test
  void anEmptyStringIsNotNull() throws Exception {
    assertThat(faults(check("required: true", "", "NA", "\"\"")))
        .containsExactly("v_required FAILED 2");
  }

  @Test
  void aCompositeKeyComparesPartsByType() throws Exception {
    QualityReport report =
        new FolderOutput(folder)
            .csv("a,b\n1,11\n11,1\n01,1\n1,1\n1,01\n1,\n")
            .check(
                columns(
                    "name: a, primaryKey: true",
                    "name: b, logicalType: integer, primaryKey: true"));
    assertThat(result(report, "primary_key").message())
        .isEqualTo(
            "The primary key (a, b) holds a null in 1 row (row 6) and repeats an earlier row in 1 row (row 5).");
  }

  @Test
  void noResultHoldsACellValue() throws Exception {
    String mail = "ann@example.org";
    QualityReport report = check("classification: restricted, unique: true", mail, mail);
    assertThat(faults(report)).containsExactly("v_unique FAILED 1");
    assertThat(List.of(report, check("logicalType: date", mail), check("unique: true", "\"a\"@")))
        .allSatisfy(it -> assertThat(faults(it)).isNotEmpty())
        .allSatisfy(it -> assertThat(it.checks()).noneMatch(r -> r.message().contains("@")));
  }

  @ParameterizedTest
  @CsvSource({
    "integer, -12345678901234567890, 1.5",
    "integer, 1.0, NaN",
    "number, 1e-3, 1d",
    "boolean, TRUE, yes",
    "date, 2024-02-29, 2023-02-29",
    "timestamp, 2024-01-01 10:00:00+05:30, 2024-01-01",
    "time, 23:59:59.5, 24:00"
  })
  void aValueOfAnotherTypeIsAViolation(String type, String good, String bad) throws Exception {
    QualityReport report = check("logicalType: " + type, good, bad, "");
    assertThat(faults(report)).containsExactly("v_type FAILED 1");
    assertThat(result(report, "v_type").message()).contains("in 1 row (row 2)");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          integer | maximum: 9007199254740992 | 9007199254740992 | 9007199254740993 | v_maximum
          number | minimum: 0.1 | 0.10 | 0.09999999999999999999 | v_minimum
          number | exclusiveMaximum: 5 | 4.9 | 5.0 | v_exclusive_maximum
          number | minimum: 0, exclusiveMinimum: true | 1 | 0 | v_exclusive_minimum
          date | minimum: 2024-01-01, format: yyyy-MM-dd | 2024-01-01 | 2023-12-31 | v_minimum
          timestamp | maximum: "2024-01-01 00:00" | 2024-01-01T01:00+01 | 2024-01-01T00:01Z | v_maximum
          """)
  void boundsAreExact(String type, String options, String good, String bad, String id)
      throws Exception {
    QualityReport report =
        check("logicalType: " + type + ", logicalTypeOptions: {" + options + "}", good, bad);
    assertThat(faults(report)).containsExactly(id + " FAILED 1");
    assertThat(result(report, id).message()).endsWith("in 1 row (row 2).");
  }

  @Test
  void aNumberPastTheLimitIsAnError() throws Exception {
    assertThat(faults(check("logicalType: integer, unique: true, required: true", "1e999999999")))
        .containsExactly("v_type ERROR", "v_unique ERROR");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          mustBe | 2 | 3
          mustNotBe | 3 | 2
          mustBeGreaterThan | 1 | 2
          mustBeGreaterOrEqualTo | 2 | 3
          mustBeLessThan | 3 | 2
          mustBeLessOrEqualTo | 2 | 1
          mustBeBetween | [1, 3] | [2, 3]
          mustNotBeBetween | [1, 2] | [1, 3]
          """)
  void operatorsJudgeACountOfTwo(String operator, String met, String missed) throws Exception {
    for (String metric : List.of("rowCount", "nullValues")) {
      String rules =
          "quality: [{id: met, metric: %1$s, %2$s: %3$s}, {id: missed, metric: %1$s, %2$s: %4$s}]"
              .formatted(metric, operator, met, missed);
      assertThat(faults(check(rules, "", ""))).containsExactly("missed FAILED 2");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "rows, 1, 0",
    "Records, 1, 0",
    "persons, 1, 1",
    "percent, 50, 0",
    "%, 50, 0",
    "percentage, 50, 0"
  })
  void anyUnitButPercentCountsRows(String unit, int observed, int warnings) throws Exception {
    String rule = "quality: [{metric: nullValues, mustBe: 0, unit: '" + unit + "'}]";

    assertThat(faults(check(rule, "", "a"))).containsExactly("v_null_values FAILED " + observed);
    assertThat(columns("name: v, " + rule).warnings()).hasSize(warnings);
  }

  @Test
  void aPercentageIsNotRoundedBeforeComparing() throws Exception {
    QualityReport report =
        check(
            "quality: [{metric: nullValues, unit: percent, mustBeGreaterThan: 33.33333333333333333333}]",
            "",
            "a",
            "b");
    assertThat(faults(report)).isEmpty();
    assertThat(result(report, "v_null_values").message()).contains("1 row (row 1), 33.3333% of 3");
  }

  @Test
  void aMessageListsOnlyTheFirstRows() throws Exception {
    assertThat(result(check("required: true", "", "", "", "", "", "", ""), "v_required").message())
        .isEqualTo("The column v is null in 7 rows (rows 1, 2, 3, 4, 5 and 2 more).");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      date | format: dd.MM.yyyy | 29.02.2024 | 29.02.2023
      date | format: YYYY-MM-DD | 2024-12-31 | 2024-366
      date | format: d MMM yyyy, minimum: 2024-01-01 | 1 JAN 2024 | 31 Dec 2023
      date | format: yyyy-MM-dd HH:mm | 2024-01-01 10:00 | 2024-01-01
      timestamp | format: yyyy-MM-dd HH:mm:ssZ | 2024-01-01 10:00:00+10:00 | 2024-01-01 10:00:00
      timestamp | format: YYYY-MM-DDTHH:mm:ssZ | 2024-01-01T10:00:00+1000 | 2024-01-01T24:10:00Z
      timestamp | timezone: true | 2024-01-01T10:00Z | 2024-01-01T10:00
      timestamp | defaultTimezone: Asia/Tokyo, maximum: 2024-01-01T00:00Z | 2024-01-01 09:00 | 2024-01-01 09:01
      time | timezone: false | 10:00 | 10:00+01:00
      integer | format: u8 | 255 | 256
      number | format: f32 | 3.4e38 | 3.5e38
      number | multipleOf: 0.1 | 0.3 | 0.35
      string | format: email | a.b+c@d.example | a@b
      string | format: uri | urn:a:b | //a
      string | format: hostname | a-1.example | -a.example
      string | format: ipv4 | 10.0.0.255 | 10.0.0.256
      string | format: ipv6 | ::ffff:10.0.0.1 | 1::2::3
      string | format: ipv6 | 1:2:3:4:5:6:7:8 | 1:2:3:4:5:6:7::8
      string | format: byte | YQ== | YQ=
      string | format: date | 2000-02-29 | 1900-02-29
      string | format: date | 2024-12-31 | 2024-11-31
      string | format: date-time | 2024-01-01T23:59:60+14:00 | 2024-01-01T24:00:00Z
      number | multipleOf: 0.07 | 7e9999 | 1e9999
      number | multipleOf: 20 | 40.00 | 0.02
      string | format: date-time | 2024-01-01T00:00:00Z | 2024-01-01
      """)
  void anOptionTellsAGoodValueFromABadOne(String type, String options, String good, String bad)
      throws Exception {
    assertThat(
            check("logicalType: " + type + ", logicalTypeOptions: {" + options + "}", good, bad)
                .failedChecks())
        .singleElement()
        .satisfies(result -> assertThat(result.message()).contains("in 1 row (row 2)"));
  }

  @Test
  void anotherSpellingOfDatesIsNotGuessed() throws Exception {
    assertThat(result(check("logicalType: date", "01/02/2024"), "v_type").message())
        .contains("give the property a format");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      rule: duplicateCount, mustBeLessThan: 1 | v_duplicate_values FAILED 1
      rule: duplicatePercent, mustBe: 0 | v_duplicate_values FAILED 25
      rule: validValues, validValues: [a] | v_invalid_values FAILED 1
      rule: nullCheck | v_null_values FAILED 1
      rule: rowCount, mustBe: 0 | v_row_count FAILED 4
      """)
  void theOlderSpellingMeansTheSame(String rule, String fault) throws Exception {
    assertThat(faults(check("quality: [{" + rule + "}]", "a", "a", "b", "")))
        .containsExactly(fault);
  }

  @Test
  void aPatternThatOverflowsTheStackIsAnError() throws Exception {
    assertThat(
            faults(
                check(
                    "logicalType: string, logicalTypeOptions: {pattern: '^(a|b)*$'}",
                    "ab".repeat(400_000))))
        .containsExactly("v_pattern ERROR");
  }

  @Test
  void aPatternThatRunsAwayWithoutReadingIsAnError() throws Exception {
    String pattern = "logicalType: string, logicalTypeOptions: {pattern: '^1%s'}";

    assertThat(faults(check(pattern.formatted("(a?|b?)".repeat(40) + "x"), "1")))
        .containsExactly("v_pattern ERROR");
    assertThat(faults(check(pattern.formatted("([)(]|\\)|\\)x){3}$"), "1()x)", "1?=)")))
        .containsExactly("v_pattern FAILED 1");
  }

  @Test
  void aUsualSpellingOfNullIsNotGuessedButPointedOut() throws Exception {
    assertThat(result(check("logicalType: number", "1", "n/a"), "v_type").message())
        .contains("(row 2); if that is how the data spells null");
  }
}
