package dev.penstock.testkit.format;

import dev.penstock.controlplane.internal.jdbc.db.StoreSchema;
import dev.penstock.runtime.internal.json.JsonCodec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The committed copies of one store, as the release that brought a format wrote them. */
record StoreDump(int format) {
  /** Stands for the folder that the store's definitions and files were in. */
  static final String ROOT = "/srv/penstock";

  /** A file, or a symbolic link with its target as the text. */
  record Entry(String path, boolean link, String text) {}

  static StoreDump current() {
    return new StoreDump(StoreSchema.CURRENT.scripts().size());
  }

  static List<StoreDump> all() {
    return IntStream.rangeClosed(1, current().format).mapToObj(StoreDump::new).toList();
  }

  Path folder() {
    return Path.of("src", "test", "dumps", "format-" + format);
  }

  Path sqlite() {
    return folder().resolve("sqlite.sql");
  }

  Path postgres() {
    return folder().resolve("postgres.sql");
  }

  Path export() {
    return folder().resolve("export.jsonl");
  }

  /** Keeps the definitions, the published folders with their markers, and the dead letters. */
  void saveFiles(Path root) throws IOException {
    StringBuilder lines = new StringBuilder();
    try (Stream<Path> all = Files.walk(root)) {
      for (Path path : all.sorted().toList()) {
        boolean link = Files.isSymbolicLink(path);
        if (link || Files.isRegularFile(path)) {
          String text = link ? Files.readSymbolicLink(path).toString() : Files.readString(path);
          Entry entry =
              new Entry(
                  root.relativize(path).toString(), link, text.replace(root.toString(), ROOT));
          lines.append(JsonCodec.write(entry)).append('\n');
        }
      }
    }
    Files.writeString(files(), lines);
  }

  void restoreFiles(Path root) throws IOException {
    for (String line : Files.readAllLines(files())) {
      Entry entry = JsonCodec.read(line, Entry.class);
      Path path = root.resolve(entry.path());
      String text = entry.text().replace(ROOT, root.toString());
      Files.createDirectories(path.getParent());
      if (entry.link()) {
        Files.createSymbolicLink(path, Path.of(text));
      } else {
        Files.writeString(path, text);
      }
    }
  }

  private Path files() {
    return folder().resolve("files.jsonl");
  }
}
