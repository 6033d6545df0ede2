package dev.penstock.server.internal.web;

import io.javalin.http.Context;
import io.javalin.http.HandlerType;
import java.io.IOException;
import java.util.function.BiConsumer;

/**
 * One HTTP method on one path, with the credential that it requires.
 *
 * @param onRefusal writes the response when the request fails
 */
public record HttpRoute(
    HandlerType method,
    String path,
    RequiredCredential credential,
    RouteHandler handler,
    BiConsumer<Context, HttpRefusal> onRefusal) {

  public enum RequiredCredential {
    NOTHING,
    /** A bearer token. */
    TOKEN,
    /** A bearer token, on a route that other requests never hold up. */
    HEARTBEAT,
    /** The cookie of a browser that has signed in. */
    SESSION
  }

  /** Serves a caller whose credential has been checked. */
  public interface AuthenticatedHandler {
    void serve(AuthenticatedRequest request) throws IOException;
  }

  /** Serves a request before any credential has been checked. */
  public interface RouteHandler {
    void serve(Context http, RequestGateway gateway) throws IOException;
  }

  public static HttpRoute open(HandlerType method, String path, RouteHandler handler) {
    return new HttpRoute(method, path, RequiredCredential.NOTHING, handler, HttpRefusal::answer);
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

  /** Returns this route with another error response than problem+json. */
  public HttpRoute onRefusal(BiConsumer<Context, HttpRefusal> answer) {
    return new HttpRoute(method, path, credential, handler, answer);
  }

  @Override
  public String toString() {
    return method.name() + " " + path;
  }

  private static HttpRoute guarded(
      HandlerType method, String path, RequiredCredential credential, AuthenticatedHandler action) {
    return new HttpRoute(
        method,
        path,
        credential,
        (http, gateway) -> gateway.admit(http, credential, action),
        HttpRefusal::answer);
  }
}
