package dev.penstock.server.internal.console.page;

import dev.penstock.runtime.internal.logs.LogPage;
import dev.penstock.runtime.internal.spec.LogSpec;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.store.Attempt;
import dev.penstock.runtime.store.RunRecord;
import dev.penstock.server.internal.logs.ServerLogs;
import dev.penstock.server.internal.web.AuthenticatedRequest;
import dev.penstock.server.internal.web.HttpRefusal;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/**
 * The stretch of an attempt's log that a run's page shows.
 *
 * @param page empty if there is nothing to show
 * @param absence why there is nothing to show
 * @param offset where the stretch starts; empty for the end of the log, which is followed
 */
public record LogExcerpt(
    Attempt attempt, Optional<LogPage> page, String absence, Optional<Long> offset) {
  private static final int TAIL_BYTES = 64 << 10;
  private static final int PAGE_BYTES = 256 << 10;

  /** How long after its attempt a worker may still be sending the end of a log. */
  private static final Duration LAST_WORDS = Duration.ofSeconds(30);

  /**
   * Reads the log of the requested attempt, or else of the latest. Empty if there is no attempt.
   */
  static Optional<LogExcerpt> of(AuthenticatedRequest request, RunRecord run, ServerLogs logs)
      throws IOException {
    int attempts = run.attempts().size();
    Optional<Long> asked = PageParameters.number(request, "attempt");
    Optional<Long> offset = PageParameters.number(request, "offset");
    long number = asked.orElse((long) attempts);
    if (number < 1 || number > attempts) {
      if (asked.isEmpty() && offset.isEmpty()) {
        return Optional.empty();
      }
      throw new HttpRefusal(
          404,
          "Cannot show that log: the run has %s. Check the address."
              .formatted(SafeText.count(attempts, "attempt")));
    }
    Attempt attempt = run.attempts().get((int) number - 1);
    if (!ServerLogs.mayRead(request)) {
      return Optional.of(
          new LogExcerpt(
              attempt,
              Optional.empty(),
              "Logs can hold data, so reading them takes the role worker, approver or admin.",
              offset));
    }
    Optional<LogPage> page =
        logs.read(
            request, run.runId(), attempt.number(), offset.orElse((long) -TAIL_BYTES), PAGE_BYTES);
    return Optional.of(
        new LogExcerpt(
            attempt, page, page.isPresent() ? "" : absence(request, run, attempt), offset));
  }

  /** Whether the stretch leaves out the start of the log. */
  public boolean hasEarlier() {
    return offset
        .map(start -> start > 0)
        .orElseGet(() -> page.filter(tail -> tail.end() > TAIL_BYTES).isPresent());
  }

  /** Whether more of the log may arrive. A writer that was killed never closes its log. */
  boolean isGrowing(Instant now) {
    return page.filter(read -> !read.closed()).isPresent()
        && attempt.endedAt().map(end -> end.plus(LAST_WORDS).isAfter(now)).orElse(true);
  }

  private static String absence(AuthenticatedRequest request, RunRecord run, Attempt attempt) {
    if (LogSpec.of(request.store().dispatch().order(run.runId()).definition().spec()).isEmpty()) {
      return "Its definition keeps no logs.";
    }
    return attempt.endedAt().isEmpty()
        ? "This server has received no output of this attempt so far."
        : "This server has no log of this attempt. The job printed nothing or was not launched by Penstock, or its log has expired or is on the machine that ran it.";
  }
}
