package dev.penstock.spark.internal.sink.iceberg;

import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;

/** The local disk, without checksums or changes of permission. */
public final class PlainDisk extends RawLocalFileSystem {
  @Override
  public String getScheme() {
    return "file";
  }

  @Override
  public void setPermission(Path path, FsPermission permission) {
    // Without Hadoop's native library this would run chmod, in a process for each file.
  }
}
