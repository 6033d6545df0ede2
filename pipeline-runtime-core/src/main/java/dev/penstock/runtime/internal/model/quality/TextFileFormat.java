package dev.penstock.runtime.internal.model.quality;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * How the text files of a version are read: what its output declared, and what the gate found.
 *
 * @param layout that of most of its CSV files; empty if the gate read none
 * @param otherLayouts the files that differ from it, by their names below the version's folder
 */
public record TextFileFormat(
    Optional<String> format,
    Optional<String> encoding,
    List<String> nullValues,
    Optional<CsvLayout> layout,
    Map<String, CsvLayout> otherLayouts) {
  public static final TextFileFormat NONE =
      new TextFileFormat(Optional.empty(), Optional.empty(), List.of(), Optional.empty(), Map.of());

  /** Files that share the commonest layout are not listed, so the record rarely grows with them. */
  public static TextFileFormat of(
      Optional<String> format,
      Optional<String> encoding,
      List<String> nullValues,
      Map<String, CsvLayout> byFile) {
    Map<CsvLayout, List<String>> files = new LinkedHashMap<>();
    byFile.forEach(
        (file, layout) -> files.computeIfAbsent(layout, unused -> new ArrayList<>()).add(file));
    Optional<Map.Entry<CsvLayout, List<String>>> commonest =
        files.entrySet().stream().max(Comparator.comparingInt(entry -> entry.getValue().size()));
    Map<String, CsvLayout> others = new LinkedHashMap<>(byFile);
    commonest.ifPresent(entry -> entry.getValue().forEach(others::remove));
    return new TextFileFormat(
        format, encoding, nullValues, commonest.map(Map.Entry::getKey), others);
  }

  public Optional<CsvLayout> layoutOf(String file) {
    return Optional.ofNullable(otherLayouts.get(file)).or(this::layout);
  }
}
