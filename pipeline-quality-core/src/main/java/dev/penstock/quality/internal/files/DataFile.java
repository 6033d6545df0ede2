package dev.penstock.quality.internal.files;

import static java.util.Objects.requireNonNull;

import dev.penstock.quality.internal.rows.HeaderIndex;
import dev.penstock.quality.internal.rows.UnreadableDataException;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.text.IoErrors;
import dev.penstock.runtime.internal.text.SafeText;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A file that holds rows.
 *
 * @param name for messages
 */
public record DataFile(Path path, String name, FileFormat format) {
  /** How rows are written. Text may be gzipped. */
  public enum FileFormat {
    CSV("csv", "tsv"),
    JSONL("jsonl", "ndjson", "json"),
    PARQUET("parquet", "pq");

    private final String words;

    FileFormat(String... words) {
      this.words = String.join("|", words);
    }

    /**
     * Reads the name of a format as a user writes it.
     *
     * @throws PipelineException if there is none
     */
    public static FileFormat parse(String name) {
      return named(name)
          .orElseThrow(
              () ->
                  PipelineException.invalid(
                      "Cannot read the format " + SafeText.quote(name) + ". Use " + FORMATS + "."));
    }

    private static Optional<FileFormat> named(String word) {
      return Stream.of(values())
          .filter(format -> word.toLowerCase(Locale.ROOT).matches(format.words))
          .findFirst();
    }
  }

  private static final Pattern KEY_VALUE = Pattern.compile("(?<![^/])([^/=]+)=([^/]*)/");
  private static final Pattern ESCAPE = Pattern.compile("%([0-7]\\p{XDigit})");
  private static final String FORMATS = "csv, jsonl or parquet";

  private static final Set<String> OTHER_FORMATS =
      Set.of("orc", "avro", "xls", "xlsx", "xml", "html");

  /** The values in the file's {@code key=value} folders, as Hive writes them, by folded key. */
  public Map<String, Optional<String>> givenByPath() {
    return givenByPath(name);
  }

  /** As {@link #givenByPath()}, for a file of that name below a folder. */
  public static Map<String, Optional<String>> givenByPath(String name) {
    Map<String, Optional<String>> values = new HashMap<>();
    for (Matcher folder = KEY_VALUE.matcher(name); folder.find(); ) {
      String value = ESCAPE.matcher(folder.group(2)).replaceAll(DataFile::unescape);
      values.put(
          HeaderIndex.fold(folder.group(1)),
          Optional.of(value).filter(it -> !it.equals("__HIVE_DEFAULT_PARTITION__")));
    }
    return values;
  }

  /** Lists the data files below a folder, or just the file if the path is one. */
  public static List<DataFile> at(Path path, Optional<FileFormat> format)
      throws UnreadableDataException {
    if (!Files.isDirectory(path)) {
      return List.of(of(path, String.valueOf(path.getFileName()), format));
    }
    try (Stream<Path> paths = Files.walk(path, FileVisitOption.FOLLOW_LINKS)) {
      return among(path, paths.filter(file -> !Files.isDirectory(file)).sorted().toList(), format);
    } catch (IOException e) {
      throw new UnreadableDataException(IoErrors.describe(e));
    } catch (UncheckedIOException e) {
      throw new UnreadableDataException(IoErrors.describe(requireNonNull(e.getCause())));
    }
  }

  /** Keeps the data files, and drops markers, checksums and work folders. Fails if none is left. */
  public static List<DataFile> among(Path folder, List<Path> paths, Optional<FileFormat> format)
      throws UnreadableDataException {
    List<DataFile> files = new ArrayList<>();
    for (Path path : paths) {
      Path below = folder.toAbsolutePath().relativize(path.toAbsolutePath());
      if (!isHidden(below)) {
        files.add(of(path, below.toString().replace(File.separatorChar, '/'), format));
      }
    }
    if (files.isEmpty()) {
      throw new UnreadableDataException(
          "the folder has no data file (names that start with _ or . are skipped); for no rows, write an empty file");
    }
    return files;
  }

  private static DataFile of(Path path, String name, Optional<FileFormat> declared)
      throws UnreadableDataException {
    String bare = name.toLowerCase(Locale.ROOT).replaceFirst("\\.gz(ip)?$", "");
    int dot = bare.lastIndexOf('.');
    String extension = dot > bare.lastIndexOf('/') ? bare.substring(dot + 1) : "";
    Optional<FileFormat> named = FileFormat.named(extension);
    if (OTHER_FORMATS.contains(extension)) {
      throw new UnreadableDataException(name + " is not " + FORMATS + "; save it as one of those");
    }
    if (declared.isPresent() && named.isPresent() && !declared.equals(named)) {
      throw new UnreadableDataException(
          name + " is not named as " + declared.get() + ", which is the declared format");
    }
    if (declared.isEmpty() && named.isEmpty()) {
      throw new UnreadableDataException(
          "the name of %s does not tell its format; end it in, or declare the format as, %s"
              .formatted(name, FORMATS));
    }
    return new DataFile(path, name, declared.orElseGet(named::get));
  }

  private static String unescape(MatchResult code) {
    return Matcher.quoteReplacement(Character.toString(Integer.parseInt(code.group(1), 16)));
  }

  private static boolean isHidden(Path below) {
    for (int i = 0; i < below.getNameCount(); i++) {
      String part = below.getName(i).toString();
      // A folder such as _region=eu is a partition, and its rows reach readers.
      boolean partition = i < below.getNameCount() - 1 && part.contains("=");
      if (!partition && (part.startsWith("_") || part.startsWith("."))) {
        return true;
      }
    }
    return false;
  }
}
