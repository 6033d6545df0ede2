package dev.penstock.beam;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("long")
class FlinkRunnerTest extends BeamStreamCases {
  @Override
  List<String> runnerOptions() {
    return List.of("--runner=FlinkRunner", "--parallelism=2", "--maxBundleTimeMills=100");
  }

  @Test
  void s14ARetainedCheckpointBringsAnOpenWindowBack() throws IOException {
    Path settings = Files.createDirectory(home().resolve("flink"));
    Files.writeString(
        settings.resolve("config.yaml"),
        "jobmanager.bind-host: 127.0.0.1\ntaskmanager.bind-host: 127.0.0.1\nrest.bind-address: 127.0.0.1\n"
            + "execution.checkpointing.dir: "
            + home().resolve("checkpoints").toUri());
    List<String> options =
        List.of(
            "--flinkConfDir=" + settings,
            "--checkpointingInterval=300",
            "--externalizedCheckpointsEnabled",
            "--retainExternalizedCheckpointsOnCancellation");
    createTopics(1);
    sell(DAY, 5, 1, 2);
    launch(job(BeamStreamCases::countByHour, options));
    awaitUntil(status -> status.position().total() == 2);
    Optional<Path> before = checkpoint();
    awaitUntil(any -> checkpoint().isPresent() && !checkpoint().equals(before));
    finish();
    sell(DAY, 5, 3);
    sell(DAY.plusSeconds(7200), 5, 4);

    Path last = checkpoint().orElseThrow();
    // Without a --flinkMaster, Beam ignores this option.
    assertThat(refusal(job(BeamStreamCases::countByHour, List.of("--savepointPath=" + last))))
        .contains("state would be lost");
    Files.writeString(
        settings.resolve("config.yaml"),
        "\nexecution.state-recovery.path: " + last.toUri(),
        StandardOpenOption.APPEND);
    launch(job(BeamStreamCases::countByHour, options));
    awaitRows(1);
    finish();
    assertThat(rows()).singleElement().asString().contains("\"amount\":3");
  }

  private Optional<Path> checkpoint() {
    return children(home().resolve("checkpoints").toFile())
        .flatMap(FlinkRunnerTest::children)
        .filter(folder -> new File(folder, "_metadata").exists())
        .max(Comparator.comparingLong(File::lastModified))
        .map(File::toPath);
  }

  /** Flink deletes older checkpoints at any time. */
  private static Stream<File> children(File folder) {
    return Stream.ofNullable(folder.listFiles()).flatMap(Stream::of);
  }
}
