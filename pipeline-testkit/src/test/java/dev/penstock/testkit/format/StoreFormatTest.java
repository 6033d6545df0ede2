package dev.penstock.testkit.format;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.penstock.runtime.internal.protocol.RuntimeStore;
import dev.penstock.runtime.store.ControlPlane;
import dev.penstock.runtime.store.StoreExport;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Holds this version to the committed dump of each format. A missing dump fails it. */
class StoreFormatTest {
  /** Leases have run out, and no schedule has fired again. */
  private static final Instant LATER = DumpedStory.NOON.plus(Duration.ofHours(1));

  enum Kind {
    SQLITE,
    POSTGRES
  }

  @TempDir Path folder;

  static Stream<Arguments> dumps() {
    return StoreDump.all().stream()
        .flatMap(dump -> Stream.of(Kind.values()).map(kind -> arguments(dump, kind)));
  }

  @ParameterizedTest
  @MethodSource("dumps")
  void aStoreIsReadAndCarriesOn(StoreDump dump, Kind kind) throws IOException {
    PlainSql database = loaded(dump, kind);
    assertThat(database.emptyTables()).isEmpty();
    if (kind == Kind.POSTGRES) {
      database.migrate();
    }

    readAndCarryOn(dump, database);
  }

  @ParameterizedTest
  @MethodSource("dumps")
  void anExportIsImportedAndCarriesOn(StoreDump dump, Kind kind) throws IOException {
    PlainSql database = empty(kind);
    try (ControlPlane store = database.open("night-shift")) {
      StoreExport imported = store.maintenance().importFrom(dump.export());
      assertThat(imported.environment()).contains("prod");
      assertThat(imported.exportedAt()).isEqualTo(DumpedStory.NOON);
    }

    readAndCarryOn(dump, database);
  }

  @ParameterizedTest
  @MethodSource("dumps")
  void anUpgradedStoreHasTheSchemaOfANewOne(StoreDump dump, Kind kind) throws IOException {
    PlainSql upgraded = loaded(dump, kind);
    PlainSql fresh = empty(kind);

    upgraded.migrate();
    fresh.migrate();

    assertThat(fresh.schema())
        .as(
            "The scripts up to format %s have changed. Put the change in a new script",
            dump.format())
        .containsExactlyInAnyOrderElementsOf(upgraded.schema());
  }

  private void readAndCarryOn(StoreDump dump, PlainSql database) throws IOException {
    Path root = Files.createDirectory(folder.resolve("root")).toRealPath();
    dump.restoreFiles(root);
    database.replace(StoreDump.ROOT, root.toString());
    try (ControlPlane store = database.open("day-shift")) {
      StoryEnvironment stage = new StoryEnvironment(root, RuntimeStore.of(store));
      new StoryAssertions(stage).all();
      StoryContinuation sequel = new StoryContinuation(stage);
      if (dump.format() > 1) {
        new StoryAssertions(stage).alerts();
        new StoryAssertions(stage).holdsAndCost();
        new StoryAssertions(stage).streams();
        sequel.aPrunedKeyIsStillDone();
      }
      sequel.all();
    }
  }

  private PlainSql loaded(StoreDump dump, Kind kind) throws IOException {
    PlainSql database = empty(kind);
    database.run(Files.readString(kind == Kind.SQLITE ? dump.sqlite() : dump.postgres()));
    return database;
  }

  private PlainSql empty(Kind kind) throws IOException {
    return kind == Kind.SQLITE ? PlainSql.newSqlite(folder, LATER) : PlainSql.newPostgres(LATER);
  }
}
