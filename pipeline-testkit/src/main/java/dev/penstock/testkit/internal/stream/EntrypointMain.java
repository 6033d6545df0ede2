package dev.penstock.testkit.internal.stream;

import dev.penstock.runtime.internal.concurrent.DaemonThreads;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Objects;

/** Runs a job's main class in a JVM that ends with the tests' JVM, even if that is killed. */
final class EntrypointMain {
  private EntrypointMain() {}

  /** The first argument names the class, which gets the others. */
  public static void main(String[] args) throws Throwable {
    DaemonThreads.start("test-parent", EntrypointMain::haltWithParent);
    try {
      Method main = Class.forName(args[0]).getMethod("main", String[].class);
      main.setAccessible(true);
      main.invoke(null, (Object) Arrays.copyOfRange(args, 1, args.length));
    } catch (InvocationTargetException e) {
      throw Objects.requireNonNullElse(e.getCause(), e);
    }
  }

  private static void haltWithParent() {
    try {
      System.in.transferTo(OutputStream.nullOutputStream());
    } catch (IOException e) {
      // The parent is gone in this case too.
    }
    Runtime.getRuntime().halt(1);
  }
}
