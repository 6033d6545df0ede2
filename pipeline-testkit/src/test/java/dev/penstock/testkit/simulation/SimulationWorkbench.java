package dev.penstock.testkit.simulation;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.penstock.runtime.definition.Definition;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** What one thread plays its histories on. It is costly to make, and so is used for many. */
final class SimulationWorkbench implements AutoCloseable {
  private static final String CONTRACT =
      """
      apiVersion: v3.1.0
      kind: DataContract
      id: orders
      version: 1.0.0
      status: active
      schema:
        - name: orders
          properties:
            - {name: id, logicalType: integer, primaryKey: true}
      """;

  final Path folder;
  final SimulationSchema warehouse = new SimulationSchema();

  /** The store in use is at one of these, and a restore or a drill goes to the other. */
  final List<StoreSite> sites;

  private final Path root;
  private final Map<String, Definition> definitions = new HashMap<>();
  private int histories;

  SimulationWorkbench(boolean onPostgres) throws IOException, SQLException {
    // The library flushes every file and commit, which costs nothing in memory.
    Path memory = Path.of("/dev/shm");
    root =
        Files.isWritable(memory)
            ? Files.createTempDirectory(memory, "simulation")
            : Files.createTempDirectory("simulation");
    folder = root.resolve("history");
    sites =
        onPostgres
            ? List.of(new StoreSite.Postgres(), new StoreSite.Postgres())
            : List.of(
                new StoreSite.Sqlite(root.resolve("a")), new StoreSite.Sqlite(root.resolve("b")));
    Files.writeString(root.resolve("orders.odcs.yaml"), CONTRACT);
    warehouse.execute(
        "CREATE TABLE orders (id int, day date, value varchar(9), version int DEFAULT 0, note varchar(9) DEFAULT 'none')");
  }

  static void deleteTree(Path tree) throws IOException {
    if (Files.isDirectory(tree, LinkOption.NOFOLLOW_LINKS)) {
      var unused = tree.toFile().setWritable(true);
      for (Path child : children(tree)) {
        deleteTree(child);
      }
    }
    Files.deleteIfExists(tree);
  }

  /** In order; none if there is no such folder. */
  static List<Path> children(Path folder) {
    return Stream.of(requireNonNullElse(folder.toFile().list(), new String[0]))
        .sorted()
        .map(folder::resolve)
        .toList();
  }

  /** Removes all that the history before has left. */
  void clear(OutputKind next) throws IOException, SQLException {
    deleteTree(folder);
    Files.createDirectories(folder);
    // The rows of dropped tables slow the catalog down sooner than autovacuum comes round.
    if (++histories % 200 == 0) {
      warehouse.execute("VACUUM");
    }
    sites.get(0).clear();
    if (next.isTable()) {
      warehouse.execute(
          warehouse.tables().stream()
              .map(
                  table ->
                      (ObservedOutputs.isStaging(table) ? "DROP TABLE " : "DELETE FROM ") + table)
              .collect(joining("; ")));
    }
  }

  Definition definition(String yaml) throws IOException {
    if (!definitions.containsKey(yaml)) {
      definitions.put(
          yaml, Definition.load(Files.writeString(root.resolve("pipeline.yaml"), yaml)));
    }
    return definitions.get(yaml);
  }

  @Override
  public void close() throws IOException, SQLException {
    for (StoreSite site : sites) {
      site.close();
    }
    warehouse.close();
    deleteTree(root);
  }
}
