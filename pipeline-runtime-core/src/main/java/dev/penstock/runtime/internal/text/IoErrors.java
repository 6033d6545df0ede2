package dev.penstock.runtime.internal.text;

import static java.util.Objects.requireNonNullElse;

import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.PipelineException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;

/** Puts I/O failures into words; the JDK's own messages are often just a path. */
public final class IoErrors {
  private IoErrors() {}

  public static String describe(IOException e) {
    if (e instanceof NoSuchFileException missing) {
      return missing.getFile() + " does not exist";
    }
    // A 404 from a URL is such an exception, with only the URL as its message.
    if (e instanceof FileNotFoundException
        && String.valueOf(e.getMessage()).matches("\\w+://\\S+")) {
      return e.getMessage() + " was not found";
    }
    if (e instanceof AccessDeniedException denied) {
      return "permission to use " + denied.getFile() + " is denied";
    }
    if (e instanceof FileAlreadyExistsException taken) {
      return taken.getFile() + " already exists";
    }
    if (e instanceof NotDirectoryException file) {
      return file.getFile() + " is not a folder";
    }
    if (e instanceof CharacterCodingException) {
      return "a file is not in the expected encoding";
    }
    return isDiskFull(e)
        ? "the disk is full (" + e.getMessage() + ")"
        : requireNonNullElse(e.getMessage(), e.getClass().getSimpleName());
  }

  /** The error for a path that this system cannot spell, often for want of a UTF-8 locale. */
  public static PipelineException badPath(InvalidPathException e) {
    return PipelineException.invalid(
        "Cannot use the path '%s': %s. For letters outside ASCII, set LANG=C.UTF-8."
            .formatted(SafeText.line(SafeText.shorten(e.getInput(), 200)), e.getReason()));
  }

  /** The error for a temporary folder that is full or unusable. A retry may help. */
  public static PipelineException badTemporaryFolder(String cannot, String folder, IOException e) {
    return new PipelineException(
        ExitCode.RETRYABLE,
        "%s in the temporary folder %s, as %s. Mend that, or name another folder with JAVA_TOOL_OPTIONS=-Djava.io.tmpdir=FOLDER."
            .formatted(cannot, folder, describe(e)));
  }

  /** Goes by the message, since no type says so. A translated message is not recognised. */
  public static boolean isDiskFull(IOException e) {
    String message = String.valueOf(e.getMessage());
    return message.contains("No space left on device")
        || message.contains("Disk quota exceeded")
        || message.contains("not enough space on the disk");
  }
}
