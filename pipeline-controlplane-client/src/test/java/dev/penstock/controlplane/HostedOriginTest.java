package dev.penstock.controlplane;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.JobFailure;
import dev.penstock.runtime.PipelineRuntime;
import dev.penstock.runtime.RunRequest;
import dev.penstock.runtime.RunResult;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.internal.model.context.LaunchOrigin;
import dev.penstock.runtime.internal.model.run.StoredAttempt;
import dev.penstock.runtime.store.ControlPlane;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HostedOriginTest {
  private static final String PARENT = "01980a3c-7e00-7000-8000-00000000000a";

  @Test
  void eachAttemptKeepsItsLauncherAndANewOneRunsNothingAgain(@TempDir Path folder) {
    try (ControlPlane store =
        JdbcControlPlane.builder("jdbc:sqlite:" + folder.resolve("store.db")).open()) {
      PipelineRuntime runtime =
          PipelineRuntime.builder(store)
              .home(folder)
              .variables(Map.of("OPENLINEAGE_PARENT_ID", "prod/sales/" + PARENT))
              .build();
      runtime.execute(
          request("w-1", 1),
          run -> {
            throw new JobFailure(FailureClass.TRANSIENT, "Not yet.");
          });
      runtime.execute(request("w-1", 2), run -> {});
      RunResult again = runtime.execute(request("w-2", 1), run -> {});

      assertThat(again.wasExecuted()).isFalse();
      List<LaunchOrigin> origins =
          again.run().attempts().stream().map(each -> ((StoredAttempt) each).origin()).toList();
      assertThat(origins)
          .extracting(origin -> origin.launcher().orElseThrow().describe())
          .containsExactly("temporal orders, run w-1, try 1", "temporal orders, run w-1, try 2");
      assertThat(origins.get(1).parent().map(LaunchOrigin.ParentRun::runId)).hasValue(PARENT);
      assertThat(origins.get(1).sources())
          .hasToString("{interval=builder, launcher=builder, lineageParent=variable}");
    }
  }

  private static RunRequest request(String workflow, int tryNumber) {
    return RunRequest.builder(Definition.builder("idle", "tests").build())
        .date(LocalDate.of(2026, 7, 3))
        .launcher("temporal", "orders", workflow, tryNumber)
        .build();
  }
}
