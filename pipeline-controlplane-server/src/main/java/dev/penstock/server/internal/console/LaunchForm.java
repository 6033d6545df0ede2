package dev.penstock.server.internal.console;

import dev.penstock.runtime.Interval;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.model.context.RunOptions;
import dev.penstock.runtime.internal.model.stream.StreamAdvice;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.internal.text.UniqueIds;
import dev.penstock.runtime.internal.time.TimeParser;
import dev.penstock.runtime.spi.sink.AssetSlot;
import dev.penstock.runtime.store.Publication;
import dev.penstock.runtime.store.RunRecord;
import dev.penstock.runtime.store.RunStatus;
import dev.penstock.server.internal.console.format.PageLinks;
import dev.penstock.server.internal.console.format.StatusBadge;
import dev.penstock.server.internal.console.query.RunActivity;
import dev.penstock.server.internal.web.AuthenticatedRequest;
import dev.penstock.server.internal.web.HttpRefusal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** Carries out the form that asks for a run of a deployed pipeline. */
final class LaunchForm {
  private LaunchForm() {}

  /** Returns the page of the run that was opened, or of an unfinished one for the same request. */
  static String submit(AuthenticatedRequest request, PostedForm form, PipelineSpec spec) {
    String cannot = "Cannot launch " + spec.pipelineId() + ": ";
    RunOptions ask =
        new RunOptions(
            interval(cannot, form, spec),
            parameters(cannot, form.field("parameters")),
            form.find("key"),
            form.find("reason"),
            false,
            false,
            Optional.empty());
    // This makes an interval that cuts a partition a 400, before the store could answer 409.
    List<AssetSlot> unused = spec.slots(ask.interval());
    String runId = UniqueIds.next();
    RunRecord run =
        HttpRefusal.asConflict(() -> request.store().runs().request(spec.pipelineId(), runId, ask));
    if (!run.runId().equals(runId)
        && RunActivity.of(run.status(), run.publication()) == RunActivity.NONE) {
      throw new HttpRefusal(
          409,
          "%srun %s was for the same request, and is %s. %s"
              .formatted(
                  cannot,
                  run.runId(),
                  StatusBadge.of(run).label().toLowerCase(Locale.ROOT),
                  spec.isStream() && run.status() != RunStatus.CANCELLED
                      ? StreamAdvice.afterBlock(run.runId(), run.publication())
                      : wayOut(run, ask)));
    }
    return PageLinks.run(run.runId());
  }

  private static String wayOut(RunRecord run, RunOptions ask) {
    if (run.status() == RunStatus.CANCELLED || run.publication() == Publication.REJECTED) {
      return "Retry it from its page.";
    }
    return ask.reprocess().isEmpty()
        ? "To run it again, give a reason to reprocess it."
        : "Its after_publish has to finish first.";
  }

  private static Optional<Interval> interval(String cannot, PostedForm form, PipelineSpec spec) {
    ZoneId zone = spec.timeline().zone();
    Optional<LocalDate> date = form.find("date").map(TimeParser::date);
    Optional<Instant> from = form.find("from").map(text -> TimeParser.instant(text, zone));
    Optional<Instant> to = form.find("to").map(text -> TimeParser.instant(text, zone));
    if (from.isPresent() != to.isPresent() || (date.isPresent() && from.isPresent())) {
      throw PipelineException.invalid(
          cannot + "it is unclear which time to cover. Give either a date, or both From and To.");
    }
    Optional<Interval> interval =
        date.map(spec.timeline()::covering)
            .or(() -> from.map(start -> new Interval(start, to.orElseThrow())));
    if (interval.isEmpty()
        && spec.outputs().stream().anyMatch(output -> output.partitionKey().isPresent())) {
      throw PipelineException.invalid(
          cannot + "it writes partitions. Give a date, or From and To.");
    }
    return interval;
  }

  /** A faulty line is named by its number, since it might hold a secret. */
  private static Map<String, String> parameters(String cannot, String text) {
    Map<String, String> parameters = new HashMap<>();
    int number = 0;
    for (String line : text.lines().toList()) {
      number++;
      String[] pair = line.split("=", 2);
      if (!line.isBlank()
          && (pair.length < 2 || parameters.put(pair[0].strip(), pair[1].strip()) != null)) {
        throw PipelineException.invalid(
            "%sline %s of its parameters %s. Write each parameter once, as NAME=VALUE."
                .formatted(cannot, number, pair.length < 2 ? "has no '='" : "repeats a name"));
      }
    }
    return parameters;
  }
}
