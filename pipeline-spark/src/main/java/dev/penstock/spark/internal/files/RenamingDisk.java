package dev.penstock.spark.internal.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.ChecksumFileSystem;
import org.apache.hadoop.fs.CommonPathCapabilities;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** A folder on a Hadoop file system, in which a stream commits by renaming. */
public record RenamingDisk(FileSystem files, Path root) {
  private static final Pattern ATOMIC_RENAME = Pattern.compile("file|hdfs|viewfs|s?webhdfs|adl");

  /** Leaves out the checksum files of a local disk, which would make each rename two. */
  public static RenamingDisk at(String location, Configuration hadoop) throws IOException {
    Path root = new Path(SparkPaths.qualified(location));
    FileSystem files = root.getFileSystem(hadoop);
    return new RenamingDisk(
        files instanceof ChecksumFileSystem checked ? checked.getRawFileSystem() : files, root);
  }

  /** Whether a folder is renamed whole or not at all. Object stores copy file after file. */
  public boolean renamesAtomically() throws IOException {
    String scheme = root.toUri().getScheme();
    // Only Azure's accounts with a hierarchical namespace have access lists.
    return scheme.matches("abfss?")
        ? files.hasPathCapability(root, CommonPathCapabilities.FS_ACLS)
        : ATOMIC_RENAME.matcher(scheme).matches();
  }

  /** The names in a folder; none if there is no such folder. */
  public List<String> names(Path folder) throws IOException {
    if (isLocal()) {
      // Hadoop's listing of a local folder fails if another process removes an entry meanwhile.
      String[] names = local(folder).list();
      if (names == null && local(folder).exists()) {
        throw new IOException(folder + " cannot be listed");
      }
      return names == null ? List.of() : List.of(names);
    }
    try {
      return Stream.of(files.listStatus(folder))
          .map(FileStatus::getPath)
          .map(Path::getName)
          .toList();
    } catch (FileNotFoundException e) {
      return List.of();
    }
  }

  /** The entries of a folder that have the wanted names. Others may come and go meanwhile. */
  public List<FileStatus> entries(Path folder, Predicate<String> wanted) throws IOException {
    if (!isLocal()) {
      return List.of(files.listStatus(folder, path -> wanted.test(path.getName())));
    }
    List<FileStatus> entries = new ArrayList<>();
    for (String name : names(folder)) {
      if (wanted.test(name)) {
        entries.add(files.getFileStatus(new Path(folder, new Path(null, null, name))));
      }
    }
    return entries;
  }

  /** A file's text; empty if there is no such file. */
  public Optional<String> read(Path file) throws IOException {
    try (InputStream in = files.open(file)) {
      return Optional.of(new String(in.readAllBytes(), UTF_8));
    } catch (FileNotFoundException e) {
      return Optional.empty();
    }
  }

  /** Writes a file that no reader looks for yet, and makes its folder if that is missing. */
  public void write(Path file, String text) throws IOException {
    if (isLocal()) {
      // Hadoop would start a process to set the permissions.
      Files.createDirectories(local(file.getParent()).toPath());
      Files.writeString(local(file).toPath(), text);
      sync(file);
      return;
    }
    try (OutputStream out = files.create(file, true)) {
      out.write(text.getBytes(UTF_8));
    }
  }

  /** Renames to a name that is free, and returns false if the source is gone. */
  public boolean rename(Path from, Path to) throws IOException {
    try {
      if (isLocal()) {
        // Hadoop would copy if the rename failed.
        Files.move(local(from).toPath(), local(to).toPath(), StandardCopyOption.ATOMIC_MOVE);
        sync(to.getParent());
        return true;
      }
      boolean renamed = files.rename(from, to);
      if (!renamed && files.exists(from)) {
        throw new IOException(from + " could not be renamed to " + to);
      }
      return renamed;
    } catch (FileNotFoundException | NoSuchFileException e) {
      if (files.exists(from)) {
        throw e;
      }
      return false;
    }
  }

  public void delete(Path path) throws IOException {
    if (!files.delete(path, true) && files.exists(path)) {
      throw new IOException(path + " could not be deleted");
    }
  }

  /**
   * Makes a local folder and its files survive a loss of power. Other file systems need no call.
   */
  public void syncFolder(Path folder) throws IOException {
    if (isLocal()) {
      for (String name : names(folder)) {
        sync(new Path(folder, name));
      }
      sync(folder);
      sync(folder.getParent());
    }
  }

  private boolean isLocal() {
    return root.toUri().getScheme().equals("file");
  }

  private static void sync(Path path) throws IOException {
    try (FileChannel channel = FileChannel.open(local(path).toPath())) {
      channel.force(true);
    }
  }

  private static File local(Path path) {
    return new File(path.toUri().getPath());
  }
}
