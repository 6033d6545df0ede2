package dev.penstock.boundary;

import java.net.http.HttpHeaders;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.util.Optional;

/** Reads the {@code Retry-After} header. */
final class RetryAfter {
  private static final int MAX_DIGITS = 9;

  private RetryAfter() {}

  /** Zero for a date in the past, and empty for a value that is neither seconds nor a date. */
  static Optional<Duration> of(HttpHeaders headers, Instant now) {
    String value = headers.firstValue("Retry-After").orElse("").strip();
    if (value.matches("[0-9]+")) {
      long seconds = value.length() > MAX_DIGITS ? Integer.MAX_VALUE : Long.parseLong(value);
      return Optional.of(Duration.ofSeconds(seconds));
    }
    // The date is on the server's clock, which may differ from ours.
    Instant sent = headers.firstValue("Date").flatMap(RetryAfter::date).orElse(now);
    return date(value)
        .map(until -> until.isAfter(sent) ? Duration.between(sent, until) : Duration.ZERO);
  }

  private static Optional<Instant> date(String text) {
    try {
      return Optional.of(Instant.from(DateTimeFormatter.RFC_1123_DATE_TIME.parse(text)));
    } catch (DateTimeException e) {
      return Optional.empty();
    }
  }
}
