package dev.penstock.spark.internal.files;

import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.spi.sink.SinkException;
import dev.penstock.spark.internal.sink.hadoop.HadoopFolders;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;

/** The folders in a stream's output, each of which holds the rows of one step. */
public final class StepFolders {
  /** The column that plain readers get from the names of the folders. */
  public static final String COLUMN = "penstock_step";

  private static final Pattern NAME = Pattern.compile(COLUMN + "=\\d{1,18}");

  private StepFolders() {}

  /** The name of a step's folder. */
  public static String name(long step) {
    return COLUMN + "=" + step;
  }

  /** The steps whose rows readers see in an output. */
  public static NavigableSet<Long> shown(RenamingDisk output) throws IOException {
    if (!output.files().exists(output.root())) {
      throw new SinkException(
          FailureClass.CONFIG_OR_BUG, "the folder is missing. Mount it, or restore it");
    }
    return output.names(output.root()).stream()
        .filter(NAME.asMatchPredicate())
        .map(name -> Long.valueOf(name.substring(COLUMN.length() + 1)))
        .collect(Collectors.toCollection(TreeSet::new));
  }

  /**
   * The committed files that belong to no step's folder, by their paths in the output. They are
   * those of Flink's {@code FileSink}, which hides a file until it is committed.
   */
  public static List<String> otherFiles(RenamingDisk output) throws IOException {
    return filesIn(output, output.root(), "");
  }

  private static List<String> filesIn(RenamingDisk output, Path folder, String prefix)
      throws IOException {
    List<String> found = new ArrayList<>();
    for (FileStatus entry :
        output.entries(
            folder, name -> !HadoopFolders.isHidden(name) && !NAME.matcher(name).matches())) {
      String path = prefix + entry.getPath().getName();
      found.addAll(entry.isFile() ? List.of(path) : filesIn(output, entry.getPath(), path + "/"));
    }
    return found;
  }
}
