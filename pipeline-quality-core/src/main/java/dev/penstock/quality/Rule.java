package dev.penstock.quality;

import dev.penstock.quality.internal.odcs.OdcsMapping;
import dev.penstock.runtime.Severity;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/**
 * A rule of a contract that is built in Java. Immutable: each method returns a changed copy. A rule
 * needs one {@code mustBe...} operator, unless its factory method makes a demand by itself.
 */
public final class Rule {
  private static final String IMPLEMENTATION = "implementation";

  private final OdcsMapping document;

  private Rule(OdcsMapping document) {
    this.document = document;
  }

  /** Counts the rows. */
  public static Rule rowCount() {
    return metric("rowCount");
  }

  /** Counts the nulls of the property that has the rule. */
  public static Rule nullValues() {
    return metric("nullValues");
  }

  /** Counts nulls and these values; with none given, nulls and empty strings. */
  public static Rule missingValues(Object... values) {
    return values.length == 0
        ? metric("missingValues")
        : metric("missingValues").argument("missingValues", Arrays.asList(values));
  }

  /** Counts the values that are none of these. */
  public static Rule valuesOtherThan(Object... valid) {
    return metric("invalidValues").argument("validValues", Arrays.asList(valid));
  }

  /** Counts the values in which the {@linkplain Property#pattern pattern} is not found. */
  public static Rule valuesNotMatching(String pattern) {
    return metric("invalidValues").argument("pattern", pattern);
  }

  /** Counts repeats of the property that has the rule, or else of a key of these properties. */
  public static Rule duplicateValues(String... properties) {
    return properties.length == 0
        ? metric("duplicateValues")
        : metric("duplicateValues").argument("properties", List.of(properties));
  }

  /**
   * A query for one number, in which <code>{object}</code> and <code>{property}</code> are filled
   * in.
   */
  public static Rule sql(String query) {
    return new Rule(OdcsMapping.of("type", "sql").with("query", query));
  }

  /** The sum of the property that has the rule. Mean, min and max are of that property too. */
  public static Rule sum() {
    return own("sum");
  }

  public static Rule mean() {
    return own("mean");
  }

  public static Rule min() {
    return own("min");
  }

  public static Rule max() {
    return own("max");
  }

  /** The percentage by which the row count differs from the mean of the last publications. */
  public static Rule rowCountChange(int last) {
    return own("rowCountChange").detail("last", last);
  }

  /** Demands that the newest value is at most this long before the end of the run's interval. */
  public static Rule freshness(Duration within) {
    return own("freshness").detail("within", within);
  }

  /** Demands that every record that the job read is written, rejected or filtered. */
  public static Rule reconciliation() {
    return own("reconciliation");
  }

  /** Demands that the property's sum, or else the row count, equals the total of that name. */
  public static Rule controlTotal(String name) {
    return own("controlTotal").detail("name", name);
  }

  public Rule mustBe(Number value) {
    return operator("mustBe", value);
  }

  public Rule mustNotBe(Number value) {
    return operator("mustNotBe", value);
  }

  public Rule mustBeGreaterThan(Number value) {
    return operator("mustBeGreaterThan", value);
  }

  public Rule mustBeGreaterOrEqualTo(Number value) {
    return operator("mustBeGreaterOrEqualTo", value);
  }

  public Rule mustBeLessThan(Number value) {
    return operator("mustBeLessThan", value);
  }

  public Rule mustBeLessOrEqualTo(Number value) {
    return operator("mustBeLessOrEqualTo", value);
  }

  /** The range does not include its ends. */
  public Rule mustBeBetween(Number low, Number high) {
    return operator("mustBeBetween", List.of(low, high));
  }

  public Rule mustNotBeBetween(Number low, Number high) {
    return operator("mustNotBeBetween", List.of(low, high));
  }

  /** Judges a count as a percentage of all rows. */
  public Rule percent() {
    return new Rule(document.with("unit", "percent"));
  }

  /** Names the result, in place of the id that would be derived. */
  public Rule id(String id) {
    return new Rule(document.with("id", id));
  }

  /** Sets the severity, which is {@link Severity#ERROR} by default. */
  public Rule severity(Severity severity) {
    return new Rule(document.with("severity", severity.name().toLowerCase(Locale.ROOT)));
  }

  OdcsMapping document() {
    return document;
  }

  private static Rule metric(String name) {
    return new Rule(OdcsMapping.of("metric", name));
  }

  private static Rule own(String metric) {
    return new Rule(OdcsMapping.of("type", "custom").with("engine", "penstock"))
        .detail("metric", metric);
  }

  private Rule argument(String key, Object value) {
    return new Rule(document.within("arguments", key, value));
  }

  private Rule detail(String key, Object value) {
    return new Rule(document.within(IMPLEMENTATION, key, value));
  }

  private Rule operator(String key, Object value) {
    return document.has(IMPLEMENTATION) ? detail(key, value) : new Rule(document.with(key, value));
  }
}
