package dev.penstock.server.internal.web;

import io.javalin.http.Context;
import io.javalin.http.HandlerType;
import java.io.IOException;
import java.util.function.BiConsumer;

/**
 * One method on one path.
 *
 * @param onRefusal answers whatever went wrong
 */
public record Route(
    HandlerType method,
    String path,
    Entry entry,
    Door door,
    BiConsumer<Context, Refusal> onRefusal) {

  /** What a request must bring. */
  public enum Entry {
    NOTHING,
    /** A bearer token. */
    TOKEN,
    /** The same, and it is never held up by other requests. */
    HEARTBEAT,
    /** The cookie of a browser that has signed in. */
    SESSION
  }

  /** Serves a caller who is known. */
  public interface Action {
    void serve(Visit visit) throws IOException;
  }

  /** Serves anyone. */
  public interface Door {
    void serve(Context http, Reception reception) throws IOException;
  }

  public static Route open(HandlerType method, String path, Door door) {
    return new Route(method, path, Entry.NOTHING, door, Refusal::answer);
  }

  public static Route api(HandlerType method, String path, Action action) {
    return guarded(method, path, Entry.TOKEN, action);
  }

  public static Route heartbeat(String path, Action action) {
    return guarded(HandlerType.POST, path, Entry.HEARTBEAT, action);
  }

  public static Route page(HandlerType method, String path, Action action) {
    return guarded(method, path, Entry.SESSION, action);
  }

  /** The same, with something else than problem+json for what goes wrong. */
  public Route onRefusal(BiConsumer<Context, Refusal> answer) {
    return new Route(method, path, entry, door, answer);
  }

  @Override
  public String toString() {
    return method.name() + " " + path;
  }

  private static Route guarded(HandlerType method, String path, Entry entry, Action action) {
    return new Route(
        method,
        path,
        entry,
        (http, reception) -> reception.admit(http, entry, action),
        Refusal::answer);
  }
}
