package dev.penstock.testkit.kit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectClass;

import dev.penstock.testkit.PipelineKit;
import dev.penstock.testkit.PipelineTest;
import dev.penstock.testkit.TestJob;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;
import org.junit.platform.launcher.listeners.TestExecutionSummary;

class ExtensionTest {
  @Test
  void eachTestHasOneKitAndAnUnfiredFaultFailsIt() {
    TestExecutionSummary summary = execute(Sample.class);

    assertThat(summary.getTestsSucceededCount()).isEqualTo(2);
    assertThat(summary.getFailures())
        .singleElement()
        .satisfies(it -> assertThat(it.getException()).hasMessageContaining("fired 0 of 1"));
    assertThat(Sample.FOLDERS).hasSize(3).doesNotHaveDuplicates().noneMatch(Files::exists);
  }

  @Test
  void aKitIsNotSharedByAClass() {
    assertThat(execute(Shared.class).getFailures())
        .singleElement()
        .satisfies(
            it -> assertThat(it.getException()).hasMessageContaining("each test has its own"));
  }

  private static TestExecutionSummary execute(Class<?> tests) {
    SummaryGeneratingListener listener = new SummaryGeneratingListener();
    LauncherFactory.create()
        .execute(
            LauncherDiscoveryRequestBuilder.request().selectors(selectClass(tests)).build(),
            listener);
    return listener.getSummary();
  }

  @PipelineTest
  static class Sample {
    static final List<Path> FOLDERS = new ArrayList<>();

    private TestJob job;

    @BeforeEach
    void setUp(PipelineKit kit) {
      FOLDERS.add(kit.folder());
      job = Jobs.writing(kit, run -> 1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"2026-07-03", "2026-07-04"})
    void passes(String day, PipelineKit kit) {
      assertThat(job.on(day).run()).isPublished();
      assertThat(kit.store().runs().list(10)).hasSize(1);
    }

    @Test
    void scriptsInVain(PipelineKit kit) {
      kit.boundary("crm").fail();
      assertThat(job.run()).isPublished();
    }
  }

  @PipelineTest
  static class Shared {
    private static PipelineKit shared;

    @BeforeAll
    static void setUp(PipelineKit kit) {
      shared = kit;
    }

    @Test
    void isNeverRun() {
      assertThat(shared).isNull();
    }
  }
}
