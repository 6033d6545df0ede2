package dev.penstock.runtime.internal.failure;

import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.internal.text.IoErrors;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.ConnectException;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.nio.channels.UnresolvedAddressException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.AtomicMoveNotSupportedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.util.Optional;
import java.util.concurrent.CancellationException;

/** Classifies the JDK's own exceptions: those of the JVM, files and sockets. */
final class JdkClassifier implements BuiltInClassifier {
  @Override
  public Optional<FailureClass> classify(Throwable thrown, Circumstances circumstances) {
    if (CauseChain.isInterrupt(thrown) || thrown instanceof CancellationException) {
      return Optional.of(circumstances.unlessCommitting(FailureClass.CANCELLED));
    }
    if (thrown instanceof OutOfMemoryError) {
      return Optional.of(FailureClass.RESOURCE_EXHAUSTED);
    }
    if (neverConnected(thrown)) {
      return Optional.of(FailureClass.TRANSIENT);
    }
    return thrown instanceof IOException io ? ofFile(io) : Optional.empty();
  }

  @Override
  public boolean showsLostContact(Throwable thrown) {
    // A socket channel reports a reset as a plain IOException.
    return thrown instanceof SocketException
        || thrown instanceof InterruptedIOException
        || (thrown instanceof IOException && says(thrown, "Connection reset"));
  }

  static Optional<FailureClass> ofFile(IOException e) {
    if (IoErrors.isDiskFull(e) || says(e, "Too many open files")) {
      return Optional.of(FailureClass.RESOURCE_EXHAUSTED);
    }
    if (e instanceof AccessDeniedException
        || (e instanceof FileNotFoundException && says(e, "(Permission denied)"))) {
      return Optional.of(FailureClass.AUTH);
    }
    if (e instanceof NoSuchFileException
        || e instanceof FileNotFoundException
        || e instanceof NotDirectoryException
        || e instanceof AtomicMoveNotSupportedException
        || isFolder(e)
        || says(e, "Not a directory")
        || says(e, "Read-only file system")) {
      return Optional.of(FailureClass.CONFIG_OR_BUG);
    }
    if (e instanceof FileAlreadyExistsException) {
      return Optional.of(FailureClass.CONFLICT);
    }
    return e instanceof CharacterCodingException
        ? Optional.of(FailureClass.BAD_DATA)
        : Optional.empty();
  }

  static boolean isFolder(IOException e) {
    return says(e, "Is a directory");
  }

  private static boolean neverConnected(Throwable thrown) {
    return thrown instanceof ConnectException
        || thrown instanceof UnknownHostException
        || thrown instanceof UnresolvedAddressException
        || (thrown instanceof SocketTimeoutException && says(thrown, "Connect timed out"));
  }

  private static boolean says(Throwable thrown, String text) {
    return String.valueOf(thrown.getMessage()).contains(text);
  }
}
