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
public record HttpRoute(
    HandlerType method,
    String path,
    RequiredCredential entry,
    RouteHandler door,
    BiConsumer<Context, HttpRefusal> onRefusal) {

  /** What a request must bring. */
  public enum RequiredCredential {
    NOTHING,
    /** A bearer token. */
    TOKEN,
    /** The same, and it is never held up by other requests. */
    HEARTBEAT,
    /** The cookie of a browser that has signed in. */
    SESSION
  }

  /** Serves a caller who is known. */
  public interface AuthenticatedHandler {
    void serve(AuthenticatedRequest visit) throws IOException;
  }

  /** Serves anyone. */
  public interface RouteHandler {
    void serve(Context http, RequestGateway reception) throws IOException;
  }

  public static HttpRoute open(HandlerType method, String path, RouteHandler door) {
    return new HttpRoute(method, path, RequiredCredential.NOTHING, door, HttpRefusal::answer);
  }

  public static HttpRoute api(HandlerType method, String path, AuthenticatedHandler action) {
    return guarded(method, path, RequiredCredential.TOKEN, action);
  }

  public static HttpRoute heartbeat(String path, AuthenticatedHandler action) {
    return guarded(HandlerType.POST, path, RequiredCredential.HEARTBEAT, action);
  }

  public static HttpRoute page(HandlerType method, String path, AuthenticatedHandler action) {
    return guarded(method, path, RequiredCredential.SESSION, action);
  }

  /** The same, with something else than problem+json for what goes wrong. */
  public HttpRoute onRefusal(BiConsumer<Context, HttpRefusal> answer) {
    return new HttpRoute(method, path, entry, door, answer);
  }

  @Override
  public String toString() {
    return method.name() + " " + path;
  }

  private static HttpRoute guarded(
      HandlerType method, String path, RequiredCredential entry, AuthenticatedHandler action) {
    return new HttpRoute(
        method,
        path,
        entry,
        (http, reception) -> reception.admit(http, entry, action),
        HttpRefusal::answer);
  }
}
