package com.example.pointer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.PipelineRuntime;
import dev.penstock.runtime.RunRequest;
import dev.penstock.runtime.RunResult;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.store.ControlPlane;
import dev.penstock.testkit.SinkContract;
import dev.penstock.testkit.SinkFixture;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.LocalDate;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PointerSinkTest extends SinkContract {
  @Override
  protected SinkFixture newSink(Path folder) {
    return new PointerFixture(folder.resolve("share"));
  }

  @Test
  void publishedFilesHaveTheOptionsPermissions(@TempDir Path folder) throws IOException {
    SinkFixture sink = newSink(folder);
    Definition definition =
        Definition.builder("orders", "sales").output(sink.output("orders")).build();

    try (ControlPlane store = newStore(folder).connect()) {
      PipelineRuntime.builder(store)
          .home(folder.resolve("home"))
          .build()
          .execute(
              RunRequest.builder(definition).key("first").build(),
              run -> sink.stage(run, "orders", List.of("2026-07-03,1,a")));
    }

    Path file = DurableDisk.files(folder.resolve("share/orders/versions")).get(0);
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
        .isEqualTo("rw-r-----");
  }

  @Test
  void aLinkToAFolderIsRefusedAndNotPublishedEmpty(@TempDir Path folder) {
    Definition definition =
        Definition.builder("orders", "sales").output(newSink(folder).output("orders")).build();

    try (ControlPlane store = newStore(folder).connect()) {
      RunResult result =
          PipelineRuntime.builder(store)
              .home(folder.resolve("home"))
              .build()
              .execute(
                  RunRequest.builder(definition).key("first").build(),
                  run ->
                      Files.createSymbolicLink(
                          run.output("orders").directory().resolve("rows"), folder));

      assertThat(result.run().failure().orElseThrow().message()).contains("a link or device");
    }
  }

  @Test
  void sparksMarkersBesideThePartitionsAreSkipped(@TempDir Path folder) {
    SinkFixture sink = newSink(folder);
    Definition definition =
        Definition.builder("orders", "sales")
            .output(sink.output("orders").partitionKey("day").lastPartitions(2))
            .build();
    List<String> rows = List.of("2026-07-02,1,a", "2026-07-03,2,b");

    try (ControlPlane store = newStore(folder).connect()) {
      RunResult result =
          PipelineRuntime.builder(store)
              .home(folder.resolve("home"))
              .build()
              .execute(
                  RunRequest.builder(definition).date(LocalDate.of(2026, 7, 3)).build(),
                  run -> {
                    sink.stage(run, "orders", rows);
                    Path staging = run.output("orders").directory();
                    Files.createFile(staging.resolve("_SUCCESS"));
                    Files.createFile(staging.resolve("._SUCCESS.crc"));
                  });

      assertThat(result.exitCode()).as("%s", result.summary()).isEqualTo(ExitCode.OK);
    }

    assertThat(sink.read("orders")).containsExactlyInAnyOrderElementsOf(rows);
  }

  @Test
  void mistakesAreReportedTogetherWithTheirLines(@TempDir Path folder) throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("pipeline.yaml"),
            """
        pipeline: orders
        owner: sales
        outputs:
          - asset: gold.orders
            sink: pointer
            location: s3://lake/orders
            options:
              permissions: '640'
              group: sales
        """);

    assertThatThrownBy(() -> Definition.load(file))
        .hasMessageContainingAll(
            "line 6: 'location' must be a path, and not a URI",
            "line 8: 'permissions' is written as in rw-r-----",
            "line 9: unknown option 'group'; the sink pointer takes permissions");
  }

  @Test
  void usesOnlyThePublicApi() throws IOException {
    assertThat(DurableDisk.files(Path.of("src")))
        .isNotEmpty()
        .allSatisfy(
            file ->
                assertThat(file)
                    .content()
                    .doesNotContainPattern("dev\\.penstock[\\w.]*\\.internal"));
  }
}
