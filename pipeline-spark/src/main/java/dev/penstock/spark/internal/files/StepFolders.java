package dev.penstock.spark.internal.files;

import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.spi.sink.SinkException;
import java.io.IOException;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** The folders in a stream's output, each of which holds the rows of one step. */
public final class StepFolders {
  /** The column that plain readers get from the names of the folders. */
  public static final String COLUMN = "penstock_step";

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
        .filter(name -> name.matches(COLUMN + "=\\d{1,18}"))
        .map(name -> Long.valueOf(name.substring(COLUMN.length() + 1)))
        .collect(Collectors.toCollection(TreeSet::new));
  }
}
