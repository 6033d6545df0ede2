package dev.penstock.server.internal.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.penstock.controlplane.internal.calls.StoreCalls;
import dev.penstock.controlplane.internal.jdbc.JdbcStore;
import dev.penstock.controlplane.internal.jdbc.db.StoreCaller;
import dev.penstock.runtime.internal.json.JsonCodec;
import dev.penstock.runtime.internal.json.JsonObject;
import dev.penstock.runtime.internal.protocol.AccessToken;
import dev.penstock.server.internal.access.AccessGuard;
import io.javalin.http.Context;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;

/** One request with a valid token, and the store as that token may use it. */
public final class AuthenticatedRequest implements AutoCloseable {
  public static final String JSON = "application/json";

  private final Context http;
  private final AccessToken token;
  private final JdbcStore unguarded;
  private final AccessGuard guard;
  private final BodyBudget.BodyReservation reservation;

  AuthenticatedRequest(Context http, AccessToken token, JdbcStore shared, BodyBudget budget) {
    this.http = http;
    this.token = token;
    unguarded = shared.as(StoreCaller.of(token));
    guard = new AccessGuard(unguarded, token);
    reservation = budget.reserve();
  }

  public Context http() {
    return http;
  }

  public AccessToken token() {
    return token;
  }

  /** Returns the store behind the guard, which denies the calls that this token may not make. */
  public StoreCalls store() {
    return guard.asStore(() -> {});
  }

  public AccessGuard guard() {
    return guard;
  }

  /**
   * Returns the store for work that is not a store call. It records the caller and applies the
   * caller's scope, but checks no permission: ask {@link #guard} first.
   */
  public JdbcStore unguarded() {
    return unguarded;
  }

  /** Refuses any query parameter, so that a route which takes none does not ignore one. */
  public void requireNoQuery() {
    if (!http.queryParamMap().isEmpty()) {
      throw new HttpRefusal(
          400, "Cannot use that query: this route takes no parameters. Leave them out.");
    }
  }

  /** Reads the whole body, and refuses one of more than {@code max} bytes. */
  public byte[] body(int max) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    RequestBodies.copy(http, bytes, max, reservation::take);
    return bytes.toByteArray();
  }

  /** Streams a body that is too large to keep in memory. */
  public void copyBody(OutputStream out, long max) throws IOException {
    RequestBodies.copy(http, out, max, bytes -> {});
  }

  /** Answers with records, lists or a {@link JsonObject}. */
  public void json(Object value) {
    http.contentType(JSON).result(JsonCodec.write(value).getBytes(UTF_8));
  }

  @Override
  public void close() {
    reservation.release();
  }
}
