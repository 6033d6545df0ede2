package dev.penstock.testkit.simulation;

import static java.util.stream.Collectors.toSet;

import dev.penstock.testkit.simulation.ModelStore.Slot;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** The real folders or table of a history, as seen without the library. */
final class ObservedOutputs {
  private static final String ROWS =
      """
      SELECT concat_ws(' ', coalesce(day - DATE '2026-06-30', 0), id, value, version, note) FROM orders
      """;

  private final OutputKind kind;
  private final SimulationSchema warehouse;
  private final Path disk;
  private final Path unplugged;

  ObservedOutputs(OutputKind kind, SimulationWorkbench bench) {
    this.kind = kind;
    warehouse = bench.warehouse;
    disk = bench.folder.resolve("lake");
    unplugged = bench.folder.resolve("unplugged");
  }

  static boolean isStaging(String table) {
    return table.matches("pipeline_(stage|sealed|deletions)_.*");
  }

  /** The files or rows that a reader finds, for each slot that has any. */
  Map<Slot, List<String>> view() throws IOException {
    Map<Slot, List<String>> view = new HashMap<>();
    if (kind.isTable()) {
      for (String row : warehouse.list(ROWS).stream().sorted().toList()) {
        String[] parts = row.split(" ", 2);
        view.computeIfAbsent(new Slot(0, Integer.parseInt(parts[0])), slot -> new ArrayList<>())
            .add(parts[1]);
      }
      return view;
    }
    for (int stage = 0; stage < OutputKind.ASSETS.size(); stage++) {
      Path current = disk.resolve(OutputKind.ASSETS.get(stage)).resolve("current");
      for (Path folder :
          kind.isPartitioned() ? SimulationWorkbench.children(current) : List.of(current)) {
        Slot slot = new Slot(stage, kind.isPartitioned() ? day(folder) : 0);
        for (Path file : SimulationWorkbench.children(folder)) {
          view.computeIfAbsent(slot, absent -> new ArrayList<>())
              .add(file.getFileName() + " " + Files.readString(file));
        }
      }
    }
    return view;
  }

  /** Every file or staging table that a job has written and that is still there. */
  Set<String> inventory() throws IOException {
    return kind.isTable()
        ? warehouse.tables().stream().filter(ObservedOutputs::isStaging).collect(toSet())
        : dataFiles().stream().map(file -> disk.relativize(file).toString()).collect(toSet());
  }

  /** The stamps of the attempts that have files on disk. */
  Set<Integer> stamps() throws IOException {
    Set<Integer> stamps = new TreeSet<>();
    for (Path file : dataFiles()) {
      String content = Files.readString(file).toLowerCase(Locale.ROOT);
      stamps.add(Integer.parseInt(content.substring(content.lastIndexOf('v') + 1)));
    }
    return stamps;
  }

  /** Leaves a bare mount point. */
  void unmount() throws IOException {
    Files.move(Files.createDirectories(disk), unplugged);
    Files.createDirectory(disk);
  }

  /** Hides whatever was written to the mount point. */
  void mount() throws IOException {
    SimulationWorkbench.deleteTree(disk);
    Files.move(unplugged, disk);
  }

  void annotate(String note) {
    warehouse.execute("UPDATE orders SET note = '" + note + "'");
  }

  /** Changes a sealed folder or table, if it is still there. */
  void tamper(String sealed) throws IOException {
    if (kind.isTable()) {
      if (warehouse.tables().stream()
          .filter(ObservedOutputs::isStaging)
          .anyMatch(sealed::contains)) {
        warehouse.execute("UPDATE " + sealed + " SET id = id + 100");
      }
      return;
    }
    Path file = Path.of(sealed, "b.txt");
    if (Files.exists(file) && file.toFile().setWritable(true)) {
      FileTime time = Files.getLastModifiedTime(file);
      Files.writeString(file, Files.readString(file).replace('v', 'V'));
      Files.setLastModifiedTime(file, time);
    }
  }

  private List<Path> dataFiles() throws IOException {
    if (!Files.exists(disk)) {
      return List.of();
    }
    try (Stream<Path> files = Files.walk(disk)) {
      return files.filter(file -> file.endsWith("a.txt")).toList();
    }
  }

  private static int day(Path partition) {
    LocalDate date = LocalDate.parse(partition.getFileName().toString().replace("day=", ""));
    return (int) ChronoUnit.DAYS.between(LaunchRequest.date(0), date);
  }
}
