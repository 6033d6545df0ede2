package dev.penstock.testkit.store.maintenance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.runtime.PipelineRuntime;
import dev.penstock.runtime.internal.text.UniqueIds;
import dev.penstock.runtime.store.AuditEntry;
import dev.penstock.runtime.store.ControlPlane;
import dev.penstock.runtime.store.Publication;
import dev.penstock.runtime.store.StoreExport;
import dev.penstock.testkit.StoreFixture;
import dev.penstock.testkit.internal.harness.StoreTestBase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Cases that show that an export is imported whole or not at all. */
public abstract class ExportCases extends StoreTestBase {
  @Test
  void anImportedStoreHasTheSameRecordsAndPublishesToTheSameFoldersEvenIfItWasOpenBefore()
      throws IOException {
    runtime.execute(
        request(orders(), 1).parameter("note", "naïve \"東京\"\n😀").build(), writes("before"));
    StoreFixture empty = closing(newStore("empty"));
    ControlPlane moved = closing(empty.connect());
    PipelineRuntime there = runtime(moved).build();

    StoreExport written = store.maintenance().exportTo(file());
    assertThat(closing(empty.connect()).maintenance().importFrom(file())).isEqualTo(written);

    assertThat(written.runs()).isEqualTo(1);
    assertThat(moved.runs().list(10)).isEqualTo(store.runs().list(10));
    assertThat(moved.audit().list(100))
        .containsAll(store.audit().list(100))
        .first()
        .extracting(AuditEntry::action)
        .isEqualTo("store.imported");
    assertThat(there.execute(another(orders(), 1), writes("after")).run().publication())
        .isEqualTo(Publication.PUBLISHED);
    assertThat(read(location(ASSET).resolve("current/" + day(1)))).contains("after");
    assertThat(Files.readString(location(ASSET).resolve("_penstock/markers/" + day(1))))
        .contains(written.storeId());
    assertThat(runtime.execute(another(orders(), 1), writes("old store")).summary())
        .contains("another store writes there");
  }

  @Test
  void aFileThatIsCutChangedNewerOrForeignImportsNothingAndOneSavedOnWindowsIsFine()
      throws IOException {
    run(orders(), 1, writes("x"));
    store.maintenance().exportTo(file());
    String whole = Files.readString(file());
    ControlPlane target = closing(closing(newStore("empty")).connect());
    Map<String, String> faults = new LinkedHashMap<>();
    faults.put("", "it is empty");
    faults.put("id,note\n1,a\n", "it is not a file that 'pipeline store export' wrote");
    faults.put("{\"runId\": \"r-1\"}\n", "it is not a file that 'pipeline store export' wrote");
    faults.put(whole.substring(0, whole.indexOf("{\"rows\"")), "it was cut short");
    faults.put(whole.substring(0, whole.length() / 2), "cut short");
    faults.put(whole.replace("SUCCEEDED", "FAILED"), "it was changed after the export");
    faults.put(whole.replaceFirst("(?m)^\\[1,.*\n", "$0$0"), "it was changed after the export");
    faults.put(
        whole.replace("\"run_key\"", "\"no such column\""), "it was changed after the export");
    faults.put(whole + whole, "follows the end of the export");
    faults.put(
        whole.replaceFirst("\"format\":\\d+", "\"format\":999"),
        "it has format 999, and this Penstock knows");
    faults.put(
        signed(whole.replace("\"run_key\"", "\"run key\"")),
        "it has the column 'pipeline_run.run key', which this store lacks");
    faults.put(
        signed(whole.replace("pipeline_gap", "pipeline_later")),
        "it has the table 'pipeline_later', which this store lacks");

    for (Map.Entry<String, String> fault : faults.entrySet()) {
      Files.writeString(file(), fault.getKey());
      assertThatThrownBy(() -> target.maintenance().importFrom(file()))
          .hasMessageStartingWith("Cannot import " + file())
          .hasMessageContaining(fault.getValue())
          .hasMessageEndingWith("Nothing was imported.");
      assertThat(target.runs().list(1)).isEmpty();
    }
    Files.writeString(file(), "\uFEFF" + whole.replace("\n", "\r\n"));
    target.maintenance().importFrom(file());

    assertThat(target.runs().list(10)).isEqualTo(store.runs().list(10));
    assertThat(target.audit().action("refused.import").list(100)).isNotEmpty();
    assertThatThrownBy(() -> target.maintenance().importFrom(file()))
        .hasMessageContaining("is not empty: pipeline_definition has rows");
  }

  @Test
  void anExportReplacesOnlyAnEarlierOne() throws IOException {
    store.maintenance().exportTo(file());
    run(orders(), 1, writes("x"));
    assertThat(store.maintenance().exportTo(file()).runs()).isEqualTo(1);
    ControlPlane other = closing(closing(newStore("other")).connect());
    assertThatThrownBy(() -> other.maintenance().exportTo(file()))
        .hasMessageContaining("it is the export of another store");
    Path notes = Files.writeString(folder.resolve("notes.txt"), "mine");

    assertThatThrownBy(() -> store.maintenance().exportTo(notes))
        .hasMessageContaining("it exists, and is no earlier export");
    assertThatThrownBy(() -> store.maintenance().exportTo(folder))
        .hasMessageContaining("it is a folder");
    assertThatThrownBy(() -> store.maintenance().exportTo(folder.resolve("no/such")))
        .hasMessageContaining("its folder does not exist");
    assertThat(notes).hasContent("mine");
    assertThat(folder).isDirectoryNotContaining("glob:**.part");
  }

  private Path file() {
    return folder.resolve("store.jsonl");
  }

  /** Alters an export as if a version of Penstock with other tables had written it. */
  private static String signed(String export) {
    String digest = UniqueIds.digest(export.substring(0, export.indexOf("{\"rows\"")));
    return export.replaceFirst("\"sha256\":\"\\w+\"}\n$", "\"sha256\":\"" + digest + "\"}\n");
  }
}
