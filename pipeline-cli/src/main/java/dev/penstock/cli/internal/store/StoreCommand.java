package dev.penstock.cli.internal.store;

import dev.penstock.cli.internal.session.BaseCommand;
import dev.penstock.runtime.internal.json.JsonObject;
import dev.penstock.runtime.internal.protocol.RuntimeStore;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.store.StoreExport;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.temporal.ChronoUnit;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "store", description = "Look after the store.")
public final class StoreCommand extends BaseCommand {
  @Command(name = "migrate", description = "Bring the store's format up to date.")
  void migrate() {
    String done = session().settings().migrateStore();
    print(new JsonObject().with("message", done), done);
  }

  @Command(name = "export", description = "Write the whole store to a file, as of one moment.")
  void export(
      @Parameters(
              paramLabel = "FILE",
              description = "A new file, an earlier export, or - for standard output.")
          Path named)
      throws IOException {
    Path standardOutput = Path.of("/dev/stdout");
    Path file = named.toString().equals("-") ? standardOutput : named;
    boolean toStandardOutput =
        Files.exists(file)
            && Files.exists(standardOutput)
            && Files.isSameFile(file, standardOutput);
    StoreExport written = store().maintenance().exportTo(file);
    String done = "Exported " + contents(written) + " to " + file + ".";
    if (toStandardOutput) {
      System.err.println(done);
    } else {
      print(view(written), done);
    }
  }

  @Command(name = "import", description = "Make an empty store the one that was exported.")
  void load(
      @Parameters(
              paramLabel = "FILE",
              description = "What 'store export' wrote, or - for standard input.")
          Path named) {
    Path file = named.toString().equals("-") ? Path.of("/dev/stdin") : named;
    RuntimeStore store = session().newOrExistingStore();
    StoreExport loaded = store.maintenance().importFrom(file);
    print(
        view(loaded),
        "Imported %s, as of %s.\nThis store takes the place of the exported one. Point every job here, and use that one no more."
            .formatted(contents(loaded), loaded.exportedAt().truncatedTo(ChronoUnit.SECONDS)));
  }

  private static String contents(StoreExport export) {
    return SafeText.count(export.runs(), "run")
        + " ("
        + SafeText.count(export.rows(), "row")
        + " in all)";
  }

  private static JsonObject view(StoreExport export) {
    return new JsonObject()
        .with("storeId", export.storeId())
        .with("environment", export.environment())
        .with("exportedAt", export.exportedAt())
        .with("runs", export.runs())
        .with("rows", export.rows())
        .with("sha256", export.sha256());
  }
}
