package dev.penstock.spark.internal.sink.hadoop;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileAlreadyExistsException;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;

/** A file system that shows a file as soon as it is created, and never renames over another. */
final class EagerDisk extends RawLocalFileSystem {
  /** The names of the files that a reader could have found empty. */
  final List<String> shownEmpty = new ArrayList<>();

  @Override
  public FSDataOutputStream create(Path file, boolean overwrite) throws IOException {
    shownEmpty.add(file.getName());
    return super.create(file, overwrite);
  }

  @Override
  public boolean rename(Path from, Path to) throws IOException {
    if (exists(to)) {
      throw new FileAlreadyExistsException(to.toString());
    }
    return super.rename(from, to);
  }
}
