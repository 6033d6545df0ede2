package dev.penstock.testkit.format;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.runtime.internal.protocol.RuntimeStore;
import dev.penstock.runtime.store.ControlPlane;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Writes the dump of the current format. Its name keeps it out of builds that do not ask for it.
 */
class DumpWriter {
  private static final String REPLACE = "penstock.dump.replace";

  @Test
  void write(@TempDir Path folder) throws IOException {
    StoreDump dump = StoreDump.current();
    assertThat(Files.notExists(dump.folder()) || Boolean.getBoolean(REPLACE))
        .withFailMessage(
            "Cannot write %s: it exists. Add a script for a new format or, if this one was never released, pass -D%s=true.",
            dump.folder(), REPLACE)
        .isTrue();
    Path root = Files.createDirectory(folder.resolve("root")).toRealPath();
    PlainSql sqlite = PlainSql.newSqlite(folder, DumpedStory.NOON);
    try (ControlPlane store =
        new PlainSql(sqlite.url(), DumpedStory.LONG_AGO).open("night-shift")) {
      DumpedStory.begin(new StoryEnvironment(root, RuntimeStore.of(store)));
    }
    try (ControlPlane store = sqlite.open("night-shift");
        ControlPlane lead = sqlite.open("duty-lead")) {
      new DumpedStory(new StoryEnvironment(root, RuntimeStore.of(store)), lead).tell();
      sqlite.replace(root.toString(), StoreDump.ROOT);
      assertThat(sqlite.emptyTables()).as("tables that the story leaves empty").isEmpty();

      Files.createDirectories(dump.folder());
      dump.saveFiles(root);
      Files.writeString(dump.sqlite(), sqlite.dump());
      Files.deleteIfExists(dump.export());
      store.maintenance().exportTo(dump.export());
    }
    // Imported, so that all copies have the same ids and times, and one set of files fits them.
    PlainSql postgres = PlainSql.newPostgres(DumpedStory.NOON);
    try (ControlPlane store = postgres.open("night-shift")) {
      store.maintenance().importFrom(dump.export());
    }
    Files.writeString(dump.postgres(), postgres.dump());
  }
}
