package dev.penstock.boundary.internal.sink.directory;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.ClosedByInterruptException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;

/** Computes the SHA-256 of files, in the form that a manifest keeps. Not thread-safe. */
final class LocalFileDigests {
  private final byte[] buffer = new byte[128 * 1024];

  String of(Path file) throws IOException {
    return read(file, OutputStream.nullOutputStream());
  }

  /** Copies a file to a new one, and returns the digest of what it wrote. */
  String copy(Path source, Path target) throws IOException {
    try (OutputStream out = Files.newOutputStream(target, StandardOpenOption.CREATE_NEW)) {
      return read(source, out);
    }
  }

  private String read(Path file, OutputStream out) throws IOException {
    MessageDigest digest = sha256();
    try (InputStream in = Files.newInputStream(file, NOFOLLOW_LINKS)) {
      for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
        // These streams ignore interrupts, and a large file must not hold up a cancellation.
        if (Thread.currentThread().isInterrupted()) {
          throw new ClosedByInterruptException();
        }
        digest.update(buffer, 0, count);
        out.write(buffer, 0, count);
      }
    }
    return "sha256:" + HexFormat.of().formatHex(digest.digest());
  }

  private static MessageDigest sha256() {
    try {
      return MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("Every JVM has SHA-256", e);
    }
  }
}
