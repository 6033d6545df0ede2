package dev.penstock.beam;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.kafka.stream.RecordedStreamCases;
import dev.penstock.kafka.stream.Sale;
import dev.penstock.runtime.Job;
import dev.penstock.runtime.internal.model.stream.ResetTarget;
import java.util.List;
import java.util.stream.Stream;
import org.apache.beam.sdk.options.PipelineOptionsFactory;
import org.apache.beam.sdk.transforms.Combine;
import org.apache.beam.sdk.transforms.Count;
import org.apache.beam.sdk.transforms.MapElements;
import org.apache.beam.sdk.transforms.Redistribute;
import org.apache.beam.sdk.transforms.windowing.FixedWindows;
import org.apache.beam.sdk.transforms.windowing.Window;
import org.apache.beam.sdk.values.TypeDescriptor;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What holds on each runner. */
abstract class BeamStreamCases extends RecordedStreamCases {
  abstract List<String> runnerOptions();

  @Override
  protected String runtime() {
    return "beam";
  }

  @Override
  protected Job copying() {
    return job(BeamStreamCases::copy);
  }

  @Tag("long")
  @Test
  void s14ALaunchThatWouldLoseAnOpenWindowIsRefused() {
    createTopics(1);
    sell(DAY, 5, 1, 2);
    launch(job(BeamStreamCases::countByHour));
    awaitUntil(status -> status.position().total() == 2);
    finish();
    assertThat(rows()).isEmpty();
    sell(DAY, 5, 3);
    sell(DAY.plusSeconds(7200), 5, 4);

    assertThat(refusal(job(BeamStreamCases::countByHour)))
        .contains("its open windows or other state would be lost");
    resetTo(ResetTarget.ResetKind.LATEST);
    assertThat(refusal(job(BeamStreamCases::countByHour))).contains("--drop-state");
    resetTo(ResetTarget.ResetKind.EARLIEST);
    launch(job(BeamStreamCases::countByHour));
    awaitUntil(status -> status.watermark().filter(DAY.plusSeconds(3600)::isBefore).isPresent());
    assertThat(rows()).singleElement().asString().contains("\"amount\":3");
    sell(DAY, 5, 5);
    sell(DAY.plusSeconds(3700), 5, 6);
    awaitUntil(status -> status.position().total() == 6);
    finish();
    assertThat(reasons()).containsExactly("it is too late for a window, which has closed");
  }

  Job job(BeamJob pipeline) {
    return job(pipeline, List.of());
  }

  Job job(BeamJob pipeline, List<String> more) {
    return BeamStreaming.job(
        PipelineOptionsFactory.fromArgs(
                Stream.concat(runnerOptions().stream(), more.stream()).toArray(String[]::new))
            .create(),
        pipeline);
  }

  static void countByHour(BeamStream stream) {
    stream
        .pipeline()
        .apply(stream.read("raw", Sale.class))
        .apply(Window.into(FixedWindows.of(org.joda.time.Duration.standardHours(1))))
        .apply(Combine.globally(Count.<Sale>combineFn()).withoutDefaults())
        .apply(
            "Total",
            MapElements.into(TypeDescriptor.of(Sale.class)).via(count -> new Sale(0, count, DAY)))
        .apply(stream.write("orders"));
  }

  private static void copy(BeamStream stream) {
    stream
        .pipeline()
        .apply(stream.read("raw", Sale.class))
        .apply(Redistribute.arbitrarily())
        .apply("Handle", MapElements.into(TypeDescriptor.of(Sale.class)).via(Sale::handled))
        .apply(stream.write("orders"));
  }
}
