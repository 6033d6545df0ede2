package dev.penstock.controlplane.internal.jdbc.token;

import dev.penstock.controlplane.internal.jdbc.db.AuditTrail;
import dev.penstock.controlplane.internal.jdbc.db.EpochMicros;
import dev.penstock.controlplane.internal.jdbc.db.ResultColumns;
import dev.penstock.controlplane.internal.jdbc.db.StoreDatabase;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.json.JsonCodec;
import dev.penstock.runtime.internal.protocol.AccessToken;
import dev.penstock.runtime.internal.protocol.TokenScope;
import dev.penstock.runtime.internal.protocol.TokenStore;
import dev.penstock.runtime.internal.text.NameRules;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.internal.text.SecretRedactor;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** {@link TokenStore}. */
public record JdbcTokens(StoreDatabase database) implements TokenStore {
  private static final Pattern NAME = Pattern.compile("[\\p{L}\\p{N}][\\p{L}\\p{N}_.@+-]{0,199}");

  private static final String CREATE =
      """
      INSERT INTO pipeline_token (digest, name, role, pipelines, created_by, created_at)
      VALUES (:digest, :name, :role, :pipelines, :actor, :now) ON CONFLICT DO NOTHING
      """;
  private static final String REVOKE =
      """
      UPDATE pipeline_token SET revoked_at = :now
      WHERE substr(digest, 1, 12) = :id AND revoked_at IS NULL
      """;

  @Override
  public AccessToken create(String name, AccessToken.Role role, TokenScope scope, String digest) {
    if (!NAME.matcher(name).matches() || SecretRedactor.holdsCredential(name)) {
      throw PipelineException.invalid(
          "Cannot name a token %s: use 1 to 200 letters, digits or signs of _.@+-, such as a user name or an address."
              .formatted(SafeText.quote(name)));
    }
    if (name.equalsIgnoreCase(CallerCredentials.SERVER) || name.equalsIgnoreCase(CallerCredentials.ANONYMOUS)) {
      throw PipelineException.invalid(
          "Cannot name a token '"
              + name
              + "': the audit log has a use for that name. Choose another.");
    }
    if (!digest.matches("[0-9a-f]{64}")) {
      throw PipelineException.invalid(
          "Cannot create a token: its digest must be a SHA-256, in lower-case hexadecimal.");
    }
    return database.change(
        "token",
        "store",
        tx -> {
          int added =
              tx.update(CREATE)
                  .bind("digest", digest)
                  .bind("name", name)
                  .bind("role", role.name())
                  .bind("pipelines", JsonCodec.write(scope.pipelines()))
                  .bind("actor", tx.actor())
                  .bind("now", tx.now())
                  .execute();
          AccessToken token = find(tx, digest).orElseThrow();
          if (added == 1) {
            AuditTrail.change(tx, "token.created", "store", describe(token));
          } else if (!token.name().equals(name)
              || token.role() != role
              || !token.scope().equals(scope)) {
            throw PipelineException.invalid(
                "Cannot create a token: another has the same secret. Make a new secret.");
          }
          return token;
        });
  }

  @Override
  public List<AccessToken> list() {
    return database.read(JdbcTokens::all);
  }

  @Override
  public List<AccessToken> revoke(String nameOrId, String reason) {
    NameRules.requireText("reason", reason);
    return database.change(
        "revoke",
        "store",
        tx -> {
          for (AccessToken token : named(tx, nameOrId)) {
            if (tx.update(REVOKE).bind("now", tx.now()).bind("id", token.id()).execute() > 0) {
              AuditTrail.change(tx, "token.revoked", "store", describe(token) + ": " + reason);
            }
          }
          return named(tx, nameOrId);
        });
  }

  static Optional<AccessToken> find(StoreTx tx, String digest) {
    return tx.query("SELECT * FROM pipeline_token WHERE digest = :digest")
        .bind("digest", digest)
        .map((row, context) -> read(row))
        .findOne();
  }

  static AccessToken read(ResultSet row) throws SQLException {
    return new AccessToken(
        AccessToken.idOf(row.getString("digest")),
        row.getString("name"),
        ResultColumns.constant(row, "role", AccessToken.Role.class),
        new TokenScope(JsonCodec.readList(row.getString("pipelines"), String.class)),
        row.getString("created_by"),
        EpochMicros.toInstant(row.getLong("created_at")),
        ResultColumns.time(row, "revoked_at"));
  }

  private static List<AccessToken> all(StoreTx tx) {
    return tx.query("SELECT * FROM pipeline_token ORDER BY created_at, digest")
        .map((row, context) -> read(row))
        .list();
  }

  private static List<AccessToken> named(StoreTx tx, String nameOrId) {
    List<AccessToken> all = all(tx);
    List<AccessToken> byId = all.stream().filter(token -> token.id().equals(nameOrId)).toList();
    List<AccessToken> found =
        byId.isEmpty()
            ? all.stream().filter(token -> token.name().equals(nameOrId)).toList()
            : byId;
    if (found.isEmpty()) {
      throw PipelineException.invalid(
          "Cannot revoke %s: no token has that name or id. 'pipeline tokens list' shows them."
              .formatted(SafeText.quote(nameOrId)));
    }
    return found;
  }

  private static String describe(AccessToken token) {
    return "%s (%s), %s of %s pipelines"
        .formatted(token.name(), token.id(), token.role().word(), token.scope());
  }
}
