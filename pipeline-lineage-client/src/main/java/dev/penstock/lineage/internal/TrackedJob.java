package dev.penstock.lineage.internal;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.penstock.lineage.Lineage;
import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.RunContext;
import dev.penstock.runtime.definition.Classification;
import dev.penstock.runtime.internal.concurrent.ShutdownHook;
import dev.penstock.runtime.internal.events.LineageConfig;
import dev.penstock.runtime.internal.failure.FailureAnalysis;
import dev.penstock.runtime.internal.model.asset.PinnedInput;
import dev.penstock.runtime.internal.model.context.DefaultRunContext;
import dev.penstock.runtime.internal.model.dataset.DatasetName;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.internal.text.SecretRedactor;
import dev.penstock.runtime.internal.text.UniqueIds;
import dev.penstock.runtime.spi.FailureClassifier;
import dev.penstock.runtime.spi.sink.AssetSlot;
import java.io.File;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;

/** Records what a job with no store reads and writes, and reports its start and end. */
public final class TrackedJob implements Lineage.Datasets {
  private static final int MAX_PLACES = 200;

  private final boolean wrapped;
  private final LineageEvent.EventRun subject;
  private final Optional<TrackedJobSender> sender;
  private final Set<DatasetName> read = new LinkedHashSet<>();
  private final Map<DatasetName, Long> written = new LinkedHashMap<>();

  private TrackedJob(DefaultRunContext context, String caller, Optional<LineageConfig> config) {
    // Under the wrapper the pipeline is the parent's job, and a job cannot be its own parent.
    wrapped =
        context.origin().parent().filter(it -> it.job().equals(context.pipelineId())).isPresent();
    String job = wrapped || context.pipelineId().isEmpty() ? caller : context.pipelineId();
    // The id is new, since a launcher may give two tries the same context.
    subject =
        new LineageEvent.EventRun(
            UUID.fromString(UniqueIds.next()),
            config.map(LineageConfig::namespace).orElse(""),
            job,
            context,
            context.origin(),
            Optional.empty(),
            Optional.empty(),
            false);
    sender = config.map(TrackedJobSender::new);
  }

  public static <E extends Exception> void run(
      RunContext context, String caller, Map<String, String> environment, Lineage.Work<E> work)
      throws E {
    if (!(context instanceof DefaultRunContext own)) {
      throw PipelineException.invalid(
          "Cannot track that context: get one from RunContext.load or RunContext.fromJson.");
    }
    TrackedJob tracked = new TrackedJob(own, caller, LineageConfig.find(environment));
    if (tracked.sender.isEmpty()) {
      work.run(tracked);
    } else {
      tracked.around(tracked.sender.get(), work);
    }
  }

  @Override
  public synchronized void read(String location) {
    if (read.size() < MAX_PLACES) {
      read.add(name(location));
    }
  }

  @Override
  public synchronized void written(String location, long rows) {
    DatasetName name = name(location);
    if (written.size() < MAX_PLACES || written.containsKey(name)) {
      written.merge(name, rows, Long::sum);
    }
  }

  private <E extends Exception> void around(TrackedJobSender events, Lineage.Work<E> work)
      throws E {
    events.start(lineage(LineageEvent.Kind.START, details(), Optional.empty()));
    Optional<String> cause = Optional.of("The process ended before the job was done.");
    Runnable abort = () -> events.end(lineage(LineageEvent.Kind.ABORT, details(), cause));
    try (ShutdownHook hook = new ShutdownHook(abort)) {
      events.whenDone(hook::close);
      try {
        work.run(this);
      } catch (Throwable e) {
        events.end(failed(e));
        throw e;
      }
      events.end(lineage(LineageEvent.Kind.COMPLETE, details(), Optional.empty()));
    }
  }

  private FacetFields details() {
    return FacetFields.of(subject, subject.context().attempt());
  }

  private LineageEvent failed(Throwable thrown) {
    DefaultRunContext context = subject.context();
    FailureClass found =
        FailureAnalysis.classify(thrown, FailureClassifier.Phase.COMMIT, false)
            .orElse(FailureClass.UNCLASSIFIED);
    String message =
        FailureAnalysis.describe(
            thrown,
            context.references().redactor(),
            context.isPiiLoggingAllowed() ? Classification.INTERNAL : Classification.CONFIDENTIAL);
    return lineage(
        LineageEvent.Kind.FAIL,
        details().with("failureClass", found.name()),
        Optional.of(SafeText.shorten(message, 2_000)));
  }

  private synchronized LineageEvent lineage(
      LineageEvent.Kind kind, FacetFields details, Optional<String> error) {
    DefaultRunContext context = subject.context();
    List<EventDataset> inputs = new ArrayList<>();
    for (var pins :
        context.pins().stream()
            .collect(groupingBy(PinnedInput::asset, LinkedHashMap::new, toList()))
            .values()) {
      PinnedInput first = pins.get(0);
      DatasetName name =
          EventDataset.nameOf(pins.size() == 1 ? first.storageRef() : "", first.asset());
      name = name.without(first.slot().partitionName());
      inputs.add(EventDataset.pinned(name, pins, Optional.empty(), List.of()));
    }
    read.stream()
        .filter(name -> inputs.stream().noneMatch(known -> known.name().equals(name)))
        .toList()
        .forEach(name -> inputs.add(EventDataset.named(name, List.of())));
    boolean complete = kind == LineageEvent.Kind.COMPLETE;
    List<EventDataset> outputs = new ArrayList<>();
    for (String asset : context.slots().stream().map(AssetSlot::asset).distinct().toList()) {
      var output = EventDataset.declared(EventDataset.nameOf("", asset), asset, context.slots());
      // Under the wrapper, the output has yet to pass its gate when the job ends.
      outputs.add(
          complete && !wrapped ? output.with(EventDataset.DatasetContent.UNCOUNTED) : output);
    }
    written.forEach(
        (name, rows) -> {
          EventDataset output = EventDataset.named(name, List.of());
          outputs.add(complete ? output.with(EventDataset.DatasetContent.counted(rows)) : output);
        });
    return new LineageEvent(kind, Instant.now(), subject, error, details.toMap(), inputs, outputs);
  }

  private DatasetName name(String location) {
    boolean relative = !location.matches("(?s)/.*|[A-Za-z][\\w+.-]+:.*");
    DatasetName name =
        DatasetName.ofLocation(relative ? new File(location).getAbsolutePath() : location);
    SecretRedactor redactor = subject.context().references().redactor();
    return new DatasetName(redactor.apply(name.namespace()), redactor.apply(name.name()));
  }
}
