package dev.penstock.benchmarks.spark;

import dev.penstock.quality.DataContract;
import dev.penstock.quality.Property;
import dev.penstock.quality.Rule;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/**
 * Ten columns, with faults planted for seven of the checks in every million rows.
 *
 * @param grouped whether the patterns have groups, which keep them off Penstock's fast path
 */
record GeneratedOrders(long rows, boolean grouped) {
  static final List<String> STATUSES = List.of("NEW", "PAID", "SHIPPED", "RETURNED");
  static final long BLOCK = 1_000_000;

  String country() {
    return grouped ? "^(?:[A-Z]{2})$" : "^[A-Z]{2}$";
  }

  String email() {
    return grouped ? "^(?:[^@]+@[^@]+)$" : "^[^@]+@[^@]+$";
  }

  Dataset<Row> frame(SparkSession spark) {
    return spark
        .range(0, rows, 1, (int) Math.max(2, rows / 625_000))
        .selectExpr("id", "id % " + BLOCK + " AS n", "shiftrightunsigned(xxhash64(id), 1) AS r")
        .selectExpr(
            "concat('ORD-', hex(xxhash64(IF(n = 1, id - 1, id), 1))) AS order_id",
            "IF(n BETWEEN 10 AND 11, NULL, concat('C', r % 900000 + 100000)) AS customer",
            "IF(n BETWEEN 20 AND 22, 'usa', elt(int(r % 5) + 1, 'US', 'DE', 'SG', 'BR', 'IN')) AS country",
            "concat('user', r % 3000017, IF(n BETWEEN 30 AND 33, '.', '@'), 'example.com') AS email",
            "IF(n BETWEEN 40 AND 44, 'LOST', elt(int(r % 4) + 1, '"
                + String.join("', '", STATUSES)
                + "')) AS status",
            "IF(n BETWEEN 50 AND 55, 0, int(r % 97) + 1) AS quantity",
            "IF(n BETWEEN 60 AND 66, -1, r % 999983 / 100) AS price",
            "r % 101 / 100 AS discount",
            "date_add(DATE '2026-01-01', int(r % 181)) AS day",
            "r % 1009 + 1 AS store");
  }

  /** The number of rows that each check must find; a check that is not here must find none. */
  Map<String, Long> planted() {
    long blocks = (rows + BLOCK - 1) / BLOCK;
    return Map.of(
        "order_id_unique", blocks,
        "customer_required", 2 * blocks,
        "country_pattern", 3 * blocks,
        "email_pattern", 4 * blocks,
        "status_invalid_values", 5 * blocks,
        "quantity_minimum", 6 * blocks,
        "price_minimum", 7 * blocks);
  }

  /** Twenty checks and the unique key, besides the presence and type of each column. */
  DataContract contract() {
    return contract(Property.string("order_id").required().unique());
  }

  /** The same without the unique key, which a stream cannot judge. */
  DataContract streamContract() {
    return contract(Property.string("order_id").required());
  }

  private DataContract contract(Property key) {
    return DataContract.builder("orders")
        .property(key)
        .property(Property.string("customer").required().minLength(3).maxLength(12))
        .property(Property.string("country").required().pattern(country()))
        .property(Property.string("email").required().pattern(email()))
        .property(
            Property.string("status")
                .required()
                .rule(Rule.valuesOtherThan(STATUSES.toArray()).mustBe(0)))
        .property(
            Property.integer("quantity")
                .minimum(1)
                .maximum(100)
                .rule(Rule.sum().mustBeGreaterThan(0)))
        .property(Property.number("price").minimum(0).maximum(10_000))
        .property(Property.number("discount").minimum(0).maximum(1))
        .property(Property.date("day").required())
        .property(Property.integer("store").minimum(1))
        .rule(Rule.rowCount().mustBeGreaterThan(0))
        .build();
  }
}
