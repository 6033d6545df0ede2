package dev.penstock.testkit.kit;

import static dev.penstock.testkit.kit.Jobs.CRM;
import static dev.penstock.testkit.kit.Jobs.assertFails;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.boundary.BoundaryFailure;
import dev.penstock.runtime.Job;
import dev.penstock.runtime.JobFailure;
import dev.penstock.runtime.Run;
import dev.penstock.testkit.MayHold;
import dev.penstock.testkit.PipelineKit;
import dev.penstock.testkit.PipelineTest;
import dev.penstock.testkit.TestJob;
import io.micrometer.core.instrument.Metrics;
import java.io.IOException;
import java.io.PrintStream;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.util.Base64;
import java.util.HexFormat;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

@PipelineTest
class LeakProofTest {
  private static final String CANARY = "c4n@ry 7781";
  private static final Logger LOG = LoggerFactory.getLogger("job");

  interface Use {
    void of(Run run, String canary) throws Exception;
  }

  private static TestJob withSecret(PipelineKit kit, Use use) {
    return kit.givenVariable("KEY", CANARY)
        .job(
            Jobs.definition().maxRejected(1).build(),
            Jobs.andWrite(run -> use.of(run, run.context().parameter("p"))))
        .on("2026-07-03")
        .parameter("p", "${env:KEY}");
  }

  private static Arguments leak(String place, Use use) {
    return Arguments.of(place, use);
  }

  static Stream<Arguments> leaks() {
    return Stream.of(
        leak("the log: info job: Using {} " + CANARY, (run, it) -> LOG.info("Using {}", it)),
        leak("the log", (run, it) -> LOG.atWarn().addKeyValue("key", it).log("Slow")),
        leak("the log", (run, it) -> LOG.error("No", new IOException(new IOException(it)))),
        leak("the log", (run, it) -> org.slf4j.helpers.NOPLogger.NOP_LOGGER.info(it)),
        leak("the log", (run, it) -> java.util.logging.Logger.getLogger("job").warning(it)),
        leak("the log", (run, it) -> CompletableFuture.runAsync(() -> LOG.info(it)).get()),
        leak(
            "standard output: ?key=c4n%40ry+7781",
            (run, it) -> System.out.println("?key=" + URLEncoder.encode(it, UTF_8))),
        leak(
            "standard error: Basic",
            (run, it) ->
                System.err.println(
                    "Basic " + Base64.getEncoder().encodeToString(("user:" + it).getBytes(UTF_8)))),
        leak("the store's pipeline_run", (run, it) -> run.progress(it, 1)),
        leak("the store's pipeline_effect", (run, it) -> CRM.in(run).effect(it, () -> {})),
        leak(
            "a lineage event",
            (run, it) -> CRM.in(run).dataset("crm", it.toUpperCase(Locale.ROOT)).read(() -> 1)),
        leak("the log", (run, it) -> LOG.info(HexFormat.of().formatHex(it.getBytes(UTF_8)))),
        leak("a meter", (run, it) -> Metrics.counter("calls", "key", it).increment()),
        leak("a dead letter", (run, it) -> run.records().reject("line 1", "odd", it)),
        leak("the output gold.orders", (run, it) -> Jobs.write(run, "b.csv", "key\n" + it)));
  }

  @ParameterizedTest
  @MethodSource("leaks")
  void aLeakIsNamed(String place, Use use, PipelineKit kit) {
    PrintStream out = System.out;

    assertFails(
        () -> withSecret(kit, use).proveNoLeak(CANARY),
        "It is not true that orders keeps the canary to itself: with no fault, it is",
        "\n  in " + place);
    assertThat(System.out).isSameAs(out);
  }

  @Test
  void aSecretThatIsOnlyUsedPassesThoughFailuresQuoteIt(PipelineKit kit) {
    AtomicInteger launches = new AtomicInteger();
    withSecret(
            kit,
            (run, key) -> {
              launches.incrementAndGet();
              CRM.in(run).write(key::length);
            })
        .proveNoLeak(CANARY);

    assertThat(launches).hasValue(4);
  }

  @Test
  void aLeakOnAFailurePathIsFound(PipelineKit kit) {
    Use use =
        (run, key) -> {
          try {
            CRM.in(run).read(key::length);
          } catch (BoundaryFailure e) {
            LOG.warn("No luck", e.original().orElseThrow());
          }
        };

    assertFails(
        () -> withSecret(kit, use).proveNoLeak(CANARY),
        "when call 1 (the call to crm at LeakProofTest.java:",
        "is refused, it is\n  in the log");
  }

  @Test
  void dataInAFailureReachesTheStoreAndTheSummary(PipelineKit kit) {
    Job job =
        run -> {
          String name = CRM.in(run).read(() -> CANARY);
          try {
            CRM.in(run).write(name::length);
          } catch (BoundaryFailure e) {
            throw new JobFailure(e.failureClass(), "Cannot bill " + name + ".");
          }
        };

    assertFails(
        () -> Jobs.doing(kit, job).proveNoLeak(CANARY),
        "when call 2",
        "in the run's summary",
        "in the store's pipeline_attempt");
  }

  @Test
  void dataMayBeAllowedInOutputsAndDeadLetters(PipelineKit kit) {
    TestJob job =
        withSecret(
            kit,
            (run, it) -> {
              Jobs.write(run, "b.txt", it);
              run.records().reject("line 1", "odd", it);
            });

    job.proveNoLeak(CANARY, MayHold.OUTPUTS, MayHold.DEAD_LETTERS);
    assertFails(() -> job.proveNoLeak(CANARY, MayHold.OUTPUTS), "in a dead letter");
    assertFails(() -> job.proveNoLeak(CANARY, MayHold.DEAD_LETTERS), "in the output");
  }

  @Test
  void aPlainParameterAndACommandsOutputLeak(PipelineKit kit) {
    assertFails(
        () -> Jobs.writing(kit, run -> 1).parameter("p", CANARY).proveNoLeak(CANARY),
        "in the store's pipeline_run");
    Path definition =
        kit.file(
            "job.yaml",
            "{pipeline: p, owner: o, runtime: command, command: [sh, -c, 'echo $KEY']}");
    TestJob command = kit.givenVariable("KEY", CANARY).command(definition.toString());
    assertFails(() -> command.proveNoLeak(CANARY), "in the command's output: " + CANARY);
  }

  @Test
  void aCanaryThatTheJobNeverGetsProvesNothing(PipelineKit kit) {
    TestJob job = Jobs.writing(kit.givenVariable("KEY", CANARY), run -> 1);

    assertFails(() -> job.proveNoLeak(CANARY), "Cannot prove", "the job was never given it");
    assertThatThrownBy(() -> job.proveNoLeak("17")).hasMessageContaining("at least 6 characters");
  }

  @Test
  void aFileThatHasNoRowsCanStillLeak(PipelineKit kit) {
    assertFails(
        () -> withSecret(kit, (run, it) -> kit.file("debug.csv", it)).proveNoLeak(CANARY),
        "in the file debug.csv: " + CANARY);
  }
}
