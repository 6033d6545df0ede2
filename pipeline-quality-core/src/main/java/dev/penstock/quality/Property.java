package dev.penstock.quality;

import dev.penstock.quality.internal.odcs.OdcsMapping;

/**
 * A column of a contract that is built in Java. Immutable: each method returns a changed copy. An
 * option that does not suit the type is refused when the contract is built.
 */
public final class Property {
  private final OdcsMapping document;

  private Property(OdcsMapping document) {
    this.document = document;
  }

  public static Property string(String name) {
    return of(name, "string");
  }

  public static Property integer(String name) {
    return of(name, "integer");
  }

  public static Property number(String name) {
    return of(name, "number");
  }

  public static Property bool(String name) {
    return of(name, "boolean");
  }

  public static Property date(String name) {
    return of(name, "date");
  }

  public static Property timestamp(String name) {
    return of(name, "timestamp");
  }

  public static Property time(String name) {
    return of(name, "time");
  }

  /** A nested object with these properties. */
  public static Property object(String name, Property... properties) {
    OdcsMapping object = of(name, "object").document;
    for (Property property : properties) {
      object = object.adding("properties", property.document);
    }
    return new Property(object);
  }

  /** An array whose items are as {@code items} describes. The name of {@code items} is ignored. */
  public static Property array(String name, Property items) {
    return of(name, "array").with("items", items.document);
  }

  /** Sets the column's name in the data, if that differs from the property's. */
  public Property physicalName(String name) {
    return with("physicalName", name);
  }

  /** Demands that no value is null. */
  public Property required() {
    return with("required", true);
  }

  /** Demands that no value repeats. */
  public Property unique() {
    return with("unique", true);
  }

  /** Makes it a part of the object's primary key. */
  public Property primaryKey() {
    return with("primaryKey", true);
  }

  /**
   * Any class but {@code public} and {@code internal} keeps the column's aggregates out of results.
   */
  public Property classification(String classification) {
    return with("classification", classification);
  }

  /** The limit is a number, or a date or time from {@code java.time}, as are the other bounds. */
  public Property minimum(Comparable<?> limit) {
    return option("minimum", limit);
  }

  public Property maximum(Comparable<?> limit) {
    return option("maximum", limit);
  }

  public Property exclusiveMinimum(Comparable<?> limit) {
    return option("exclusiveMinimum", limit);
  }

  public Property exclusiveMaximum(Comparable<?> limit) {
    return option("exclusiveMaximum", limit);
  }

  /** The length is counted in code points, as for {@link #maxLength}. */
  public Property minLength(int length) {
    return option("minLength", length);
  }

  public Property maxLength(int length) {
    return option("maxLength", length);
  }

  /**
   * A regular expression that must be found in the value; anchor it to match the whole. Its syntax
   * is ECMA-262, as in any ODCS contract, and not that of {@code java.util.regex}.
   */
  public Property pattern(String pattern) {
    return option("pattern", pattern);
  }

  /** Sets a format, such as {@code email}, {@code i32} or {@code dd.MM.yyyy}. */
  public Property format(String format) {
    return option("format", format);
  }

  /** Sets any key of the standard's {@code logicalTypeOptions}, such as {@code multipleOf}. */
  public Property option(String key, Object value) {
    return new Property(document.within("logicalTypeOptions", key, value));
  }

  /** Demands that each value is found in another object's property, named as {@code orders.id}. */
  public Property references(String target) {
    return new Property(document.adding("relationships", OdcsMapping.of("to", target)));
  }

  /** Adds a rule on this column. */
  public Property rule(Rule rule) {
    return new Property(document.adding("quality", rule.document()));
  }

  OdcsMapping document() {
    return document;
  }

  private static Property of(String name, String type) {
    return new Property(OdcsMapping.of("name", name).with("logicalType", type));
  }

  private Property with(String key, Object value) {
    return new Property(document.with(key, value));
  }
}
