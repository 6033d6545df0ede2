package dev.penstock.testkit.store.stream;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.penstock.runtime.Partition;
import dev.penstock.runtime.internal.events.LineageProvider;
import dev.penstock.runtime.internal.explanation.StoredExplanation;
import dev.penstock.runtime.internal.explanation.StreamEvidence;
import dev.penstock.runtime.internal.model.stream.EventSpans;
import dev.penstock.runtime.internal.model.stream.ResetTarget;
import dev.penstock.runtime.internal.model.stream.StepSubmission;
import dev.penstock.runtime.internal.model.stream.StreamPosition;
import dev.penstock.runtime.internal.protocol.EventOutbox;
import dev.penstock.runtime.internal.protocol.RuntimeStore;
import dev.penstock.runtime.internal.protocol.StoredEvent;
import dev.penstock.runtime.store.Approval;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** Cases for explanations and lineage that cross between batch runs and streams. */
public abstract class StreamExplainCases extends ReaderTestBase {
  @Test
  void aBatchOutputIsTracedToTheRunsStepsAndApprovalsOfItsInterval() {
    ScriptedStream first = start();
    step(first, at(1, 9), at(1, 9));
    step(first, at(2, 1), at(2, 1));
    step(first, at(2, 2), at(2, 2), at(2, 2));
    first.submit(first.next(at(2, 3), ScriptedStream.breaking(1, Optional.empty())));
    as("ann").approve(first.runId(), "known outage");
    ScriptedStream second = start();
    StepSubmission.StepOutput broken = ScriptedStream.breaking(1, Optional.of(1L));
    EventSpans.SpanCollector times = new EventSpans.SpanCollector();
    times.add(at(2, 3).toEpochMilli());
    second.commit(
        second.next(
            at(2, 3),
            new StepSubmission.StepOutput(
                1,
                times.spans(),
                broken.checks(),
                List.of(),
                broken.violations(),
                broken.forgiven())));
    second.finish();
    as("bob")
        .approve(
            streams().reset(STREAM, ResetTarget.of(ResetTarget.ResetKind.LATEST), "skip").id(),
            "agreed");
    ScriptedStream third = start();
    third.commit(third.resetTo(10));
    step(third, at(4, 0), at(3, 1));
    read(2);
    read(3);
    step(third, at(4, 1), at(2, 9));

    StoredExplanation explanation = explain(ASSET, Optional.of(day(2)));
    StreamEvidence evidence = explanation.streams().get(0);
    assertThat(evidence.pin().orElseThrow().describeRanges()).isEqualTo("0:1-5");
    assertThat(evidence.lateAt()).isPresent();
    assertThat(evidence.stretches())
        .extracting(
            it -> it.run().runId(),
            it -> it.steps().from().describe(),
            it -> it.steps().to().describe(),
            it -> it.approval().flatMap(Approval::decidedBy).orElse(""))
        .containsExactly(
            tuple(first.runId(), "raw 0:1", "raw 0:4", ""),
            tuple(second.runId(), "raw 0:4", "raw 0:5", "ann"),
            tuple(third.runId(), "raw 0:5", "raw 0:10", "bob"));
    assertThat(explanation.inputs())
        .filteredOn(read -> read.slot().asset().equals("raw.cases"))
        .hasSize(3);
    assertThat(explanation.upstream().get(0).superseded()).isEmpty();
    assertThat(explanation.toJson()).contains("\"kind\": \"WAIVED\"", "\"inputOffsets\"");
    assertThat(explain(STREAMED, Optional.empty()).streams().get(0).stretches())
        .extracting(StreamEvidence.StepStretch::rows)
        .containsExactly(4L, 1L, 0L, 2L);
  }

  @Test
  void aStreamThatReadsAnotherIsTracedByItsOffsets() {
    ScriptedStream upper = start();
    step(upper, at(1, 1), at(1, 1));
    ScriptedStream lower =
        ScriptedStream.started(
            store,
            yaml(
                """
        pipeline: below
        runtime: kafka
        inputs: [{asset: silver.cases}]
        outputs: [{asset: gold.cases, topic: gold, connection: main}]
        """));
    step(upper, at(1, 2), at(1, 2));
    step(upper, at(1, 3), at(1, 3));
    StepSubmission step = lower.next(at(1, 2), at(1, 1), at(1, 2));
    StreamPosition position =
        new StreamPosition(Map.of("cases", new StreamPosition.TopicOffsets("id", Map.of(0, 2L))));
    lower.commit(
        new StepSubmission(
            1,
            step.version(),
            false,
            position,
            step.watermark(),
            2,
            0,
            step.outputs(),
            Map.of(),
            ""));

    StreamEvidence source = explain("gold.cases", Optional.empty()).streams().get(1);
    assertThat(source.readBy()).contains(lower.runId());
    assertThat(source.stretches())
        .extracting(StreamEvidence.StepStretch::numbers)
        .containsExactly("steps 1 to 2");
  }

  @Test
  void lineageGetsOneReportOfProgressAMinuteAndTheyNeverPileUp() {
    EventOutbox outbox = RuntimeStore.of(store).outbox();
    outbox.subscribe(LineageProvider.QUEUE, LineageProvider.TYPES);
    ScriptedStream stream = start();
    assertThat(deliver(outbox)).containsExactly("STARTED");
    step(stream, at(1, 1), at(1, 1));
    assertThat(deliver(outbox)).containsExactly("step 1");
    stream.commit(stream.next(at(1, 2)));
    assertThat(deliver(outbox)).isEmpty();

    int audited = actions(stream.runId()).size();
    Instant due = pass(Duration.ofSeconds(60));
    stream.commit(stream.next(at(1, 3)));
    step(stream, at(1, 4));
    assertThat(outbox.backlog(LineageProvider.QUEUE))
        .isEqualTo(new EventOutbox.EventBacklog(1, Optional.of(due)));
    assertThat(actions(stream.runId())).hasSize(audited);
    stream.finish();
    assertThat(deliver(outbox)).containsExactly("step 3", "PUBLISHED");
  }

  private StoredExplanation explain(String asset, Optional<Partition> partition) {
    return (StoredExplanation) store.assets().explain(asset, partition, Optional.empty());
  }

  private static List<String> deliver(EventOutbox outbox) {
    List<String> delivered = new ArrayList<>();
    for (List<StoredEvent> next = outbox.take(LineageProvider.QUEUE, 1, LEASE);
        !next.isEmpty();
        next = outbox.take(LineageProvider.QUEUE, 1, LEASE)) {
      StoredEvent event = next.get(0);
      delivered.add(
          event.progress().map(made -> "step " + made.step()).orElse(event.type().name()));
      outbox.acknowledge(LineageProvider.QUEUE, event.id());
    }
    return delivered;
  }
}
