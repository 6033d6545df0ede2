package dev.penstock.benchmarks;

import dev.penstock.quality.Data;
import dev.penstock.quality.DataContract;
import dev.penstock.quality.Property;
import dev.penstock.quality.Rule;
import java.util.HashSet;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.LongStream;

/**
 * The same twenty checks as a contract and as a loop. Each gives the sum of its figures.
 *
 * @param patterns whether two of them are patterns, or else limits on length
 */
record TwentyChecks(boolean patterns) {
  private static final Set<String> STATUSES = new HashSet<>(OrderRecord.STATUSES);
  private static final String COUNTRY = "^[A-Z]{2}$";
  private static final String EMAIL = "^[^@]+@[^@]+$";

  long byContract(Iterable<OrderRecord> orders) {
    Property country = Property.string("country").required();
    Property email = Property.string("email").required();
    DataContract contract =
        DataContract.builder("orders")
            .property(Property.integer("id").minimum(1))
            .property(Property.string("customer").required().minLength(3).maxLength(12))
            .property(patterns ? country.pattern(COUNTRY) : country.maxLength(2))
            .property(patterns ? email.pattern(EMAIL) : email.maxLength(64))
            .property(
                Property.string("status")
                    .required()
                    .rule(Rule.valuesOtherThan(OrderRecord.STATUSES.toArray()).mustBe(0)))
            .property(
                Property.integer("quantity")
                    .minimum(1)
                    .maximum(100)
                    .rule(Rule.sum().mustBeGreaterThan(0)))
            .property(Property.number("price").minimum(0).maximum(10_000))
            .property(Property.number("discount").minimum(0).maximum(1))
            .property(Property.date("day").required().minimum(OrderRecord.FIRST_DAY))
            .rule(Rule.rowCount().mustBeGreaterThan(0))
            .build();
    return contract.check(Data.of(orders)).checks().stream()
        .mapToLong(result -> result.observed().orElseThrow().longValueExact())
        .sum();
  }

  long byHand(Iterable<OrderRecord> orders) {
    Matcher country = Pattern.compile(COUNTRY).matcher("");
    Matcher email = Pattern.compile(EMAIL).matcher("");
    long[] figures = new long[20];
    for (OrderRecord order : orders) {
      count(order, country, email, figures);
    }
    return LongStream.of(figures).sum();
  }

  private void count(OrderRecord order, Matcher country, Matcher email, long[] figures) {
    figures[0] += order.id() >= 1 ? 0 : 1;
    if (order.customer() == null) {
      figures[1]++;
    } else {
      int length = length(order.customer());
      figures[2] += length >= 3 ? 0 : 1;
      figures[3] += length <= 12 ? 0 : 1;
    }
    if (order.country() == null) {
      figures[4]++;
    } else if (patterns ? !country.reset(order.country()).matches() : length(order.country()) > 2) {
      figures[5]++;
    }
    if (order.email() == null) {
      figures[6]++;
    } else if (patterns ? !email.reset(order.email()).matches() : length(order.email()) > 64) {
      figures[7]++;
    }
    if (order.status() == null) {
      figures[8]++;
    } else if (!STATUSES.contains(order.status())) {
      figures[9]++;
    }
    figures[10] += order.quantity() >= 1 ? 0 : 1;
    figures[11] += order.quantity() <= 100 ? 0 : 1;
    figures[12] = Math.addExact(figures[12], order.quantity());
    figures[13] += order.price() >= 0 ? 0 : 1;
    figures[14] += order.price() <= 10_000 ? 0 : 1;
    figures[15] += order.discount() >= 0 ? 0 : 1;
    figures[16] += order.discount() <= 1 ? 0 : 1;
    if (order.day() == null) {
      figures[17]++;
    } else if (order.day().isBefore(OrderRecord.FIRST_DAY)) {
      figures[18]++;
    }
    figures[19]++;
  }

  private static int length(String text) {
    return text.codePointCount(0, text.length());
  }
}
