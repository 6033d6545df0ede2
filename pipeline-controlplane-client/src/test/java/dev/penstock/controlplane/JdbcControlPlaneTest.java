package dev.penstock.controlplane;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.PipelineRuntime;
import dev.penstock.runtime.RunRequest;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.definition.Output;
import dev.penstock.runtime.store.Arrival;
import dev.penstock.runtime.store.ControlPlane;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class JdbcControlPlaneTest {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(ints = {1, 40, 100_000})
  void aFileThatIsNoDatabaseIsLeftAsItIs(int size) throws IOException {
    Path file = Files.writeString(folder.resolve("notes.txt"), "x".repeat(size));

    assertThatThrownBy(() -> JdbcControlPlane.builder("jdbc:sqlite:" + file).open())
        .hasMessageContaining("that file is not a SQLite database");
    assertThat(file).hasContent("x".repeat(size));
  }

  @ParameterizedTest
  @CsvSource({
    "jdbc:sqlite::memory:, in memory",
    "jdbc:sqlite:{}, it is a folder",
    "jdbc:sqlite:{}/missing/store.db, its folder does not exist",
    "jdbc:postgresql://me:hunter2@db/x, its URL is malformed",
    "jdbc:postgresql://db/x;password=hunter2, its URL is malformed",
    "jdbc:postgresql://db/x?password=hunter2%, its URL is malformed",
    "postgres://me:hunter2@db/x, of no kind that Penstock knows",
    "jdbc:postgresql://db/x?password=hunter2, Add org.postgresql:postgresql"
  })
  void aWrongUrlIsNamedWithoutItsPassword(String url, String cause) {
    assertThatThrownBy(() -> JdbcControlPlane.builder(url.replace("{}", folder.toString())).open())
        .isInstanceOf(PipelineException.class)
        .hasMessageContaining(cause)
        .hasMessageNotContaining("hunter2")
        .hasNoCause();
  }

  @Test
  void aFullDiskIsNamedAndLosesNothing() {
    String url = "jdbc:sqlite:" + folder.resolve("store.db");
    try (ControlPlane store = JdbcControlPlane.builder(url).open()) {
      store.assets().record(Arrival.of("kept", "/drop"));
    }

    try (ControlPlane full = JdbcControlPlane.builder(url + "?max_page_count=1").open()) {
      assertThatThrownBy(
              () ->
                  IntStream.range(0, 100)
                      .forEach(i -> full.assets().record(Arrival.of("a" + i, "x".repeat(2_000)))))
          .hasMessageContaining("its disk is full");
      assertThat(full.assets().current("kept")).isPresent();
    }
  }

  @Test
  void aStoreWithNoSinkOrEngineOnTheClasspathNamesTheArtifactToAdd() throws IOException {
    Path contract = Files.writeString(folder.resolve("c.yaml"), "kind: DataContract");
    Definition gated =
        Definition.builder("orders", "team").output(Output.of("orders").contract(contract)).build();

    try (ControlPlane store =
        JdbcControlPlane.builder("jdbc:sqlite:" + folder.resolve("s.db")).open()) {
      PipelineRuntime runtime = PipelineRuntime.builder(store).home(folder).build();
      assertThatThrownBy(() -> runtime.execute(RunRequest.builder(gated).build(), run -> {}))
          .hasMessageContaining("Add dev.penstock:pipeline-boundary-core");
      assertThat(store.runs().list(1)).isEmpty();
    }
  }
}
