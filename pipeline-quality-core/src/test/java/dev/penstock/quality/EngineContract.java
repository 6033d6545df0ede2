package dev.penstock.quality;

import static dev.penstock.quality.TestContracts.brief;
import static dev.penstock.quality.TestContracts.columns;
import static dev.penstock.quality.TestContracts.faults;
import static dev.penstock.quality.TestContracts.own;
import static dev.penstock.quality.TestContracts.result;
import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.runtime.CheckOutcome;
import dev.penstock.runtime.CheckResult;
import dev.penstock.runtime.QualityStatus;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What each rule means, wherever the data lies. */
abstract class EngineContract {
  @TempDir Path folder;

  abstract RowCarrier engine();

  private QualityReport check(String column, String property, Object... values) throws Exception {
    return engine()
        .check(
            columns("name: " + column + ", " + property).checker(),
            SampleRow.with(column, values),
            folder);
  }

  private static String matching(String pattern) {
    return "quality: [{metric: invalidValues, mustBe: 0, arguments: {pattern: '" + pattern + "'}}]";
  }

  @Test
  void q1NullBreaksNoPattern() throws Exception {
    assertThat(
            brief(result(check("text", matching("^[A-Z]{2}$"), "AB", null), "text_invalid_values")))
        .endsWith("PASSED 0");
  }

  @Test
  void q2AnEmptyStringIsMatchedLikeAnyOther() throws Exception {
    assertThat(faults(check("text", "required: true, " + matching("^[0-9]*$"), "12", "")))
        .isEmpty();
    assertThat(faults(check("text", matching("^[0-9]+$"), "12", "")))
        .containsExactly("text_invalid_values FAILED 1");
  }

  @Test
  void q3RowRulesPassOnNoRows() throws Exception {
    QualityReport report = check("text", "required: true, unique: true");
    assertThat(report.checks())
        .map(TestContracts::brief)
        .containsExactly("text_present PASSED 0", "text_required PASSED 0", "text_unique PASSED 0");
    assertThat(report.recordCount()).contains(0L);
  }

  @Test
  void q4AMissingColumnLeavesOtherRulesAlone() throws Exception {
    QualityReport report =
        engine()
            .check(
                columns("name: text, required: true", "name: gone, required: true").checker(),
                SampleRow.with("text", "a"),
                folder);
    assertThat(result(report, "text_required").outcome()).isEqualTo(CheckOutcome.PASSED);
    assertThat(faults(report)).containsExactly("gone_present FAILED 1", "gone_required ERROR");
    assertThat(report.status()).isEqualTo(QualityStatus.FAILED);
  }

  @Test
  void q5NanViolatesEveryBound() throws Exception {
    assertThat(
            faults(
                check(
                    "real",
                    "logicalType: number, logicalTypeOptions: {minimum: 0, maximum: 9}",
                    1.0,
                    Double.NaN,
                    null)))
        .containsExactly("real_minimum FAILED 1", "real_maximum FAILED 1");
  }

  @Test
  void q6DuplicatesAreRowsMinusDistinctKeys() throws Exception {
    assertThat(
            faults(
                check(
                    "text",
                    "quality: [{metric: duplicateValues, mustBe: 0}]",
                    "a",
                    "a",
                    "b",
                    "b",
                    "b",
                    null,
                    null)))
        .containsExactly("text_duplicate_values FAILED 3");
  }

  @Test
  void q7NullAmongTheValidValuesHidesNothing() throws Exception {
    assertThat(
            faults(
                check(
                    "whole",
                    "quality: [{metric: invalidValues, mustBe: 0, arguments: {validValues: [0, 1, null]}}]",
                    0L,
                    5L,
                    null)))
        .containsExactly("whole_invalid_values FAILED 1");
  }

  @Test
  void q8AMeanIsExact() throws Exception {
    String mean = "logicalType: number, quality: [" + own("metric: mean, mustBe: 1.65") + "]";
    assertThat(
            brief(
                result(
                    check("money", mean, new BigDecimal("1.10"), new BigDecimal("2.20"), null),
                    "money_mean")))
        .endsWith("PASSED 1.65");
    assertThat(brief(result(check("real", mean, 1.1, 2.2), "real_mean"))).endsWith("PASSED 1.65");
  }

  @Test
  void q9EachNullViolatesRequired() throws Exception {
    assertThat(faults(check("text", "required: true", null, null)))
        .containsExactly("text_required FAILED 2");
  }

  @Test
  void q10APrimaryKeyFailsOnEachNull() throws Exception {
    assertThat(faults(check("whole", "primaryKey: true", 1L, null, null)))
        .containsExactly("primary_key FAILED 2");
  }

  @Test
  void q11ARestrictedValueIsNowhere() throws Exception {
    DataContract contract =
        columns(
            "name: text, classification: restricted, logicalType: string, logicalTypeOptions: {pattern: '\\.com$'}, "
                + "quality: [{type: sql, query: 'SELECT sum(CAST(text AS INTEGER)) FROM orders', mustBe: 0}]",
            "name: whole, classification: restricted, logicalType: integer, quality: ["
                + own("metric: max, mustBe: 0")
                + "]");
    Map<String, Object> cells = Map.of("text", "ann@example.org", "whole", 987654L);
    QualityReport report =
        engine().check(contract.checker(), List.of(SampleRow.of(1, cells::get)), folder);
    assertThat(faults(report))
        .containsExactly("text_pattern FAILED 1", "text_sql ERROR", "whole_max FAILED");
    assertThat(report.checks().toString()).doesNotContain("ann@", "987654");
  }

  @Test
  void numbersAreNeverNarrowed() throws Exception {
    String sum =
        "logicalType: integer, unique: true, logicalTypeOptions: {maximum: 9223372036854775806}, quality: ["
            + own("metric: sum, mustBe: 0")
            + "]";
    assertThat(faults(check("whole", sum, Long.MAX_VALUE, Long.MAX_VALUE - 1)))
        .containsExactly("whole_maximum FAILED 1", "whole_sum FAILED 18446744073709551613");
    assertThat(
            faults(
                check(
                    "single",
                    "logicalType: number, logicalTypeOptions: {maximum: 0.1, exclusiveMinimum: 0.09999999999999999999}",
                    0.1f)))
        .isEmpty();
  }

  @Test
  void lengthsAreInCodePointsAndPatternsAreUnanchored() throws Exception {
    assertThat(
            faults(
                check(
                    "text",
                    "logicalType: string, logicalTypeOptions: {minLength: 2, maxLength: 2, pattern: b}",
                    "😀b",
                    "e\u0301b",
                    "b",
                    "ac")))
        .containsExactly(
            "text_min_length FAILED 1", "text_max_length FAILED 1", "text_pattern FAILED 1");
  }

  @Test
  void patternsAreEcma262() throws Exception {
    PatternCases.assertOn(engine(), folder);
  }

  @Test
  void missingValuesCountNullsAndTheListed() throws Exception {
    assertThat(
            faults(
                check(
                    "text",
                    "quality: [{metric: missingValues, unit: percent, mustBeLessThan: 50, arguments: {missingValues: [N/A]}}]",
                    "N/A",
                    null,
                    "",
                    "a")))
        .containsExactly("text_missing_values FAILED 50");
  }

  @Test
  void aPatternThatRunsAwayIsAnErrorOfItsOwn() throws Exception {
    QualityReport report =
        check("text", "required: true, " + matching("^(.*a){25}$"), "a".repeat(60) + "!");
    assertThat(faults(report)).containsExactly("text_invalid_values ERROR");
    assertThat(result(report, "text_invalid_values").message()).contains("the pattern runs away");
  }

  @Test
  void aQuerySeesTheRowsUnderTheObjectsName() throws Exception {
    String rules =
        "logicalType: number, quality: [{id: sum, type: sql, query: 'SELECT sum(${property}) FROM {object};', mustBe: 0.3},"
            + " {id: named, type: sql, query: 'select count(*) = 2 from Orders -- all', mustBe: true},"
            + " {id: wrong, type: sql, query: 'SELECT nothing FROM orders', mustBe: 0},"
            + " {id: many, type: sql, query: 'SELECT 0 FROM orders', mustBe: 0},"
            + " {id: last, type: sql, query: 'SELECT max({property}) FROM orders', mustBe: 0}]";
    QualityReport report = check("money", rules, new BigDecimal("0.10"), new BigDecimal("0.20"));
    assertThat(faults(report)).containsExactly("wrong ERROR", "many ERROR", "last FAILED 0.2");
    assertThat(result(report, "wrong").message()).contains("nothing");
  }

  @Test
  void aRelationshipFindsOrphansInOtherData() throws Exception {
    Checker checker =
        columns("name: whole, logicalType: integer, relationships: [{to: customers.n}]").checker();
    List<SampleRow> rows = SampleRow.with("whole", 1L, 3L, null, 3L, 2L);
    assertThat(faults(engine().check(checker, rows, folder)))
        .containsExactly("whole_relationship ERROR");
    checker.related("customers", engine().data(SampleRow.with("text", "first", "second"), folder));
    assertThat(faults(engine().check(checker, rows, folder)))
        .containsExactly("whole_relationship FAILED 2");
  }

  @Test
  void aRelationshipMayPointAtLaterRowsOfItsOwn() throws Exception {
    assertThat(
            faults(
                check(
                    "whole", "logicalType: integer, relationships: [{to: orders.n}]", 2L, 1L, 4L)))
        .containsExactly("whole_relationship FAILED 1");
  }

  @Test
  void freshnessIsTheAgeOfTheNewestValue() throws Exception {
    String fresh = ", quality: [" + own("metric: freshness, within: 1h") + "]";
    Checker checker =
        columns("name: at, logicalType: timestamp" + fresh, "name: day, logicalType: date" + fresh)
            .checker();
    Map<String, Object> cells =
        Map.of("at", Instant.parse("2026-07-03T22:59:59.5Z"), "day", LocalDate.of(2026, 7, 3));
    assertThat(
            faults(
                engine()
                    .check(
                        checker.asOf(ZonedDateTime.parse("2026-07-04T00:00Z")),
                        List.of(SampleRow.of(1, cells::get)),
                        folder)))
        .containsExactly("at_freshness FAILED 3600.5");
  }

  @Test
  void valuesInTheFutureDoNotMakeDataFresh() throws Exception {
    assertThat(freshness("2026-07-03T10:00:00Z", "9999-12-31T00:00:00Z"))
        .map(TestContracts::brief)
        .containsExactly("at_freshness FAILED 93600", "day_freshness FAILED 68400");
    assertThat(freshness("2026-07-03T10:00:00Z", "2026-07-04T19:00:00Z"))
        .map(CheckResult::message)
        .allMatch(it -> it.endsWith("it must be at most 3600, leaving out 1 value in the future."));
    // A clock may be five minutes ahead, and today counts from its start.
    assertThat(freshness("2026-07-04T12:05:00Z", "2026-07-04T12:05:00.000001Z"))
        .map(TestContracts::brief)
        .containsExactly("at_freshness PASSED -300", "day_freshness PASSED -18000");
    assertThat(freshness("2026-07-05T00:00:00Z"))
        .map(it -> TestContracts.brief(it) + ": " + it.message())
        .containsExactly(
            "at_freshness FAILED: Every value of at lies after the time of the check, so none counts as fresh. If they are local times, check the property's defaultTimezone.",
            "day_freshness FAILED: Every value of day lies after the time of the check, so none counts as fresh. If they are local times, check that Asia/Bangkok is their zone.");
  }

  /** Checks times, and their days in Bangkok, at noon in UTC on 4 July. */
  private List<CheckResult> freshness(String... times) throws Exception {
    String fresh = ", quality: [" + own("metric: freshness, within: 1h") + "]";
    ZonedDateTime now = ZonedDateTime.parse("2026-07-04T19:00+07:00[Asia/Bangkok]");
    List<SampleRow> rows =
        Stream.of(times)
            .map(Instant::parse)
            .map(
                at ->
                    Map.<String, Object>of("at", at, "day", LocalDate.ofInstant(at, now.getZone())))
            .map(cells -> SampleRow.of(1, cells::get))
            .toList();
    Checker checker =
        columns("name: at, logicalType: timestamp" + fresh, "name: day, logicalType: date" + fresh)
            .checker()
            .asOf(now);
    return engine().check(checker, rows, folder).checks().stream()
        .filter(result -> result.id().endsWith("freshness"))
        .toList();
  }

  @Test
  void anInstantHasAZone() throws Exception {
    String zoned = "logicalType: timestamp, logicalTypeOptions: {timezone: %s}";
    assertThat(faults(check("at", zoned.formatted(true), Instant.EPOCH, null))).isEmpty();
    assertThat(faults(check("at", zoned.formatted(false), Instant.EPOCH, null)))
        .containsExactly("at_type FAILED 1");
  }

  @Test
  void aControlTotalIsComparedExactly() throws Exception {
    Checker checker =
        columns(
                "name: money, logicalType: number, quality: ["
                    + own("metric: controlTotal, name: paid")
                    + "]")
            .checker();
    assertThat(
            faults(
                engine()
                    .check(
                        checker.controlTotal("paid", new BigDecimal("3.01")),
                        SampleRow.with("money", new BigDecimal("3.00")),
                        folder)))
        .containsExactly("money_control_total FAILED -0.01");
  }

  @Test
  void rowsAreNumberedWhereTheyHaveAnOrder() throws Exception {
    QualityReport report = check("text", "primaryKey: true, " + matching("a"), "a", null, "b", "a");
    boolean ordered = engine().numbersRows();
    assertThat(report.failedChecks())
        .map(CheckResult::message)
        .containsExactly(
            "The column text does not match the pattern in 1 row%s."
                .formatted(ordered ? " (row 3)" : ""),
            "The primary key (text) holds a null in 1 row%s and repeats an earlier row in 1 row%s."
                .formatted(ordered ? " (row 2)" : "", ordered ? " (row 4)" : ""));
  }

  @Test
  void aQueryNamesColumnsInDoubleQuotes() throws Exception {
    String rule =
        """
        quality: [{id: named, type: sql, mustBe: 0, query: "SELECT count(*) FROM \\"orders\\" /* it's */ \
        WHERE \\"text\\" IS NULL -- it's\\n OR \\"text\\" = 'a''\\"b\\"'"}]""";
    assertThat(faults(check("text", rule, null, "a'\"b\"", "c"))).containsExactly("named FAILED 2");
  }
}
