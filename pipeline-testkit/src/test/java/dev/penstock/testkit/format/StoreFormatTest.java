package dev.penstock.testkit.format;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.penstock.runtime.internal.protocol.Store;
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
  private static final Instant LATER = Story.NOON.plus(Duration.ofHours(1));

  enum Kind {
    SQLITE,
    POSTGRES
  }

  @TempDir Path folder;

  static Stream<Arguments> dumps() {
    return Dump.all().stream()
        .flatMap(dump -> Stream.of(Kind.values()).map(kind -> arguments(dump, kind)));
  }

  @ParameterizedTest
  @MethodSource("dumps")
  void aStoreIsReadAndCarriesOn(Dump dump, Kind kind) throws IOException {
    PlainSql database = loaded(dump, kind);
    assertThat(database.emptyTables()).isEmpty();
    if (kind == Kind.POSTGRES) {
      database.migrate();
    }

    readAndCarryOn(dump, database);
  }

  @ParameterizedTest
  @MethodSource("dumps")
  void anExportIsImportedAndCarriesOn(Dump dump, Kind kind) throws IOException {
    PlainSql database = empty(kind);
    try (ControlPlane store = database.open("night-shift")) {
      StoreExport imported = store.maintenance().importFrom(dump.export());
      assertThat(imported.environment()).contains("prod");
      assertThat(imported.exportedAt()).isEqualTo(Story.NOON);
    }

    readAndCarryOn(dump, database);
  }

  @ParameterizedTest
  @MethodSource("dumps")
  void anUpgradedStoreHasTheSchemaOfANewOne(Dump dump, Kind kind) throws IOException {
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

  private void readAndCarryOn(Dump dump, PlainSql database) throws IOException {
    Path root = Files.createDirectory(folder.resolve("root")).toRealPath();
    dump.restoreFiles(root);
    database.replace(Dump.ROOT, root.toString());
    try (ControlPlane store = database.open("day-shift")) {
      Stage stage = new Stage(root, Store.of(store));
      new Reading(stage).all();
      Sequel sequel = new Sequel(stage);
      if (dump.format() > 1) {
        sequel.aPrunedKeyIsStillDone();
      }
      sequel.all();
    }
  }

  private PlainSql loaded(Dump dump, Kind kind) throws IOException {
    PlainSql database = empty(kind);
    database.run(Files.readString(kind == Kind.SQLITE ? dump.sqlite() : dump.postgres()));
    return database;
  }

  private PlainSql empty(Kind kind) throws IOException {
    return kind == Kind.SQLITE ? PlainSql.newSqlite(folder, LATER) : PlainSql.newPostgres(LATER);
  }
}
