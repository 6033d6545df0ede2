package dev.penstock.boundary;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.Job;
import dev.penstock.runtime.Partition;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.PipelineRuntime;
import dev.penstock.runtime.RunRequest;
import dev.penstock.runtime.Verification;
import dev.penstock.runtime.definition.Output;
import dev.penstock.runtime.store.Arrival;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Whether readers of a folder get what was checked. */
class VerifyTest {
  private static final Job WRITES =
      run -> Files.writeString(run.output("orders").directory().resolve("a.csv"), "abc");

  @TempDir Path home;
  @AutoClose Launcher launcher;
  private PipelineRuntime runtime;
  private Path location;

  @BeforeEach
  void publishTwoDays() {
    launcher = new Launcher(home);
    launcher.definition.output(Output.of("orders").partitionKey("day"));
    runtime = PipelineRuntime.builder(launcher.store).home(home).variables(Map.of()).build();
    location = home.resolve("assets/orders");
    publish(request(1), WRITES);
    publish(request(2), WRITES);
  }

  @Test
  void whatIsUntouchedIsWhole() {
    Verification result = runtime.verify("orders");

    assertThat(result.exitCode()).isEqualTo(ExitCode.OK);
    assertThat(result.warnings()).isEmpty();
    assertThat(result.versions())
        .extracting(Verification.Version::basis)
        .containsExactly(Verification.Basis.MANIFEST, Verification.Basis.MANIFEST);
  }

  @Test
  void aChangedFileIsNamedAndOtherPartitionsStayWhole() throws IOException {
    Files.delete(link(1).resolve("a.csv"));
    Files.writeString(link(1).resolve("a.csv"), "abd");

    assertThat(damage()).containsExactly("day=2026-07-01: a.csv has changed");
    assertThat(runtime.verify("orders", day(1)).isWhole()).isFalse();
    assertThat(runtime.verify("orders", day(2)).isWhole()).isTrue();
  }

  @Test
  void linksThatAreWrongMissingOrAddedAreNamedAndNotRepaired() throws IOException {
    Path second = Files.readSymbolicLink(link(2));
    Files.move(link(1), link(3));
    Files.move(link(2), link(1));
    Files.writeString(location.resolve("current/notes.txt"), "");

    assertThat(damage())
        .containsExactly(
            ": current/notes.txt was added",
            "day=2026-07-01: the link current/day=2026-07-01 points at " + second,
            "day=2026-07-02: the link current/day=2026-07-02 is missing",
            "day=2026-07-03: current/day=2026-07-03 was added");
    assertThat(link(2)).doesNotExist();
  }

  @Test
  void markersThatAreOldDamagedForeignOrMissingAreNamed() throws IOException {
    String replaced = launcher.store.assets().current("orders", day(1)).orElseThrow().version();
    Path old = Files.copy(marker(1), home.resolve("old"));
    publish(request(1).key("again"), WRITES);
    publish(request(4), WRITES);
    Files.move(old, marker(1), StandardCopyOption.REPLACE_EXISTING);
    Files.writeString(marker(2), "rubbish");
    Files.writeString(marker(3), "store=other\ngeneration=1\nversion=v9\n");
    Files.delete(marker(4));

    assertThat(damage())
        .containsExactly(
            "day=2026-07-01: its marker names version %s, which is not the current one"
                .formatted(replaced),
            "day=2026-07-02: the marker " + marker(2) + " is damaged; restore it or delete it",
            "day=2026-07-03: its marker names version v9, which this store did not publish",
            "day=2026-07-04: its marker is missing");
  }

  @Test
  void aDiskThatIsNotMountedIsNeitherWholeNorDamaged() throws IOException {
    Files.move(location, home.resolve("unmounted"));
    assertRefused("orders", ExitCode.FAILED, "this process does not reach " + location);

    Files.createDirectory(location);
    assertRefused("orders", ExitCode.FAILED, "has nothing of what the store published there");
    assertThat(location).isEmptyDirectory();
  }

  @Test
  void unfencedDataIsNotCalledWhole() {
    launcher.store.assets().record(Arrival.of("feed", "s3://crm/feed"));

    Verification result = runtime.verify("feed");

    assertThat(result.exitCode()).isEqualTo(ExitCode.FAILED);
    assertThat(result.warnings()).singleElement().asString().contains("nothing could be compared");
  }

  @Test
  void whatIsUnknownOrUnpublishedIsRefused() {
    assertRefused("ordres", ExitCode.INVALID, "this store has no such asset");
    assertThatThrownBy(() -> runtime.verify("orders", day(9)))
        .hasMessage("Cannot verify orders day=2026-07-09: nothing is published there.");
    assertThatThrownBy(() -> runtime.verify("orders", new Partition("date", "2026-07-01")))
        .hasMessageContaining("no such partition");
  }

  private void assertRefused(String asset, ExitCode code, String cause) {
    assertThatThrownBy(() -> runtime.verify(asset))
        .hasMessageContaining(cause)
        .isInstanceOfSatisfying(
            PipelineException.class, e -> assertThat(e.exitCode()).isEqualTo(code));
  }

  private List<String> damage() {
    Verification result = runtime.verify("orders");
    assertThat(result.exitCode()).isEqualTo(ExitCode.BLOCKED);
    return result.versions().stream()
        .flatMap(
            version ->
                version.damage().stream()
                    .map(
                        clause ->
                            version.partition().map(Partition::toString).orElse("")
                                + ": "
                                + clause))
        .toList();
  }

  private RunRequest.Builder request(int day) {
    return launcher.request().date(LocalDate.of(2026, 7, day));
  }

  private void publish(RunRequest.Builder request, Job job) {
    assertThat(launcher.launch(request, job).exitCode()).isEqualTo(ExitCode.OK);
  }

  private Path link(int day) {
    return location.resolve("current/" + day(day));
  }

  private Path marker(int day) {
    return location.resolve("_penstock/markers/" + day(day));
  }

  private static Partition day(int day) {
    return new Partition("day", "2026-07-0" + day);
  }
}
