package dev.penstock.runtime.internal.orchestrator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.runtime.internal.model.context.LaunchOrigin;
import dev.penstock.runtime.internal.model.context.LaunchOrigin.ParentRun;
import dev.penstock.runtime.internal.request.ContextLoader;
import dev.penstock.runtime.internal.worker.JobArguments;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LineageParentsTest {
  private static final String ID = "01980a3c-7e00-7000-8000-00000000000a";
  private static final String ROOT_ID = "01980a3c-7e00-7000-8000-00000000000b";
  private static final ParentRun ROOT = new ParentRun("prod", "sales", ROOT_ID, Optional.empty());

  private final Map<String, String> variables = new HashMap<>();

  @Test
  void aNamespaceMayHoldSlashes() {
    variables.put("OPENLINEAGE_PARENT_ID", "airflow://host/prod/sales.orders/" + ID);
    variables.put("OPENLINEAGE_ROOT_PARENT_ID", "prod/sales/" + ROOT_ID);

    assertThat(LineageParents.from(variables))
        .hasValue(new ParentRun("airflow://host/prod", "sales.orders", ID, Optional.of(ROOT)));
  }

  @Test
  void theFlagBeatsTheContextWhichBeatsTheId() {
    variables.put("OPENLINEAGE_PARENT_ID", "prod/by-id/" + ID);
    variables.put(
        "OPENLINEAGE_CONTEXT",
        """
        {"parent": {"run": {"runId": "%s"}, "job": {"namespace": "prod", "name": "a/b"},
          "root": {"run": {"runId": "%s"}, "job": {"namespace": "prod", "name": "sales"}}}}
        """
            .formatted(ID, ROOT_ID));
    assertThat(load().parent()).hasValue(new ParentRun("prod", "a/b", ID, Optional.of(ROOT)));

    LaunchOrigin flagged = load("--pipeline.lineage-parent=prod/sales/" + ROOT_ID);
    assertThat(flagged.parent()).hasValue(ROOT);
    assertThat(flagged.sources()).containsEntry("lineageParent", "argument");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "job/" + ID,
        "prod/job/scheduled__2026-07-03",
        "prod/job/1-1-1-1-1",
        "https://me:hunter22@host/job/" + ID,
        "{",
        "{}",
        "{\"parent\": {\"run\": {\"runId\": \"" + ID + "\"}}}"
      })
  void aMalformedParentIsLeftOut(String malformed) {
    variables.put("OPENLINEAGE_CONTEXT", malformed);
    assertThat(load("--pipeline.lineage-parent=" + malformed)).isEqualTo(LaunchOrigin.NONE);

    variables.put("OPENLINEAGE_PARENT_ID", "prod/sales/" + ROOT_ID);
    assertThat(load().parent()).hasValue(ROOT);
  }

  @Test
  void whatIsPassedOnReadsBackInBothForms() {
    ParentRun ours = new ParentRun("s3://lake", "orders", ID, Optional.of(ROOT));
    LineageParents.passOn(ours, variables);
    assertThat(LineageParents.from(variables)).hasValue(ours);

    variables.remove("OPENLINEAGE_CONTEXT");
    assertThat(LineageParents.from(variables)).hasValue(ours);
  }

  private LaunchOrigin load(String... args) {
    return ContextLoader.load(JobArguments.parse(args, variables)).origin();
  }
}
