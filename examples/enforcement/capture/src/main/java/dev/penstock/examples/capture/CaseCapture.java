package dev.penstock.examples.capture;

import dev.penstock.kafka.RowChange;
import dev.penstock.kafka.Streaming;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Publishes each change of the table of cases as an event. */
public final class CaseCapture {
  /** A row of the table. */
  record Case(
      long id,
      String office,
      Instant openedAt,
      Instant dueAt,
      @Nullable Instant decidedAt,
      BigDecimal penalty) {}

  /**
   * A case as it is after a change. Of one that is deleted, only the id is known.
   *
   * @param happenedAt when it was opened or decided, which may be long before that was recorded
   */
  record CaseEvent(
      long id,
      long version,
      Instant happenedAt,
      boolean deleted,
      @Nullable String office,
      @Nullable Instant dueAt,
      @Nullable Instant decidedAt,
      @Nullable BigDecimal penalty) {}

  private CaseCapture() {}

  public static void main(String[] args) {
    Streaming.main(
        args,
        stream ->
            stream.eachChange(
                "source.cases",
                Case.class,
                (change, out) -> out.write("silver.case", event(change))));
  }

  private static CaseEvent event(RowChange<Case> change) {
    if (change.row().isEmpty()) {
      long id = ((Number) Objects.requireNonNull(change.key().get("id"))).longValue();
      return new CaseEvent(
          id, change.version(), change.committedAt(), true, null, null, null, null);
    }
    Case row = change.row().get();
    return new CaseEvent(
        row.id(),
        change.version(),
        Objects.requireNonNullElse(row.decidedAt(), row.openedAt()),
        false,
        row.office(),
        row.dueAt(),
        row.decidedAt(),
        row.penalty());
  }
}
