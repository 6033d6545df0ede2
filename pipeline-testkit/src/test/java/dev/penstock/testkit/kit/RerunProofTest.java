package dev.penstock.testkit.kit;

import static dev.penstock.testkit.kit.Jobs.CRM;
import static dev.penstock.testkit.kit.Jobs.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.testkit.PipelineKit;
import dev.penstock.testkit.PipelineTest;
import dev.penstock.testkit.TestJob;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

@PipelineTest
class RerunProofTest {
  @Test
  void rowOrderAndFileNamesDoNotCount(PipelineKit kit) {
    AtomicInteger runs = new AtomicInteger();
    TestJob job =
        Jobs.of(
            kit,
            run -> {
              String rows = runs.incrementAndGet() == 1 ? "id\n1\n2\n" : "id\n2\n1\n";
              Jobs.write(run, "part-" + UUID.randomUUID() + ".csv", rows);
              CRM.in(run).effect("mail", () -> Jobs.append(kit.folder().resolve("mail"), "sent"));
            });

    job.proveSafeToRerun();

    assertThat(runs).hasValue(3);
    assertThat(kit.store().runs().list(1)).isEmpty();
    assertThat(kit.folder()).isEmptyDirectory();
    assertThat(job.run()).isPublished();
  }

  @Test
  void aRandomValueIsFoundUnlessItsColumnIsIgnored(PipelineKit kit) {
    TestJob job = Jobs.of(kit, run -> Jobs.write(run, "a.csv", "id,batch\n1," + UUID.randomUUID()));

    assertFails(
        job::proveSafeToRerun,
        "It is not true that orders is safe to rerun: after a second run, the output gold.orders day=2026-07-03 changed:\n  missing {id=1, batch=");
    job.ignoringColumns("batch").proveSafeToRerun();
  }

  @Test
  void anAppendToAFileIsFound(PipelineKit kit) {
    TestJob job = Jobs.doing(kit, run -> Jobs.append(kit.folder().resolve("ledger"), "12"));

    assertFails(job::proveSafeToRerun, "the file ledger changed:\n  extra   {line=12}");
  }

  @Test
  void aConsumedSourceIsFound(PipelineKit kit) {
    Path source = kit.file("inbox", "1");

    assertFails(
        Jobs.doing(kit, run -> Files.delete(source))::proveSafeToRerun,
        "the second run did not succeed",
        "NoSuchFileException");
    assertThat(source).exists();
  }

  @Test
  void aRepeatedWriteIsFound(PipelineKit kit) {
    assertFails(
        Jobs.writing(kit, run -> CRM.in(run).write(() -> 1))::proveSafeToRerun,
        "the second run made the write to crm at RerunProofTest.java:");
  }

  @Test
  void aProofThatCouldNotFailSaysSo(PipelineKit kit) {
    assertFails(
        Jobs.writing(kit, run -> Integer.parseInt("x"))::proveSafeToRerun,
        "Cannot prove that orders is safe to rerun: it does not succeed even when left alone.");
    assertFails(
        Jobs.of(kit, run -> Jobs.write(run, "a.csv", "id\n"))::proveSafeToRerun, "it wrote no row");
    TestJob job = Jobs.writing(kit, run -> 1);
    job.run();
    assertFails(job::proveSafeToRerun, "the test has already run this request");
  }

  @Test
  void anEffectDoesNotExcuseAnAppendBesideIt(PipelineKit kit) {
    TestJob job =
        Jobs.doing(
            kit,
            run -> {
              Jobs.append(kit.folder().resolve("ledger"), "12");
              CRM.in(run).effect("mail", () -> Jobs.append(kit.folder().resolve("mail"), "sent"));
            });

    assertFails(
        job::proveSafeToRerun,
        "without its effects, the file ledger changed:\n  extra   {line=12}");
  }

  @Test
  void aDeliveryIsRepeatedByAReprocessAndNotByACrash(PipelineKit kit) {
    List<String> deliver =
        List.of("sh", "-c", "echo sent >>\"$0\"", kit.folder().resolve("mail").toString());
    TestJob job =
        kit.job(Jobs.definition().afterPublish(deliver, false).build(), run -> Jobs.write(run, 1))
            .on("2026-07-03");

    job.proveSafeToRerun();
    job.proveSurvivesCrashes();

    assertThat(job.run()).isPublished();
    assertThat(kit.folder().resolve("mail")).hasContent("sent");
  }
}
