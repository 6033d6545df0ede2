package dev.penstock.cli.internal.project;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.penstock.cli.internal.project.yaml.DefinitionDraft;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.spec.DefinitionLoader;
import dev.penstock.runtime.internal.spec.LoadedDefinition;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.internal.text.IoErrors;
import dev.penstock.runtime.internal.text.TextFile;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFileAttributes;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** A definition file. It is replaced atomically, in its own encoding, by text that loads. */
final class DefinitionFile {
  private static final List<String> USUAL_PLACES =
      List.of(
          DefinitionLoader.DEFAULT_RESOURCE,
          "src/main/resources/" + DefinitionLoader.DEFAULT_RESOURCE);

  private final Path path;
  private final byte[] saved;
  private final Charset charset;
  private final String byteOrderMark;
  private final DefinitionDraft draft;

  private DefinitionFile(Path path, byte[] saved) {
    this.path = path;
    this.saved = saved;
    // These bytes start a UTF-16 byte order mark, and never start UTF-8 text.
    charset =
        switch (saved.length == 0 ? 0 : saved[0] & 0xff) {
          case 0xfe -> StandardCharsets.UTF_16BE;
          case 0xff -> StandardCharsets.UTF_16LE;
          default -> UTF_8;
        };
    String text = new String(saved, charset);
    byteOrderMark = text.startsWith("\uFEFF") ? "\uFEFF" : "";
    draft = new DefinitionDraft(path.toString(), text.substring(byteOrderMark.length()));
  }

  /** Opens a file, or the definition of the project in a folder. */
  static DefinitionFile open(Path named) {
    Path path =
        Files.isDirectory(named)
            ? in(named).orElse(named.resolve(DefinitionLoader.DEFAULT_RESOURCE))
            : named;
    try {
      if (Files.exists(path) && !Files.isRegularFile(path)) {
        throw new IOException("it is not a regular file");
      }
      // This read refuses a file that is too large, or is not text.
      String unused = TextFile.read(path);
      return new DefinitionFile(path, Files.readAllBytes(path));
    } catch (IOException e) {
      throw PipelineException.invalid("Cannot load " + path + ": " + IoErrors.describe(e) + ".");
    }
  }

  /** Opens the definition of the nearest project in or above a folder. */
  static DefinitionFile above(Path start) {
    for (Path folder = start.toAbsolutePath(); folder != null; folder = folder.getParent()) {
      Optional<Path> found = in(folder);
      if (found.isPresent()) {
        return open(start.resolve(start.toAbsolutePath().relativize(found.get())));
      }
    }
    throw PipelineException.invalid(
        "Cannot find a definition: there is no pipeline.yaml in or above %s. Name the file, or make a project with 'pipeline init'."
            .formatted(start.toAbsolutePath()));
  }

  private static Optional<Path> in(Path folder) {
    return USUAL_PLACES.stream().map(folder::resolve).filter(Files::isRegularFile).findFirst();
  }

  Path path() {
    return path;
  }

  /** Converts a path from the working folder into one from the definition's folder. */
  String reference(Path file) {
    Path folder = path.toAbsolutePath().normalize().resolveSibling("");
    Path whole = file.toAbsolutePath().normalize();
    if (file.isAbsolute() && !whole.startsWith(folder)) {
      return whole.toString();
    }
    String relative = folder.relativize(whole).toString();
    return relative.isEmpty() ? "." : relative;
  }

  /** Applies {@link #reference(Path)} to a relative path, and keeps any other location as it is. */
  String location(String typed) {
    boolean kept = typed.isBlank() || typed.matches("(?s)([/~]|\\$\\{|[A-Za-z][\\w+.-]+:).*");
    return kept ? typed : reference(Path.of(typed));
  }

  DefinitionDraft draft() {
    return draft;
  }

  /**
   * Saves the draft, if it differs.
   *
   * @param action what is being done, such as "add the input x to pipeline.yaml"
   * @throws PipelineException if it would not load; the file is then as it was
   */
  PipelineSpec replaceWith(DefinitionDraft next, String action) throws IOException {
    if (next.text().equals(draft.text())) {
      return DefinitionLoader.fromFile(path).spec();
    }
    byte[] bytes = (byteOrderMark + next.text()).getBytes(charset);
    PipelineSpec spec = load(bytes, action);
    Path target = path.toRealPath();
    if (!Files.isWritable(target)) {
      throw new IOException("it is read-only");
    }
    Path copy = writeBeside(target, bytes);
    try {
      copyAccess(target, copy);
      if (!Arrays.equals(saved, Files.readAllBytes(target))) {
        throw new IOException("something else has just changed it");
      }
      Files.move(copy, target, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(copy);
    }
    return spec;
  }

  /** Loads the new text from a copy beside the file, where its contracts are looked for. */
  private PipelineSpec load(byte[] bytes, String action) throws IOException {
    Path copy = writeBeside(path, bytes);
    try {
      PipelineSpec spec = DefinitionLoader.fromFile(copy).spec();
      if (spec.isStream()) {
        // A contract that suits a batch job may have rules for which a stream is refused.
        List<String> unused = LoadedDefinition.streamWarnings(spec);
      }
      return spec;
    } catch (PipelineException e) {
      // If the saved file already has mistakes, this reports them with their real line numbers.
      PipelineSpec unused = DefinitionLoader.fromFile(path).spec();
      String message = String.valueOf(e.getMessage());
      String causes =
          message.contains("\n")
              ? message
                  .lines()
                  .skip(1)
                  .map(line -> line.strip().replaceFirst("^line \\d+: ", ""))
                  .collect(joining("; "))
              : message.replace(copy.toString(), "the result");
      throw PipelineException.invalid(
          "Cannot " + action + ": " + causes + ". Nothing was changed.");
    } finally {
      Files.deleteIfExists(copy);
    }
  }

  private static Path writeBeside(Path file, byte[] bytes) throws IOException {
    Path copy =
        Files.createTempFile(file.toAbsolutePath().resolveSibling(""), ".pipeline-", ".tmp");
    try {
      return Files.write(copy, bytes, StandardOpenOption.WRITE, StandardOpenOption.SYNC);
    } catch (IOException e) {
      Files.deleteIfExists(copy);
      throw e;
    }
  }

  private static void copyAccess(Path from, Path to) throws IOException {
    PosixFileAttributeView view = Files.getFileAttributeView(to, PosixFileAttributeView.class);
    if (view == null) {
      return;
    }
    PosixFileAttributes wanted = Files.readAttributes(from, PosixFileAttributes.class);
    view.setPermissions(wanted.permissions());
    try {
      view.setGroup(wanted.group());
      view.setOwner(wanted.owner());
    } catch (FileSystemException e) {
      // Only root may change the owner. As with any editor, the file goes to whoever saved it.
    }
  }
}
