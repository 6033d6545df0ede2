package dev.penstock.server.internal.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.penstock.controlplane.internal.calls.Calls;
import dev.penstock.controlplane.internal.jdbc.JdbcStore;
import dev.penstock.controlplane.internal.jdbc.db.StoreCaller;
import dev.penstock.runtime.internal.json.JsonCodec;
import dev.penstock.runtime.internal.json.JsonObject;
import dev.penstock.runtime.internal.protocol.AccessToken;
import dev.penstock.server.internal.access.AccessDeniedException;
import dev.penstock.server.internal.access.AccessGuard;
import io.javalin.http.Context;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;

/** One request of a caller who is known. */
public final class AuthenticatedRequest implements AutoCloseable {
  public static final String JSON = "application/json";

  private final Context http;
  private final AccessToken token;
  private final JdbcStore unguarded;
  private final AccessGuard guard;
  private final BodyBudget.BodyReservation share;

  AuthenticatedRequest(Context http, AccessToken token, JdbcStore shared, BodyBudget budget) {
    this.http = http;
    this.token = token;
    unguarded = shared.as(StoreCaller.of(token));
    guard = new AccessGuard(unguarded, token);
    share = budget.reserve();
  }

  public Context http() {
    return http;
  }

  public AccessToken token() {
    return token;
  }

  /**
   * The store as this caller may use it: a call that is not theirs to make is {@link
   * AccessDeniedException}.
   */
  public Calls store() {
    return guard.asStore(() -> {});
  }

  public AccessGuard guard() {
    return guard;
  }

  /**
   * For work that is no call. Changes are recorded under the caller, and queries know the caller's
   * scope, but no permission is checked: ask {@link #guard} first.
   */
  public JdbcStore unguarded() {
    return unguarded;
  }

  /** For a route that has no parameters, so that none is passed over. */
  public void requireNoQuery() {
    if (!http.queryParamMap().isEmpty()) {
      throw new HttpRefusal(
          400, "Cannot use that query: this route takes no parameters. Leave them out.");
    }
  }

  /** The whole body, which is refused past that many bytes. */
  public byte[] body(int max) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    RequestBodies.copy(http, bytes, max, share::take);
    return bytes.toByteArray();
  }

  /** As {@link #body}, for one that is not kept in memory. */
  public void copyBody(OutputStream out, long max) throws IOException {
    RequestBodies.copy(http, out, max, bytes -> {});
  }

  /** Answers with records, lists or a {@link JsonObject}. */
  public void json(Object value) {
    http.contentType(JSON).result(JsonCodec.write(value).getBytes(UTF_8));
  }

  @Override
  public void close() {
    share.giveBack();
  }
}
