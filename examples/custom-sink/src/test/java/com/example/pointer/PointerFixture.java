package com.example.pointer;

import dev.penstock.runtime.Partition;
import dev.penstock.runtime.Run;
import dev.penstock.runtime.RunOutput;
import dev.penstock.runtime.definition.Output;
import dev.penstock.runtime.store.ControlPlane;
import dev.penstock.runtime.store.Publication;
import dev.penstock.testkit.SinkFixture;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;

/** Stages rows as a job would, and reads them as a program that knows nothing of Penstock would. */
record PointerFixture(Path root) implements SinkFixture {
  @Override
  public Output output(String asset) {
    return Output.of(asset)
        .sink("pointer")
        .location(root.resolve(asset))
        .option("permissions", "rw-r-----");
  }

  @Override
  public Map<String, String> variables() {
    return Map.of();
  }

  @Override
  public void stage(Run run, String asset, List<String> rows) throws IOException {
    RunOutput output = run.output(asset);
    for (String row : rows) {
      Path folder =
          output.partitions().isEmpty()
              ? output.directory()
              : output.directory(new Partition("day", row.substring(0, 10)));
      Files.writeString(
          Files.createTempFile(folder, "part-", ".csv"), "day,id,note\n" + row + "\n");
    }
  }

  @Override
  public List<String> read(String asset) {
    List<String> rows = new ArrayList<>();
    try {
      for (String slot : DurableDisk.names(root.resolve(asset).resolve("current"))) {
        Path pointers = root.resolve(asset).resolve("current").resolve(slot);
        Properties pointer = new Properties();
        try (InputStream in =
            Files.newInputStream(pointers.resolve(Collections.max(DurableDisk.names(pointers))))) {
          pointer.load(in);
        }
        Path version =
            root.resolve(asset).resolve("versions").resolve(pointer.getProperty("version"));
        for (Path file : DurableDisk.files(version.resolve(slot))) {
          rows.add(Files.readAllLines(file).get(1));
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return rows;
  }

  @Override
  public int unpublished(String asset, ControlPlane store) {
    Set<String> versions = new HashSet<>();
    try {
      versions.addAll(DurableDisk.names(root.resolve(asset).resolve("staging")));
      versions.addAll(DurableDisk.names(root.resolve(asset).resolve("versions")));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    store.assets().history(asset, 1_000).stream()
        .filter(version -> version.publication() == Publication.PUBLISHED)
        .forEach(version -> versions.remove(version.version()));
    return versions.size();
  }

  @Override
  public void close() {}
}
