package dev.penstock.runtime.internal.publish;

import dev.penstock.runtime.CheckResult;
import dev.penstock.runtime.Partition;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.check.ContractReport;
import dev.penstock.runtime.internal.model.quality.StoredCheckResult;
import dev.penstock.runtime.internal.text.NameRules;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.internal.worker.ClaimedAttempt;
import dev.penstock.runtime.spi.sink.AssetSlot;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** What a job states about one output: results from elsewhere, and control totals. */
final class EmittedResults {
  private static final int MAX_RESULTS = 10_000;
  private static final int MAX_MESSAGE = 1_000;
  private static final int MAX_DIGITS = 1_000;

  /** A result with no partition counts for every partition. */
  private record EmittedCheck(Optional<Partition> partition, StoredCheckResult check) {}

  private final ClaimedAttempt claim;
  private final List<EmittedCheck> entries = new ArrayList<>();
  private final Map<String, BigDecimal> totals = new HashMap<>();

  EmittedResults(ClaimedAttempt claim) {
    this.claim = claim;
  }

  synchronized void add(Optional<Partition> partition, CheckResult result) {
    if (entries.size() == MAX_RESULTS) {
      throw PipelineException.invalid(
          "Cannot take more than 10,000 results for an output. Sum them up.");
    }
    String message =
        SafeText.shorten(claim.references().redactor().apply(result.message()), MAX_MESSAGE);
    entries.add(
        new EmittedCheck(
            partition,
            new StoredCheckResult(
                    NameRules.requireText("check id", result.id()),
                    result.outcome(),
                    result.severity(),
                    result.observed(),
                    message)
                .requireStorable()));
  }

  synchronized void total(String name, BigDecimal total) {
    if (!isModest(total)) {
      throw PipelineException.invalid("Cannot take a control total of more than 1,000 digits.");
    }
    totals.put(name, total);
  }

  synchronized Optional<BigDecimal> total(String name) {
    return Optional.ofNullable(totals.get(name));
  }

  /** The gate's results and then the job's. A repeated id gets a number, so that none is hidden. */
  synchronized List<StoredCheckResult> after(ContractReport ours, AssetSlot slot) {
    boolean sensitive = ours.classified() || claim.spec().policies().isSensitive();
    Map<String, StoredCheckResult> byId = new LinkedHashMap<>();
    Map<String, Integer> uses = new HashMap<>();
    Stream<StoredCheckResult> theirs =
        entries.stream()
            .filter(
                entry -> entry.partition().isEmpty() || entry.partition().equals(slot.partition()))
            .map(entry -> sensitive ? withheld(entry.check()) : entry.check());
    for (CheckResult result : Stream.concat(ours.results().stream(), theirs).toList()) {
      String id = result.id();
      while (byId.containsKey(id)) {
        id = result.id() + "_" + (uses.merge(result.id(), 1, Integer::sum) + 1);
      }
      byId.put(
          id,
          new StoredCheckResult(
              id, result.outcome(), result.severity(), result.observed(), result.message()));
    }
    return List.copyOf(byId.values());
  }

  /** Drops the message and the figure, since another tool may put a cell in either. */
  private static StoredCheckResult withheld(StoredCheckResult check) {
    return new StoredCheckResult(
        check.id(),
        check.outcome(),
        check.severity(),
        Optional.empty(),
        "Checked elsewhere; the details are withheld.");
  }

  private static boolean isModest(BigDecimal figure) {
    return figure.precision() <= MAX_DIGITS && Math.abs((long) figure.scale()) <= MAX_DIGITS;
  }
}
